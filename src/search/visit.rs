//! A first look at a node, before any search below it.

use super::{
    score::Score,
    transposition::{Bound, Entry},
    units::{Depth, Ply},
    worker::{Aborted, Worker},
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
    #[inline]
    pub fn visit(&mut self, board: Board, ply: Ply) -> Result<Node, Aborted> {
        let key = board.key();
        self.count_node(ply)?;
        if let Some(score) = self.game_result(board, ply).or_else(|| self.table_result(board, ply))
        {
            let policy = Policy::default();
            return Ok(Node { board, key, eval: score, policy, guess: score, is_final: true });
        }
        let entry = self.shared.tt.probe(key, ply).unwrap_or_else(|| {
            let (value, policy) = self.shared.network.evaluate(board);
            let eval = Score::estimate(value);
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
    fn game_result(&self, board: Board, ply: Ply) -> Option<Score> {
        let ending = Ending::at(board, || self.path.repeats(board))?;
        Some(Score::game_over(Outcome::new(board, ending).lead(board.mover()), ply))
    }

    /// The tables know nothing of history, so they are exact only right after a capture.
    #[inline]
    fn table_result(&mut self, board: Board, ply: Ply) -> Option<Score> {
        if !self.path.is_capture(board) {
            return None;
        }
        let lead = self.shared.endgames.probe(board)?;
        self.count_table_hit();
        Some(Score::from_tables(lead + Lead::in_stores(board), ply))
    }
}
