//! A first look at a node, before any search below it.

use super::{
    score::Score,
    transposition::{Bound, Entry},
    units::{Depth, Ply},
    worker::{Aborted, Objective, Worker},
};
use crate::{
    eval::Policy,
    game::{Board, Ending, Key, Lead, Outcome},
};

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub key: Key,
    /// The network's score.
    pub eval: Score,
    pub policy: Policy,
    /// The best guess at the score: `eval`, corrected by any earlier search.
    pub guess: Score,
    /// Whether the game is over or the tables know its result, which `guess` then is.
    pub is_final: bool,
}

impl Worker<'_> {
    /// Looks at `board`, which is at `ply`, a move on from the end of the path.
    #[inline(always)]
    pub fn visit(&mut self, board: Board, ply: Ply) -> Result<Node, Aborted> {
        let key = self.key(board);
        self.count_node(ply)?;
        if let Some(score) = self.game_result(board, ply).or_else(|| self.table_result(board, ply))
        {
            let policy = Policy::default();
            return Ok(Node { board, key, eval: score, policy, guess: score, is_final: true });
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
            is_final: false,
        })
    }

    #[inline]
    fn evaluate(&self, board: Board) -> (Score, Policy) {
        match self.objective {
            Objective::Result => {
                let (advantage, policy) = self.shared.network.evaluate(board);
                (Score::estimate(advantage), policy)
            }
            Objective::Lead => {
                let (lead, policy) = self.shared.network.evaluate_lead(board);
                (Score::of_lead(lead), policy)
            }
        }
    }

    #[inline]
    fn game_result(&self, board: Board, ply: Ply) -> Option<Score> {
        let is_repeated = || self.path.repeats(board);
        if self.objective == Objective::Lead {
            let from_pits = Ending::past_majority(board, is_repeated)?.lead_from_pits(board);
            return Some(Score::of_lead((from_pits + Lead::in_stores(board)).0.into()));
        }
        let ending = Ending::at(board, is_repeated)?;
        Some(Score::game_over(Outcome::new(board, ending).lead(board.mover()), ply))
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
        })
    }
}
