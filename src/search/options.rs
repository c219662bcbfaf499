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
    pub lead_effort: LeadEffort,
}

/// How many of a search's nodes go to finding each shown move's final lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeadEffort {
    /// The lead is read from the end of the principal variation.
    None,
    /// A few, once the result is hardly in doubt. Until then that variation tells the lead well.
    Play,
    /// About a quarter, and all once every result is proven.
    Analysis,
}

impl SearchOptions {
    pub const DEFAULT: Self = Self {
        threads: 1,
        multi_pv: 1,
        move_overhead: Duration::from_millis(10),
        ponder: false,
        lead_effort: LeadEffort::None,
    };
}
