//! Proves bounds beyond the tables. Unlike the engine's search it never prunes on a guess, and it
//! uses an entry only right after a capture, where that is exact.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use crate::{
    endgame::{Root, Tables},
    game::{Board, Ending, Lead, Pit, ROW_PITS, Side, Span},
};

/// About 60 MB. The memory starts afresh when it is full.
const MAX_REMEMBERED: usize = 1 << 20;
const POLL_NODES: u64 = 1024;
const MAX_DEPTH: u8 = 200;

/// The bounds of each of the root's moves, as the mover's final lead. Searches ever deeper,
/// until all are exact or `should_stop` says so.
pub(super) fn prove(
    tables: &Tables,
    root: &Root,
    should_stop: impl FnMut() -> bool,
) -> Vec<(Pit, Span)> {
    let (board, stores) = (root.board, Lead::in_stores(root.board));
    let mut moves: Vec<_> =
        root.moves().map(|pit| (pit, Span::any(board.seeds()) + stores)).collect();
    let mut prover = Prover::new(tables, root, should_stop);
    let _finished = (0..MAX_DEPTH).try_for_each(|depth| {
        moves.iter_mut().try_for_each(|(pit, span)| prover.narrow(*pit, span, depth))
    });
    moves
}

/// The move with the shortest proof that it reaches `target`, stores included.
pub(super) fn keeping_move(
    tables: &Tables,
    root: &Root,
    target: Lead,
    should_stop: impl FnMut() -> bool,
) -> Option<Pit> {
    let mut prover = Prover::new(tables, root, should_stop);
    for depth in (0..MAX_DEPTH).filter(|_| !root.moves().is_empty()) {
        if let Some(pit) = prover.first_reaching(prover.root(depth), None, target)? {
            return Some(pit);
        }
    }
    None
}

/// Whether a move reaches `target`, stores included, unless `should_stop` comes first. That gets
/// the nodes so far.
pub(in crate::analysis) fn prove_reaches(
    tables: &Tables,
    root: &Root,
    pit: Pit,
    target: Lead,
    should_stop: impl Fn(u64) -> bool,
) -> Option<bool> {
    let mut polls = 1..;
    let should_stop = || polls.next().is_none_or(|poll| should_stop(poll * POLL_NODES));
    let (mut prover, mover) = (Prover::new(tables, root, should_stop), root.board.mover());
    for depth in 0..MAX_DEPTH {
        for claimant in [mover, !mover] {
            prover.claimant = claimant;
            let reaches = prover.move_reaches(prover.root(depth), pit, target)?;
            if reaches == (claimant == mover) {
                return Some(reaches);
            }
        }
    }
    None
}

/// A node of the search. Its history is part of it, so what is remembered is never out of place.
#[derive(Clone, Copy)]
struct Visit {
    board: Board,
    /// The keys of the boards since the last capture and the root, combined.
    history: u64,
    /// How many of the path's last boards could recur.
    repeatable: usize,
    depth: u8,
}

/// What searches of one depth have found for one claimant, and the move that was best.
#[derive(Clone, Copy)]
struct Memo {
    depth: u8,
    span: Span,
    best: Option<Pit>,
}

/// Leads are final ones, stores included.
struct Prover<'a, F> {
    tables: &'a Tables,
    path: Vec<Board>,
    /// Whose claim is being proven: at the horizon the rest of the seeds go to the other side.
    claimant: Side,
    memory: FxHashMap<(Board, u64, Side), Memo>,
    nodes: u64,
    should_stop: F,
}

impl<'a, F: FnMut() -> bool> Prover<'a, F> {
    fn new(tables: &'a Tables, root: &Root, should_stop: F) -> Self {
        let path = root.earlier.iter().copied().chain([root.board]).collect();
        let (claimant, memory) = (root.board.mover(), FxHashMap::default());
        Self { tables, path, claimant, memory, nodes: 0, should_stop }
    }

