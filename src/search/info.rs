//! What a search has found.

use std::time::Duration;

use crate::game::{Move, Value, ValuedMove, Wdl};

/// One line of play that a search has found, with the work done so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// Plies searched.
    pub depth: u32,
    /// The longest line looked at, in plies.
    pub selective_depth: u32,
    /// 1 for the best line, 2 for the next, and so on.
    pub rank: u32,
    /// The mover's expected final lead, in hundredths of a seed.
    pub lead: i32,
    /// The mover's chances. One of 1000 is a proven result.
    pub wdl: Option<Wdl>,
    /// Nodes visited by all threads.
    pub nodes: u64,
    /// Boards looked up in the endgame tables.
    pub table_hits: u64,
    /// Time since the search began.
    pub time: Duration,
    /// Thousandths of the transposition table that this search has written.
    pub hash_full: u32,
    /// Best play by both sides. It never passes the end of the game.
    pub line: Vec<Move>,
    /// With the network's own chances if `seeds_to_tables` is given, and else as it is shown.
    pub(crate) found: Value,
    /// The seeds that a searched board has beyond what the tables hold.
    pub(crate) seeds_to_tables: Option<u8>,
}

impl Info {
    /// What the line is worth to the mover: its lead, its chances, and what is proven of them.
    pub fn value(&self) -> Value {
        self.seeds_to_tables.map_or(self.found, |seeds| self.found.calibrated(self.depth, seeds))
    }

    /// The value with the network's own chances, which is what a book stores.
    pub(crate) const fn uncalibrated(&self) -> Value {
        self.found
    }

    /// Replaces the value with one whose result is proven.
    pub(crate) fn set_proven(&mut self, value: Value) {
        self.found = value;
        (self.lead, self.wdl) = (value.hundredths(), Some(value.chances()));
    }

    /// The line must have a move, as those of a search do.
    pub(crate) fn valued_move(&self) -> ValuedMove {
        ValuedMove { value: self.value(), pv: self.line.clone(), depth: self.depth }
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

/// The best line, found with no work.
impl From<ValuedMove> for Info {
    fn from(ValuedMove { value, pv, depth }: ValuedMove) -> Self {
        Self {
            depth,
            selective_depth: depth,
            rank: 1,
            lead: value.hundredths(),
            wdl: Some(value.chances()),
            found: value,
            line: pv,
            ..Self::default()
        }
    }
}
