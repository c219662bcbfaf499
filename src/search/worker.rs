//! The search's threads: what each keeps for itself, what they share, and how they divide the tree.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{
    params,
    score::{Depth, Ply},
    time::Timer,
    transposition::SharedTable,
};
use crate::{
    control::Control,
    endgame::Tables,
    eval::Network,
    game::{Board, Game, Key, Lead, PITS, Pit, Side},
};

/// Nodes between two checks of the limits.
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
    /// The odds that South's final lead is at least this. North plays to keep it below.
    Target(Lead),
}

impl Objective {
    /// That the mover's final lead is at least `lead`.
    pub fn target(board: Board, lead: Lead) -> Self {
        Self::Target(movers_target(board, lead))
    }
}

/// Turns South's target into the mover's, and back.
#[inline]
pub(super) fn movers_target(board: Board, target: Lead) -> Lead {
    if board.mover() == Side::South { target } else { Lead::step(board.rules()) - target }
}

/// What all threads of one search see.
pub(super) struct Shared<'a> {
    pub game: &'a Game,
    pub network: &'a Network,
    pub endgames: &'a Tables,
    pub tt: SharedTable<'a>,
    pub abdada: Abdada,
    pub control: &'a Control,
    pub timer: Timer<'a>,
    pub node_limit: u64,
    pub tally: Tally,
}

/// The totals of all threads. They are on a cache line of their own, so that writing
/// them doesn't evict what the threads only read.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Tally {
    pub nodes: AtomicU64,
    pub table_hits: AtomicU64,
    pub is_finished: AtomicBool,
}

/// One thread of a search.
pub(super) struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub objective: Objective,
    /// Whether a rout is told from a safe win. That takes time, and matters only in a one-sided game.
    pub counts_seeds: bool,
    pub path: Path,
    /// For each ply, the principal variation from there.
    pub pvs: Vec<Vec<Pit>>,
    /// The selective depth.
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
            counts_seeds: false,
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
            Objective::Target(lead) => Key(board.key().0.wrapping_add_signed(lead.0.into())),
        }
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

    /// A probe may have waited for the disk, so it brings the next check of the limits nearer.
    pub fn count_table_hit(&mut self) {
        self.unreported_table_hits += 1;
        self.next_poll = self.next_poll.saturating_sub(POLL_INTERVAL / 16);
    }

    /// Reports the counts, and fails if the search must end.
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

    /// Adds this thread's counts to the totals, and returns the nodes of all threads.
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

/// Seeds only move forwards, so a board comes back only after every pit has been sown.
const SHORTEST_CYCLE: usize = PITS;

/// The boards that lead to a node, for the repetition rule: the game since its last capture, then the
/// line being searched.
pub(super) struct Path(Vec<Board>);

impl Path {
    /// Ends with the game's present board.
    pub fn new(game: &Game) -> Self {
        let mut boards: Vec<Board> = game.repeatable_boards().collect();
        boards.reverse();
        boards.push(game.position().board());
        Self(boards)
    }

    pub fn push(&mut self, board: Board) {
        self.0.push(board);
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Whether a capture led from the last board to its child `board`.
    #[inline]
    pub fn is_capture(&self, board: Board) -> bool {
        self.0.last().is_some_and(|&parent| board.captured_since(parent) > 0)
    }

    /// Whether `board`, a child of the last one, has occurred. It need only be compared with every
    /// second board, back to the last capture.
    #[inline]
    pub fn repeats(&self, board: Board) -> bool {
        let stores = |board: Board| (board.own().store(), board.other().store());
        let same_mover = self.0.iter().rev().skip(SHORTEST_CYCLE - 1).step_by(2);
        same_mover.take_while(|&&earlier| stores(earlier) == stores(board)).any(|&b| b == board)
    }
}

const ABDADA_SLOTS: usize = 1 << 10;

/// How threads share a tree. Each marks the nodes that it is searching, and the others defer those
/// moves and start on their siblings. That only changes the order, so a lost mark does no harm.
pub(super) struct Abdada(Vec<AtomicU64>);

impl Abdada {
    pub fn new(threads: usize) -> Self {
        let slots = if threads > 1 { ABDADA_SLOTS } else { 0 };
        Self((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    /// `None` on one thread, and for a search too small to be worth sharing out.
    #[inline]
    fn slot(&self, key: Key, depth: Depth) -> Option<&AtomicU64> {
        self.0.get(key.0 as usize % ABDADA_SLOTS).filter(|_| depth >= params::abdada_depth())
    }

    #[inline]
    pub fn is_busy(&self, key: Key, depth: Depth) -> bool {
        self.slot(key, depth).is_some_and(|slot| slot.load(Relaxed) == key.0)
    }

    /// Marks the node until the result is dropped.
    #[inline]
    pub fn enter(&self, key: Key, depth: Depth) -> Option<BusyMark<'_>> {
        self.slot(key, depth).inspect(|slot| slot.store(key.0, Relaxed)).map(BusyMark)
    }
}

pub(super) struct BusyMark<'a>(&'a AtomicU64);

impl Drop for BusyMark<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_busy_while_a_thread_is_in_it() {
        let (abdada, deep) = (Abdada::new(2), Depth::from_plies(20));
        let mark = abdada.enter(Key(7), deep);
        assert!(
            abdada.is_busy(Key(7), deep) && !abdada.is_busy(Key(7 + ABDADA_SLOTS as u64), deep)
        );
        drop(mark);
        assert!(!abdada.is_busy(Key(7), deep));
        assert!(Abdada::new(1).enter(Key(7), deep).is_none());
    }
}
