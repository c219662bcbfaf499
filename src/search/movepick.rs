//! Move picking: the transposition table's move first, then by the policy and each child's score.
//!
//! Ordering by score means evaluating the children, so this is also where nodes are visited.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::{
    params,
    score::{Depth, Ply, Score},
    transposition::{Bound, Entry},
    worker::{Aborted, Objective, Worker, movers_target},
};
use crate::{
    eval::{Penalty, Policy},
    game::{Board, Ending, Key, Lead, Outcome, Pit, ROW_PITS, Span},
};

/// A sort key holds its pit in these bits, and the policy penalty above them.
const PIT_BITS: u32 = 3;
/// Below any real penalty, so that the table's move comes first.
const TT_MOVE: Penalty = Penalty(-1);
const VISITED: i32 = i32::MAX;

/// A move, with the node that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub pit: Pit,
    pub penalty: Penalty,
    pub child: Node,
}

impl Candidate {
    /// How good the move looks to the side that plays it.
    fn ordering_score(&self) -> Score {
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
    /// Whether only deferred moves are left.
    is_last_round: bool,
    /// The likeliest move's penalty. That move is never pruned, so that a node always has one.
    least_penalty: Penalty,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(node: &Node, tt_move: Option<Pit>) -> Self {
        // Working out all six keys is faster than a mispredicted loop over the legal moves.
        let legal = node.board.moves();
        let keys = Pit::ALL.map(|pit| {
            let penalty = select_unpredictable(tt_move == Some(pit), TT_MOVE, node.policy.of(pit));
            let key = penalty.0 << PIT_BITS | pit.index() as i32;
            select_unpredictable(legal.contains(pit), key, VISITED)
        });
        let (_, least_penalty) = next_to_visit(keys);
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
    /// Children are visited in policy order until one reaches about `eager_score`. That one is
    /// tried at once, so that the network may never have to judge the rest.
    #[inline(always)]
    pub fn next(
        &mut self,
        worker: &mut Worker<'_>,
        eager_score: Score,
        threshold: Penalty,
        ply: Ply,
    ) -> Result<Option<Candidate>, Aborted> {
        loop {
            let (pit, penalty) = next_to_visit(self.keys);
            let pit = pit.filter(|_| penalty <= threshold.max(self.least_penalty));
            let is_good_enough = |best: &Candidate| {
                best.ordering_score() + penalty.0 * params::eager_penalty() >= eager_score
            };
            let Some(pit) = pit.filter(|_| !self.waiting.last().is_some_and(is_good_enough)) else {
                self.is_last_round |= self.waiting.is_empty();
                return Ok(self.waiting.pop().or_else(|| self.deferred.pop_at(0)));
            };
            self.keys[pit.index()] = VISITED;
            let board = self.board.play(pit);
            worker.prefetch(board);
            if let (Some(following), _) = next_to_visit(self.keys) {
                worker.prefetch(self.board.play(following));
            }
            let child = worker.visit(board, ply)?;
            let candidate = Candidate { pit, penalty: penalty.max(Penalty::NONE), child };
            if penalty == TT_MOVE {
                return Ok(Some(candidate));
            }
            let worse = self
                .waiting
                .iter()
                .filter(|other| other.ordering_score() < candidate.ordering_score());
            self.waiting.insert(worse.count(), candidate);
        }
    }
}

/// The pit with the least key, unless all are visited, and its penalty.
#[inline(always)]
fn next_to_visit(keys: [i32; ROW_PITS]) -> (Option<Pit>, Penalty) {
    let key = keys.into_iter().fold(VISITED, i32::min);
    (Pit::new(key as usize % (1 << PIT_BITS)), Penalty(key >> PIT_BITS))
}

/// A board that has been visited: evaluated, but not yet searched.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub key: Key,
    /// The network's score.
    pub eval: Score,
    pub policy: Policy,
    /// The best guess at the score: `eval`, corrected by any earlier search.
    pub guess: Score,
    /// Whether the game is over or the endgame tables know its result. Then `guess` is exact.
    pub is_terminal: bool,
}

impl Worker<'_> {
    /// Counts and evaluates `board`, which is at `ply` and is a child of the last board of the path.
    #[inline(always)]
    pub fn visit(&mut self, board: Board, ply: Ply) -> Result<Node, Aborted> {
        let key = self.key(board);
        self.count_node(ply)?;
        if let Some(score) = self.game_result(board, ply).or_else(|| self.table_result(board, ply))
        {
            let policy = Policy::default();
            return Ok(Node { board, key, eval: score, policy, guess: score, is_terminal: true });
        }
        let entry = self.shared.tt.probe(key, ply).unwrap_or_else(|| {
            let (eval, policy) = self.evaluate(board);
            let entry = Entry {
                score: eval,
                eval,
                policy,
                bound: Bound::Exact,
                depth: Depth::ZERO,
                best: None,
            };
            self.shared.tt.store(key, ply, entry);
            entry
        });
        Ok(Node {
            board,
            key,
            eval: entry.eval,
            policy: entry.policy,
            guess: entry.guess(),
            is_terminal: false,
        })
    }

    #[inline]
    fn evaluate(&self, board: Board) -> (Score, Policy) {
        match self.objective {
            Objective::Result => {
                let (advantage, policy) = self.shared.network.evaluate_result(board);
                (Score::estimate(advantage), policy)
            }
            Objective::Lead => {
                let (lead, policy) = self.shared.network.evaluate_lead(board);
                (Score::of_lead(lead), policy)
            }
            Objective::Target(lead) => {
                let from_pits = movers_target(board, lead) - Lead::in_stores(board);
                let needed = from_pits.halves_taken(board.seeds()).div_ceil(2);
                let (odds, policy) = self.shared.network.evaluate_share(board, needed);
                (Score::of_odds(odds), policy)
            }
        }
    }

    #[inline]
    fn game_result(&self, board: Board, ply: Ply) -> Option<Score> {
        let is_repeated = || self.path.repeats(board);
        let final_lead = || {
            let ending = Ending::past_majority(board, is_repeated)?;
            Some(ending.lead_from_pits(board) + Lead::in_stores(board))
        };
        Some(match self.objective {
            Objective::Result => {
                let outcome = Outcome::new(board, Ending::at(board, is_repeated)?);
                Score::game_over(outcome.lead(board.mover()), ply)
            }
            Objective::Lead => Score::of_lead(final_lead()?.0.into()),
            Objective::Target(lead) => {
                let target = movers_target(board, lead);
                let by_stores = (Span::any(board.seeds()) + Lead::in_stores(board)).reaches(target);
                Score::of_target(by_stores.or_else(|| Some(final_lead()? >= target))?)
            }
        })
    }

    /// The tables know nothing of history, so they are exact only right after a capture.
    #[inline]
    fn table_result(&mut self, board: Board, ply: Ply) -> Option<Score> {
        if !self.path.is_capture(board) {
            return None;
        }
        let lead = self.shared.endgames.probe(board)? + Lead::in_stores(board);
        self.count_table_hit();
        Some(match self.objective {
            Objective::Result => Score::from_tables(lead, ply),
            Objective::Lead => Score::of_lead(lead.0.into()),
            Objective::Target(target) => Score::of_target(lead >= movers_target(board, target)),
        })
    }
}
