//! What is known of a problem, as leads, as totals and as JSON.

use serde::{Serialize, Serializer};

use super::{
    Problem,
    proven::{Proven, Seeds},
};
use crate::{
    endgame::{Root, TableError},
    game::{Certainty, Lead, Move, Side, Source, Span, Total, Value, ValuedMove},
    notation::joined,
    proof::Proof,
};

/// What is proven and what is estimated of a position. Its JSON is that of `bonduc solve`.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(super) problem: Problem,
    pub(super) value: Value,
    pub(super) moves: Vec<ValuedMove>,
    pub(super) is_inside_tables: bool,
    pub(super) bad_table: Option<TableError>,
    pub(super) nodes: u64,
    pub(crate) proof: Option<Proof>,
}

impl Solution {
    /// What was solved.
    pub const fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What the position is worth to its mover.
    pub const fn value(&self) -> Value {
        self.value
    }

    /// Every legal move, best first. Their lines play on past 25 seeds.
    pub fn moves(&self) -> &[ValuedMove] {
        &self.moves
    }

    /// Best play, as far as it is known.
    pub fn pv(&self) -> &[Move] {
        self.moves.first().map_or(&[], ValuedMove::pv)
    }

    /// The seeds that `side` ends with, by the position's `value` or one of its moves'.
    pub fn total(&self, value: Value, side: Side) -> Total {
        self.problem.total(Lead(value.lead() as i8), side)
    }

    /// The seeds that `side` is proven to get at least.
    pub fn least_total(&self, value: Value, side: Side) -> Total {
        self.problem.least_total(value.proven(), side)
    }

    pub(crate) fn proven(&self, value: Value) -> Proven {
        Proven::new(&self.problem, value.proven())
    }

    /// Whether `line` stops short of the game's end, or `value` is not the exact one that it ends in.
    pub fn is_cut(&self, value: Value, line: &[Move]) -> bool {
        let mut end = Root::of(self.problem.game());
        for chosen in line {
            if chosen.side() != end.board.mover() || !end.moves().contains(chosen.pit()) {
                return true;
            }
            end.play(chosen.pit());
        }
        let lead = end.ending().map(|from_pits| from_pits + Lead::in_stores(end.board));
        let lead = lead.map(|lead| if line.len().is_multiple_of(2) { lead } else { -lead });
        lead.map(Span::exactly) != Some(value.proven())
    }

    /// The nodes that the prover took: none inside the tables.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The seeds to which tables would have to reach to make every value exact, if they don't.
    pub fn tables_needed(&self) -> Option<u8> {
        let is_exact = self.moves.iter().all(|valued| valued.value.certainty() == Certainty::Exact);
        (!self.is_inside_tables && !is_exact)
            .then(|| self.problem.game().position().board().seeds())
    }

    /// The table that can't be used, if the answer is no longer exact because of it.
    pub fn bad_table(&self) -> Option<&TableError> {
        self.tables_needed().and(self.bad_table.as_ref())
    }

    fn totals(&self, value: Value, pv: &[Move]) -> Totals {
        let [south, north] = [Side::South, Side::North].map(|side| Seeds(self.total(value, side)));
        Totals {
            exact: value.certainty() == Certainty::Exact,
            south,
            north,
            proven: self.proven(value),
            source: value.source(),
            line: joined(pv),
            line_cut: self.is_cut(value, pv),
        }
    }
}

#[derive(Serialize)]
struct Fields {
    position: String,
    #[serde(flatten)]
    totals: Totals,
    nodes: u64,
    moves: Vec<MoveFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bad_table: Option<String>,
}

#[derive(Serialize)]
struct MoveFields {
    r#move: char,
    #[serde(flatten)]
    totals: Totals,
}

#[derive(Serialize)]
struct Totals {
    exact: bool,
    south: Seeds,
    north: Seeds,
    proven: Proven,
    source: Source,
    line: String,
    line_cut: bool,
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let moves = self.moves.iter().map(|valued| MoveFields {
            r#move: valued.first().letter(),
            totals: self.totals(valued.value, &valued.pv),
        });
        let (position, totals) = (self.problem.to_string(), self.totals(self.value, self.pv()));
        let bad_table = self.bad_table().map(TableError::to_string);
        Fields { position, totals, nodes: self.nodes, moves: moves.collect(), bad_table }
            .serialize(serializer)
    }
}
