//! Counts the solver's work, and knows when it must stop.

use crate::{
    endgame::Tables,
    game::{Board, Lead},
};

/// Nodes between two looks at the stop signal: some tens of microseconds.
const POLL_NODES: u64 = 64;
/// Nodes before the first look, so that even a move made in no time avoids the nearby traps.
const LEAST_NODES: u64 = 1024;

pub(super) struct Meter<'a> {
    pub tables: &'a Tables,
    pub nodes: u64,
    pub probes: u64,
    should_stop: &'a mut dyn FnMut(u64) -> bool,
    next_poll: u64,
    is_stopped: bool,
    /// Whether a probe failed, which makes all findings since then worthless.
    pub has_failed: bool,
}

impl<'a> Meter<'a> {
    pub fn new(tables: &'a Tables, should_stop: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self {
            tables,
            nodes: 0,
            probes: 0,
            should_stop,
            next_poll: LEAST_NODES,
            is_stopped: false,
            has_failed: false,
        }
    }

    /// If the board's bytes are damaged, it stops the work and gives a stand-in.
    pub fn probe(&mut self, board: Board) -> Lead {
        self.probes += 1;
        self.tables.probe(board).unwrap_or_else(|| {
            (self.has_failed, self.is_stopped) = (true, true);
            Lead::of(board.seeds())
        })
    }

    /// Counts work, and says whether to stop.
    pub fn spend(&mut self, nodes: u64) -> bool {
        self.nodes += nodes;
        if self.nodes >= self.next_poll && !self.is_stopped {
            self.next_poll = self.nodes + POLL_NODES;
            self.is_stopped = (self.should_stop)(self.nodes);
        }
        self.is_stopped
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }
}
