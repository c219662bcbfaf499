//! Principal variation search below the root.
//!
//! `PV` marks the nodes searched with an open window, whose best line is kept.

use super::{
    ordering::Candidates,
    score::{Score, Window},
    table::{Bound, Entry},
    units::{Depth, Ply},
    worker::{Aborted, Worker},
};
use crate::{
    eval::evaluate,
    game::{Board, Ending, Outcome},
};

impl Worker<'_> {
    /// The score of `board` for its mover. Outside `window` it is only a bound.
    fn search<const PV: bool>(
        &mut self,
        board: Board,
        window: Window,
        depth: Depth,
        ply: Ply,
    ) -> Result<Score, Aborted> {
        self.count_node(ply)?;
        if PV {
            self.lines[ply.index()].clear();
        }
        if let Some(score) = self.final_score(board, ply) {
            return Ok(score);
        }
        if depth <= Depth::ZERO || ply == Ply::MAX {
            return Ok(Score::estimate(evaluate(board)));
        }

        // A cutoff on the principal variation would cut the line short, and could hide a repetition.
        let key = board.key();
        let known = self.shared.table.probe(key, ply);
        if let Some(entry) = known.filter(|entry| !PV && entry.settles(depth, window)) {
            return Ok(entry.score);
        }

        let candidates = Candidates::new(board, known.and_then(|e| e.best), &mut self.history);
        let candidates = candidates.as_slice();
        let (mut score, mut best, mut open) = (-Score::INFINITE, None, window);
        self.path.push(board);
        for (index, candidate) in candidates.iter().enumerate() {
            let found = self.search_child::<PV>(candidate.child, open, depth, ply, index == 0)?;
            score = score.max(found);
            if found > open.alpha {
                (best, open.alpha) = (Some(candidate.pit), found);
                if PV {
                    self.extend_line(ply, candidate.pit);
                }
            }
            if found >= open.beta {
                self.history.learn(board, &candidates[..=index], depth);
                break;
            }
        }
        self.path.pop();

        let bound = Bound::of(score, window);
        self.shared.table.store(key, ply, Entry { score, bound, depth, best });
        Ok(score)
    }

    /// A move's score for the side that plays it. After the first move, a null window checks that
    /// the others are no better, which is cheaper than finding out what they are worth.
    #[inline]
    pub fn search_child<const PV: bool>(
        &mut self,
        child: Board,
        window: Window,
        depth: Depth,
        ply: Ply,
        is_first: bool,
    ) -> Result<Score, Aborted> {
        if !(PV && is_first) {
            let score = -self.search::<false>(child, -window.null(), depth - 1, ply.next())?;
            if !PV || score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<true>(child, -window, depth - 1, ply.next())?)
    }

    /// The result, if the game ends at this node.
    #[inline]
    fn final_score(&self, board: Board, ply: Ply) -> Option<Score> {
        let ending = Ending::at(board, || self.path.repeats(board))?;
        Some(Score::game_over(Outcome::new(board, ending).lead(board.mover()), ply))
    }
}
