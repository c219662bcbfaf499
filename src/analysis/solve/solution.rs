//! What is known of a problem, as leads, as totals and as JSON.

use serde::{Serialize, Serializer};

use super::Problem;
use crate::{
    endgame::TableError,
    game::{Certainty, Lead, Move, Side, Source, Total, Value, ValuedMove},
    notation::joined,
};

/// What is proven and what is estimated of a position. Its JSON is that of `bonduc solve`.
#[derive(Clone, Debug)]
pub struct Solution {
    problem: Problem,
    value: Value,
    moves: Vec<ValuedMove>,
    is_inside_tables: bool,
    bad_table: Option<TableError>,
}

impl Solution {
    pub(super) const fn new(
        problem: Problem,
        value: Value,
        moves: Vec<ValuedMove>,
        is_inside_tables: bool,
        bad_table: Option<TableError>,
    ) -> Self {
        Self { problem, value, moves, is_inside_tables, bad_table }
    }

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
        let proven = value.proven();
        self.problem.total(proven.low, side).min(self.problem.total(proven.high, side))
    }

    /// The winner, or `None` for a draw, if that is proven.
    pub(crate) fn proven_winner(&self, value: Value) -> Option<Option<Side>> {
        let [worst, best] = [value.proven().low, value.proven().high].map(|lead| {
            let [south, north] =
                [Side::South, Side::North].map(|side| self.problem.total(lead, side));
            (south != north).then_some(if south > north { Side::South } else { Side::North })
        });
        (worst == best).then_some(worst)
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
        let [south_at_least, north_at_least] =
            [Side::South, Side::North].map(|side| Seeds(self.least_total(value, side)));
        let result = self.proven_winner(value).map(|winner| match winner {
            Some(Side::South) => "south",
            Some(Side::North) => "north",
            None => "draw",
        });
        let (exact, line) = (value.certainty() == Certainty::Exact, joined(pv));
        Totals {
            exact,
            south,
            north,
            proven: Proven { south_at_least, north_at_least, result },
            source: value.source(),
            line,
        }
    }
}

#[derive(Serialize)]
struct Fields {
    position: String,
    #[serde(flatten)]
    totals: Totals,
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
}

#[derive(Serialize)]
struct Proven {
    south_at_least: Seeds,
    north_at_least: Seeds,
    result: Option<&'static str>,
}

/// A whole number, unless it ends in a half.
struct Seeds(Total);

impl Serialize for Seeds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.halves() % 2 {
            0 => serializer.serialize_u8(self.0.halves() / 2),
            _ => serializer.serialize_f64(self.0.into()),
        }
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let moves = self.moves.iter().map(|valued| MoveFields {
            r#move: valued.first().letter(),
            totals: self.totals(valued.value, &valued.pv),
        });
        let (position, totals) = (self.problem.to_string(), self.totals(self.value, self.pv()));
        let bad_table = self.bad_table().map(TableError::to_string);
        Fields { position, totals, moves: moves.collect(), bad_table }.serialize(serializer)
    }
}
