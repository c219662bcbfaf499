//! What is known of a problem, as leads, as totals and as JSON.

use std::{cmp::Ordering, fmt};

use serde::{Serialize, Serializer};

use super::Problem;
use crate::{
    endgame::Root,
    format::FileError,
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
    pub(super) tables_needed: Option<u8>,
    /// Whether something was left open for want of memory, and not of time.
    pub(crate) is_out_of_memory: bool,
    pub(super) bad_table: Option<FileError>,
    pub(super) nodes: u64,
    pub(super) proof: Option<Proof>,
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

    /// A line that keeps the value by the tables, as far as it is known. Not every move of it is proven.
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

    /// The nodes that the prover took. Inside the tables it is seldom needed.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The proof of its value, if the [`Solver`](crate::Solver) was asked for one, the result is proven,
    /// and the prover could finish it.
    pub const fn proof(&self) -> Option<&Proof> {
        self.proof.as_ref()
    }

    /// The seeds to which tables would have to reach to make the position's value exact, if it isn't.
    pub fn tables_needed(&self) -> Option<u8> {
        self.tables_needed
    }

    /// The table that can't be used, if the answer is no longer exact because of it.
    pub fn bad_table(&self) -> Option<&FileError> {
        self.bad_table.as_ref()
    }

    fn fields(&self, value: Value, pv: &[Move]) -> ValueFields {
        let [south, north] = [Side::South, Side::North].map(|side| Seeds(self.total(value, side)));
        let board = self.problem.game().position().board();
        let has_stores = self.problem.lead_in_stores() == Lead::in_stores(board);
        ValueFields {
            r#move: None,
            exact: value.certainty() == Certainty::Exact,
            south,
            north,
            proven: self.proven(value),
            source: value.source(),
            value: has_stores.then_some(value),
            line: joined(pv),
            line_cut: self.is_cut(value, pv),
        }
    }
}

#[derive(Serialize)]
struct Fields {
    position: String,
    #[serde(flatten)]
    best: ValueFields,
    nodes: u64,
    moves: Vec<ValueFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bad_table: Option<String>,
}

/// A value and its line, with the value also told as each side's seeds.
#[derive(Serialize)]
struct ValueFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#move: Option<char>,
    exact: bool,
    south: Seeds,
    north: Seeds,
    proven: Proven,
    source: Source,
    /// Left out for pits alone, where its lead would count stores that were made up.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    line: String,
    line_cut: bool,
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let moves = self.moves.iter().map(|valued| ValueFields {
            r#move: Some(valued.first().letter()),
            ..self.fields(valued.value, &valued.pv)
        });
        let (position, best) = (self.problem.to_string(), self.fields(self.value, self.pv()));
        let bad_table = self.bad_table().map(FileError::to_string);
        Fields { position, best, nodes: self.nodes, moves: moves.collect(), bad_table }
            .serialize(serializer)
    }
}

/// Proven bounds as people read them: each side's seeds, and the result.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Proven {
    south_at_least: Seeds,
    north_at_least: Seeds,
    /// `None` while it is open.
    pub result: Option<Winner>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    South,
    North,
    Draw,
}

impl Proven {
    /// `bounds` are on the mover's final lead.
    pub fn new(problem: &Problem, bounds: Span) -> Self {
        let [worst, best] = [bounds.low, bounds.high].map(|lead| {
            match problem.total(lead, Side::South).cmp(&problem.total(lead, Side::North)) {
                Ordering::Greater => Winner::South,
                Ordering::Less => Winner::North,
                Ordering::Equal => Winner::Draw,
            }
        });
        Self {
            south_at_least: Seeds(problem.least_total(bounds, Side::South)),
            north_at_least: Seeds(problem.least_total(bounds, Side::North)),
            result: (worst == best).then_some(worst),
        }
    }

    pub const fn result_in_words(self) -> &'static str {
        match self.result {
            Some(Winner::South) => "South wins",
            Some(Winner::North) => "North wins",
            Some(Winner::Draw) => "a draw",
            None => "the result is open",
        }
    }
}

impl fmt::Display for Proven {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (south, north) = (self.south_at_least.0, self.north_at_least.0);
        write!(f, "South at least {south}, North at least {north}: {}", self.result_in_words())
    }
}

/// In JSON a whole number, unless it ends in a half.
#[derive(Clone, Copy)]
struct Seeds(Total);

impl Serialize for Seeds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.halves() % 2 {
            0 => serializer.serialize_u8(self.0.halves() / 2),
            _ => serializer.serialize_f64(self.0.into()),
        }
    }
}
