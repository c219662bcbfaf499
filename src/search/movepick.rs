//! Move picking: the transposition table's move first, then by the policy and each child's score.
//!
//! Ordering by score means evaluating the children, so this is also where nodes are visited.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::{
    params,
    score::{Depth, Ply, Score},
    transposition::{Bound, Entry, Slot},
    worker::{Aborted, Objective, Worker, movers_target},
};
use crate::{
    eval::{Advice, Penalty},
    game::{Board, Ending, Key, Lead, Outcome, Pit, ROW_PITS, Span},
};

/// A sort key holds its pit in these bits, and the policy penalty above them.
const PIT_BITS: u32 = 3;
/// Below any real penalty, so that the table's move comes first.
const TT_MOVE: Penalty = Penalty(-1);
/// Above any real sort key, with the first pit in its low bits.
const VISITED: i32 = i32::MAX << PIT_BITS & i32::MAX;
/// Below any real score, for a move that another thread was in.
const DEFERRED: i32 = -1 << 24;
const HANDED_OUT: i32 = i32::MIN;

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
    /// That child, whose place in the transposition table is on its way from memory.
    upcoming: Upcoming,
    visited: ArrayVec<Candidate, ROW_PITS>,
    /// For each of those, its ordering score and its place. The greatest is handed out next.
    ranks: [i32; ROW_PITS],
    /// The place of the move that was handed out last.
    current: usize,
    /// Whether only deferred moves are left.
    is_last_round: bool,
    /// Whether the node has never been expanded, so that its children are most likely new.
    is_new: bool,
    /// The likeliest move's penalty. That move is never pruned, so that a node always has one.
    least_penalty: Penalty,
}

#[derive(Clone, Copy)]
struct Upcoming {
    sort_key: i32,
    board: Board,
    key: Key,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(worker: &Worker<'_>, node: &Node, entry: Option<Entry>) -> Self {
        // Working out all six keys is faster than a mispredicted loop over the legal moves.
        let (legal, tt_move) = (node.board.moves(), entry.and_then(|entry| entry.best));
        let mut keys = [VISITED; ROW_PITS];
        for pit in Pit::ALL {
            let penalty =
                select_unpredictable(tt_move == Some(pit), TT_MOVE, node.advice.policy.of(pit));
            let key = penalty.0 << PIT_BITS | pit.index() as i32;
            keys[pit.index()] = select_unpredictable(legal.contains(pit), key, VISITED);
        }
        let upcoming = Upcoming::new(worker, node.board, keys);
        Self {
            board: node.board,
            keys,
            upcoming,
            visited: ArrayVec::new(),
            ranks: [HANDED_OUT; ROW_PITS],
            current: 0,
            is_last_round: false,
            is_new: entry.is_none_or(|entry| entry.depth == Depth::ZERO),
            least_penalty: Penalty(upcoming.sort_key >> PIT_BITS),
        }
    }

    #[inline(always)]
    pub fn current(&mut self) -> &mut Candidate {
        &mut self.visited[self.current]
    }

    /// Takes the current move back, to come again after all others. It refuses once those have been tried.
    pub fn defer(&mut self) -> bool {
        if !self.is_last_round {
            self.ranks[self.current] = rank(DEFERRED, self.current);
        }
        !self.is_last_round
    }

    /// Goes on to the next move whose penalty is within the pruning `threshold`, if there is one. Its
    /// child is at `ply`. Children are visited in policy order until one reaches about `eager_score`.
    /// That one is tried at once, so that the network may never have to judge the rest.
    #[inline(always)]
    pub fn advance(
        &mut self,
        worker: &mut Worker<'_>,
        eager_score: Score,
        threshold: Penalty,
        ply: Ply,
    ) -> Result<bool, Aborted> {
        let mut best = self.ranks.into_iter().fold(HANDED_OUT, i32::max);
        loop {
            let Upcoming { sort_key, board, key } = self.upcoming;
            let penalty = Penalty(sort_key >> PIT_BITS);
            let is_pruned = penalty > threshold.max(self.least_penalty);
            let needed = eager_score - penalty.0.min(Penalty::MAX.0) * params::eager_penalty();
            if is_pruned | (best >> PIT_BITS >= needed.margin_over(Score::DRAW)) {
                break;
            }
            let pit = Pit::ALL[sort_key as usize % (1 << PIT_BITS)];
            self.keys[pit.index()] = VISITED;
            self.upcoming = Upcoming::new(worker, self.board, self.keys);
            let child = worker.visit_by_key(board, key, self.is_new, ply)?;
            let candidate = Candidate { pit, penalty: penalty.max(Penalty::NONE), child };
            let (score, place) = (candidate.ordering_score(), self.visited.len());
            self.ranks[place] = rank(score.margin_over(Score::DRAW), place);
            best = best.max(self.ranks[place]);
            self.visited.push(candidate);
            if penalty == TT_MOVE {
                break;
            }
        }
        if best == HANDED_OUT {
            return Ok(false);
        }
        self.current = !best as usize % (1 << PIT_BITS);
        self.ranks[self.current] = HANDED_OUT;
        self.is_last_round |= best >> PIT_BITS == DEFERRED;
        Ok(true)
    }
}

