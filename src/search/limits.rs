//! What a caller asks of a search: the limits that end it, and the options that shape it.

use std::time::Duration;

use crate::{
    control::Control,
    game::{Move, Side},
};

/// One player's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Time left.
    pub time: Duration,
    /// Time added after each move.
    pub increment: Duration,
}

/// Limits on a search, which ends at the first it reaches. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Plies to search.
    pub depth: Option<u32>,
    /// Nodes to visit, on all threads together.
    pub nodes: Option<u64>,
    /// Time for this move.
    pub move_time: Option<Duration>,
    /// South's clock.
    pub south_clock: Option<Clock>,
    /// North's clock.
    pub north_clock: Option<Clock>,
    /// Moves until the clocks are refilled.
    pub moves_to_go: Option<u32>,
    /// Ignore time, and don't return before [`Control::stop`].
    pub infinite: bool,
    /// Like `infinite`, until [`Control::ponder_hit`] starts the clock.
    pub ponder: bool,
    /// Consider only these first moves; all of them if it is empty.
    pub search_moves: Vec<Move>,
}

impl Limits {
    /// A search of so many plies.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// A search of so many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A search that takes so long.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// A lone clock is taken for the mover's, since ignoring it would mean never moving.
    pub(crate) fn clock(&self, mover: Side) -> Option<Clock> {
        match mover {
            Side::South => self.south_clock.or(self.north_clock),
            Side::North => self.north_clock.or(self.south_clock),
        }
    }

    /// Whether the answer must be kept back, even if the search has nothing left to do.
    pub(crate) fn holds_answer(&self, control: &Control) -> bool {
        !control.is_stopped() && (self.infinite || self.ponder && control.ponder_hit_at().is_none())
    }

    /// Whether only depth or nodes end the search, so that it gives the same each time.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.has_bound() && !self.is_timed() && !self.infinite && !self.ponder
    }

    /// Whether there is a depth, node or time limit.
    pub(crate) fn has_bound(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.is_timed()
    }

    fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock(Side::South).is_some()
    }
}

/// The settings that stay the same from one search to the next.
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
    /// None. The lead is read from the end of the principal variation.
    None,
    /// A few, once the game is one-sided. Until then the principal variation gives a good lead.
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
