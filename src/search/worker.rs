//! One thread's state, and what it shares with the others.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{
    abdada::Abdada, clock::Timer, path::Path, transposition::SharedTranspositions, units::Ply,
};
use crate::{
    control::Control,
    endgame::Tables,
    eval::Network,
    game::{Board, Game, Key, Pit},
};

/// Nodes between looks at the clock and the other threads: some tens of microseconds.
const POLL_INTERVAL: u64 = 128;

/// A limit was reached, so the scores being worked out mean nothing.
pub(super) struct Aborted;

/// What a search plays for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Objective {
    /// The expected points: a win is a win, by however many seeds.
    Result,
    /// The final lead in seeds, with play going on past 25.
    Lead,
}

/// What all threads of one search see.
pub(super) struct Shared<'a> {
    pub game: &'a Game,
    pub network: &'a Network,
    pub endgames: &'a Tables,
    pub tt: SharedTranspositions<'a>,
    pub abdada: Abdada,
    pub control: &'a Control,
    pub timer: Timer<'a>,
    pub node_limit: u64,
    pub tally: Tally,
}

/// On a cache line of its own, so that writing it doesn't evict what the threads only read.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Tally {
    pub nodes: AtomicU64,
    pub table_hits: AtomicU64,
    pub is_finished: AtomicBool,
}

pub(super) struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub objective: Objective,
    pub path: Path,
    /// For each ply, the principal variation from there.
    pub pvs: Vec<Vec<Pit>>,
    pub deepest: Ply,
    /// False until there is a move to answer with.
    pub may_abort: bool,
    reported_nodes: u64,
    unreported_nodes: u64,
    unreported_table_hits: u64,
    next_poll: u64,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        Self {
            shared,
            objective: Objective::Result,
            path: Path::new(shared.game),
            pvs: vec![Vec::new(); Ply::MAX.index() + 1],
            deepest: Ply::ROOT,
            may_abort: false,
            reported_nodes: 0,
            unreported_nodes: 0,
            unreported_table_hits: 0,
            next_poll: 0,
        }
    }

    /// Each objective has keys of its own, so that one transposition table serves both.
    #[inline]
    pub fn key(&self, board: Board) -> Key {
        match self.objective {
            Objective::Result => board.key(),
            Objective::Lead => Key(!board.key().0),
        }
    }

    /// Starts to fetch the board's place in the transposition table.
    #[inline]
    pub fn prefetch(&self, board: Board) {
        self.shared.tt.prefetch(self.key(board));
    }

    /// The nodes that this thread has visited.
    pub const fn own_nodes(&self) -> u64 {
        self.reported_nodes + self.unreported_nodes
    }

    #[inline]
    pub fn count_node(&mut self, ply: Ply) -> Result<(), Aborted> {
        if self.unreported_nodes >= self.next_poll {
            self.poll()?;
        }
        self.unreported_nodes += 1;
        self.deepest = self.deepest.max(ply);
        Ok(())
    }

    /// A probe may have waited for the disk, so it brings the next look at the clock nearer.
    pub fn count_table_hit(&mut self) {
        self.unreported_table_hits += 1;
        self.next_poll = self.next_poll.saturating_sub(POLL_INTERVAL / 16);
    }

    #[cold]
    pub fn poll(&mut self) -> Result<(), Aborted> {
        let shared = self.shared;
        let nodes_left = shared.node_limit.saturating_sub(self.report_counts());
        self.next_poll = nodes_left.min(POLL_INTERVAL);
        let is_over = nodes_left == 0
            || shared.control.is_stopped()
            || shared.tally.is_finished.load(Relaxed)
            || shared.timer.is_out_of_time();
        if is_over && self.may_abort { Err(Aborted) } else { Ok(()) }
    }

    /// Adds this thread's counts to the totals, and returns that of the nodes.
    pub fn report_counts(&mut self) -> u64 {
        let table_hits = std::mem::take(&mut self.unreported_table_hits);
        self.shared.tally.table_hits.fetch_add(table_hits, Relaxed);
        let nodes = std::mem::take(&mut self.unreported_nodes);
        self.reported_nodes += nodes;
        self.next_poll = self.next_poll.saturating_sub(nodes);
        self.shared.tally.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Makes `pit`, followed by the line found below it, the best line from `ply`.
    pub fn update_pv(&mut self, ply: Ply, pit: Pit) {
        if let [pv, below, ..] = &mut self.pvs[ply.index()..] {
            pv.clear();
            pv.push(pit);
            pv.extend_from_slice(below);
        }
    }
}
