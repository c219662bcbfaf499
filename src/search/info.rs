//! What a search has found.

use std::time::Duration;

use crate::{eval::Wdl, game::Move};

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
}

impl Info {
    /// The chances, which Bonduc's own searches always give.
    pub(crate) fn chances(&self) -> Wdl {
        self.wdl.unwrap_or_default()
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
