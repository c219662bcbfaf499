//! The solver's way to the tables, and its budget.

use crate::{
    endgame::tables::{Tables, UNREACHED_SEEDS},
    game::{Board, Lead},
};

/// Nodes between two looks at the stop signal: some tens of microseconds.
const POLL_NODES: u64 = 64;
/// Nodes before the first look, so that even a move made in no time avoids the nearby traps.
const LEAST_NODES: u64 = 1024;

/// Counts the solver's work, and knows when it must stop.
pub(crate) struct Meter<'a> {
    pub(super) tables: &'a Tables,
    table_seeds: u8,
    pub nodes: u64,
    pub probes: u64,
    /// Players and puzzles want the quickest way on, and a move may have to be made before it is proven.
    pub(super) is_for_play: bool,
    should_stop: &'a mut dyn FnMut(u64) -> bool,
    next_poll: u64,
    is_stopped: bool,
    /// Whether a probe met damage, which makes all findings since then worthless.
    pub has_failed: bool,
}

impl<'a> Meter<'a> {
    /// `should_stop` gets the nodes so far.
    pub fn new(tables: &'a Tables, should_stop: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self {
            tables,
            table_seeds: tables.max_seeds(),
            nodes: 0,
            probes: 0,
            is_for_play: false,
            should_stop,
            next_poll: LEAST_NODES,
            is_stopped: false,
            has_failed: false,
        }
    }

    pub(super) fn has_entry(&self, board: Board) -> bool {
        board.seeds() <= self.table_seeds && board.seeds() != UNREACHED_SEEDS
    }

    /// The mover's final lead by the tables, if they hold the board. If its bytes are damaged, it
    /// stops the work and gives a stand-in.
    pub(super) fn probe(&mut self, board: Board) -> Option<Lead> {
        if !self.has_entry(board) {
            return None;
        }
        self.probes += 1;
        let from_pits = self.tables.probe(board).unwrap_or_else(|| {
            (self.has_failed, self.is_stopped) = (true, true);
            Lead::of(board.seeds())
        });
        Some(Lead::in_stores(board) + from_pits)
    }

    /// Counts work, and says whether to stop.
    pub(super) fn spend(&mut self, nodes: u64) -> bool {
        self.nodes += nodes;
        if self.nodes >= self.next_poll && !self.is_stopped {
            self.next_poll = self.nodes + POLL_NODES;
            self.is_stopped = (self.should_stop)(self.nodes);
        }
        self.is_stopped
    }

    /// Whether it would stop, but for the nodes that it is always granted.
    pub(super) fn is_past_limit(&mut self) -> bool {
        (self.should_stop)(self.nodes)
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped
    }
}
