//! Move ordering: the transposition table's move first, then by the policy and each child's score.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::{
    params,
    score::Score,
    units::Ply,
    visit::Node,
    worker::{Aborted, Worker},
};
use crate::{
    eval::Penalty,
    game::{Board, Pit, ROW_PITS},
};

/// A sort key holds its pit in these bits, and the policy penalty above them.
const PIT_BITS: u32 = 3;
/// Below any real penalty, so that the table's move comes first.
const TT_MOVE: Penalty = Penalty(-1);
const VISITED: i32 = i32::MAX;

/// A move, and a first look at where it leads.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub pit: Pit,
    pub penalty: Penalty,
    pub child: Node,
}

impl Candidate {
    /// For the side that plays the move.
    fn promise(&self) -> Score {
        -self.child.guess - self.penalty.0 * params::order_penalty()
    }
}

/// Hands out a node's children, visiting as few as it can, since a visit may run the network.
pub(super) struct MovePicker {
    board: Board,
    /// By pit. The child with the least key is visited next.
    keys: [i32; ROW_PITS],
    /// Visited children that have not been handed out, the most promising last.
    waiting: ArrayVec<Candidate, ROW_PITS>,
    /// Moves that another thread was in, to be tried after all others.
    deferred: ArrayVec<Candidate, ROW_PITS>,
    is_last_round: bool,
    /// The likeliest move's penalty. Pruning stops short of it, so that a node always has a move.
    least_penalty: Penalty,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(node: &Node, tt_move: Option<Pit>) -> Self {
        // All six keys cost less than a loop whose length can't be foreseen.
        let legal = node.board.moves();
        let keys = Pit::ALL.map(|pit| {
            let penalty = select_unpredictable(tt_move == Some(pit), TT_MOVE, node.policy.of(pit));
            let key = penalty.0 << PIT_BITS | pit.index() as i32;
            select_unpredictable(legal.contains(pit), key, VISITED)
        });
        let (_, least_penalty) = first_in_line(keys);
        Self {
            board: node.board,
            keys,
            waiting: ArrayVec::new(),
            deferred: ArrayVec::new(),
            is_last_round: false,
            least_penalty,
        }
    }

    /// Takes a move back, to come again after all others. It refuses once those have been tried.
    pub fn defer(&mut self, candidate: &Candidate) -> bool {
        !self.is_last_round && self.deferred.try_push(*candidate).is_ok()
    }

    /// The next move whose penalty is within the pruning `threshold`; its child is at `ply`.
    /// Children are visited in policy order until one scores about `enough` to cut off. That one is
    /// tried at once, so that the network may never have to judge the rest.
    #[inline(always)]
    pub fn next(
        &mut self,
        worker: &mut Worker<'_>,
        enough: Score,
        threshold: Penalty,
        ply: Ply,
    ) -> Result<Option<Candidate>, Aborted> {
        loop {
            let (pit, penalty) = first_in_line(self.keys);
            let pit = pit.filter(|_| penalty <= threshold.max(self.least_penalty));
            let will_do =
                |best: &Candidate| best.promise() + penalty.0 * params::eager_penalty() >= enough;
            let Some(pit) = pit.filter(|_| !self.waiting.last().is_some_and(will_do)) else {
                self.is_last_round |= self.waiting.is_empty();
                return Ok(self.waiting.pop().or_else(|| self.deferred.pop_at(0)));
            };
            self.keys[pit.index()] = VISITED;
            let board = self.board.play(pit);
            worker.prefetch(board);
            if let (Some(following), _) = first_in_line(self.keys) {
                worker.prefetch(self.board.play(following));
            }
            let child = worker.visit(board, ply)?;
            let candidate = Candidate { pit, penalty: penalty.max(Penalty::NONE), child };
            if penalty == TT_MOVE {
                return Ok(Some(candidate));
            }
            let worse = self.waiting.iter().filter(|other| other.promise() < candidate.promise());
            self.waiting.insert(worse.count(), candidate);
        }
    }
}

/// The pit with the least key, unless all are visited, and its penalty.
#[inline(always)]
fn first_in_line(keys: [i32; ROW_PITS]) -> (Option<Pit>, Penalty) {
    let key = keys.into_iter().fold(VISITED, i32::min);
    (Pit::new(key as usize % (1 << PIT_BITS)), Penalty(key >> PIT_BITS))
}