    /// The root, with `depth` plies to search after its move.
    fn root(&self, depth: u8) -> Visit {
        let repeatable = self.path.len() - 1;
        Visit { board: self.path[repeatable], history: 0, repeatable, depth: depth + 1 }
    }

    /// Moves both ends of a root move's span inwards, as far as `depth` plies can prove.
    fn narrow(&mut self, pit: Pit, span: &mut Span, depth: u8) -> Option<()> {
        let root = self.root(depth);
        let step = Lead::step(root.board.rules());
        self.claimant = root.board.mover();
        while !span.is_exact() && self.move_reaches(root, pit, span.low + step)? {
            span.low = span.low + step;
        }
        self.claimant = !root.board.mover();
        while !span.is_exact() && !self.move_reaches(root, pit, span.high)? {
            span.high = span.high - step;
        }
        Some(())
    }

    /// Whether a move from the path's last board reaches `target`, or `None` if stopped.
    fn move_reaches(&mut self, from: Visit, pit: Pit, target: Lead) -> Option<bool> {
        let (board, depth) = (from.board.play(pit), from.depth - 1);
        let next = if board.captured_since(from.board) > 0 {
            Visit { board, history: 0, repeatable: 0, depth }
        } else {
            let history = from.history ^ from.board.key().0;
            Visit { board, history, repeatable: from.repeatable + 1, depth }
        };
        Some(!self.reaches(next, Lead(1) - target)?)
    }

    fn reaches(&mut self, visit: Visit, target: Lead) -> Option<bool> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_NODES) && (self.should_stop)() {
            return None;
        }
        if let Some(answer) = self.without_search(visit).reaches(target) {
            return Some(answer);
        }
        if visit.depth == 0 {
            return Some(visit.board.mover() != self.claimant);
        }
        let mut memo = self.recall(visit);
        if let Some(answer) = memo.span.reaches(target) {
            return Some(answer);
        }
        self.path.push(visit.board);
        let found = self.first_reaching(visit, memo.best, target);
        self.path.pop();
        match found? {
            Some(pit) => (memo.span.low, memo.best) = (target, Some(pit)),
            None => memo.span.high = target - Lead(1),
        }
        if self.memory.len() >= MAX_REMEMBERED {
            self.memory.clear();
        }
        self.memory.insert((visit.board, visit.history, self.claimant), memo);
        Some(found?.is_some())
    }

    fn first_reaching(
        &mut self,
        visit: Visit,
        hint: Option<Pit>,
        target: Lead,
    ) -> Option<Option<Pit>> {
        let mut pits: ArrayVec<_, ROW_PITS> = visit.board.moves().collect();
        let captured = |pit| visit.board.play(pit).captured_since(visit.board);
        pits.sort_unstable_by_key(|&pit| Reverse((Some(pit) == hint, captured(pit), pit)));
        for pit in pits {
            if self.move_reaches(visit, pit, target)? {
                return Some(Some(pit));
            }
        }
        Some(None)
    }

    fn without_search(&self, Visit { board, repeatable, .. }: Visit) -> Span {
        let is_repeated = || self.path[self.path.len() - repeatable..].contains(&board);
        let exact = match Ending::past_majority(board, is_repeated) {
            Some(ending) => Some(ending.lead_from_pits(board)),
            None if repeatable == 0 => self.tables.probe(board),
            None => None,
        };
        exact.map_or(Span::any(board.seeds()), Span::exactly) + Lead::in_stores(board)
    }

    fn recall(&self, Visit { board, history, depth, .. }: Visit) -> Memo {
        let unknown = Span::any(board.seeds()) + Lead::in_stores(board);
        match self.memory.get(&(board, history, self.claimant)) {
            Some(&memo) if memo.depth == depth => memo,
            other => Memo { depth, span: unknown, best: other.and_then(|memo| memo.best) },
        }
    }
}