/// Of equal scores, the one that was visited first ranks higher.
#[inline(always)]
const fn rank(score: i32, place: usize) -> i32 {
    score << PIT_BITS | (!place % (1 << PIT_BITS)) as i32
}

impl Upcoming {
    /// If all moves have been visited, its board means nothing.
    #[inline(always)]
    fn new(worker: &Worker<'_>, parent: Board, keys: [i32; ROW_PITS]) -> Self {
        let sort_key = keys.into_iter().fold(VISITED, i32::min);
        let board = parent.play(Pit::ALL[sort_key as usize % (1 << PIT_BITS) % ROW_PITS]);
        let key = worker.key(board);
        worker.shared.tt.prefetch(key);
        Self { sort_key, board, key }
    }
}

/// A board that has been visited: evaluated, but not yet searched.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub key: Key,
    pub slot: Slot,
    /// The network's score.
    pub eval: Score,
    pub advice: Advice,
    /// The best guess at the score: `eval`, corrected by any earlier search.
    pub guess: Score,
    /// Whether the game is over or the endgame tables know its result. Then `guess` is exact.
    pub is_terminal: bool,
}

impl Worker<'_> {
    /// Counts and evaluates `board`, which is at `ply` and is a child of the last board of the path.
    pub fn visit(&mut self, board: Board, ply: Ply) -> Result<Node, Aborted> {
        self.visit_by_key(board, self.key(board), false, ply)
    }

    /// For a board that `looks_new`, the network runs while its bucket comes from memory.
    #[inline(always)]
    fn visit_by_key(
        &mut self,
        board: Board,
        key: Key,
        looks_new: bool,
        ply: Ply,
    ) -> Result<Node, Aborted> {
        self.count_node(ply)?;
        let mut known = self.game_result(board, ply);
        if known.is_none() {
            known = self.table_result(board, ply);
        }
        if let Some(score) = known {
            let (slot, advice) = (Slot::default(), Advice::default());
            let (eval, guess) = (score, score);
            return Ok(Node { board, key, slot, eval, advice, guess, is_terminal: true });
        }
        let early = looks_new.then(|| self.evaluate(board));
        let tt = &self.shared.tt;
        let slot = tt.slot(key);
        let (eval, advice, guess) = if let Some(entry) = tt.read(slot, key, ply) {
            (entry.eval, entry.advice, entry.guess())
        } else {
            let (eval, advice) = early.unwrap_or_else(|| self.evaluate(board));
            let (bound, depth) = (Bound::Exact, Depth::ZERO);
            tt.write(slot, key, ply, Entry { score: eval, eval, advice, bound, depth, best: None });
            (eval, advice, eval)
        };
        Ok(Node { board, key, slot, eval, advice, guess, is_terminal: false })
    }

    #[inline]
    fn evaluate(&self, board: Board) -> (Score, Advice) {
        match self.objective {
            Objective::Result => {
                let (advantage, advice) =
                    self.shared.network.evaluate_result(board, self.counts_seeds);
                (Score::estimate(advantage), advice)
            }
            Objective::Lead => {
                let (lead, policy) = self.shared.network.evaluate_lead(board);
                (Score::of_lead(lead), Advice::usual(policy))
            }
            Objective::Target(lead) => {
                let from_pits = movers_target(board, lead) - Lead::in_stores(board);
                let needed = from_pits.halves_taken(board.seeds()).div_ceil(2);
                let (odds, policy) = self.shared.network.evaluate_share(board, needed);
                (Score::of_odds(odds), Advice::usual(policy))
            }
        }
    }

    #[inline(always)]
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
    #[inline(always)]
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
