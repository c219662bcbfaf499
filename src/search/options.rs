//! The settings that shape a search.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchOptions {
    pub threads: usize,
    /// How many first moves get a line and a score.
    pub multi_pv: usize,
    /// Kept in hand on a clock, for the time that a move takes to arrive.
    pub move_overhead: Duration,
    /// Whether the client lets the engine think on the opponent's time.
    pub ponder: bool,
}

impl SearchOptions {
    pub const DEFAULT: Self =
        Self { threads: 1, multi_pv: 1, move_overhead: Duration::from_millis(10), ponder: false };
}
