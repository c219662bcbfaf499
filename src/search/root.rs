//! Iterative deepening over the root's moves.

use std::cmp::Reverse;

use super::{
    score::{Score, Window},
    units::{Depth, Ply},
    worker::{Aborted, Worker},
};
use crate::game::Pit;

/// A first move, and what the deepest search of it found.
#[derive(Clone)]
pub(super) struct RootMove {
    /// Starts with the move itself.
    pub line: Vec<Pit>,
    pub score: Score,
    pub depth: Depth,
}

/// The root's moves, best first.
#[derive(Clone)]
pub(super) struct Root {
    moves: Vec<RootMove>,
    /// How many of them get an exact score.
    wanted: usize,
}

impl Root {
    pub fn new(pits: impl Iterator<Item = Pit>, wanted: usize) -> Self {
        let unsearched = |pit| RootMove { line: vec![pit], score: Score::DRAW, depth: Depth::ZERO };
        let moves: Vec<RootMove> = pits.map(unsearched).collect();
        Self { wanted: wanted.min(moves.len()), moves }
    }

    pub fn best_moves(&self) -> &[RootMove] {
        &self.moves[..self.wanted]
    }

    /// Whether every wanted line ends the game within the horizon, so that depth can add nothing.
    fn is_solved(&self, depth: Depth) -> bool {
        self.best_moves().iter().all(|best| best.score.distance().is_some_and(|d| d <= depth.0))
    }
}

impl Worker<'_> {
    /// Searches one ply deeper at a time. `carry_on` sees each finished iteration but the last.
    pub fn deepen(
        &mut self,
        root: &mut Root,
        depth_limit: Depth,
        mut carry_on: impl FnMut(&mut Self, &Root) -> bool,
    ) {
        for depth in (1..=depth_limit.0).map(Depth) {
            let iteration = (0..root.wanted).try_for_each(|rank| self.pick(root, rank, depth));
            root.moves[..root.wanted].sort_by_key(|best| Reverse((best.depth, best.score)));
            self.may_abort = true;
            let is_last = iteration.is_err() || depth == depth_limit || root.is_solved(depth);
            if is_last || self.poll().is_err() || !carry_on(self, root) {
                break;
            }
        }
    }

    /// Brings the best of the moves from `rank` on to `rank`. A move is promoted as soon as it
    /// proves better, so an aborted iteration still counts.
    fn pick(&mut self, root: &mut Root, rank: usize, depth: Depth) -> Result<(), Aborted> {
        let board = self.shared.game.position().board();
        let moves = &mut root.moves[rank..];
        let mut window = Window::FULL;
        for index in 0..moves.len() {
            let pit = moves[index].line[0];
            let child = board.play(pit);
            let score = self.search_child::<true>(child, window, depth, Ply::ROOT, index == 0)?;
            if score > window.alpha {
                window.alpha = score;
                self.extend_line(Ply::ROOT, pit);
                moves[index] = RootMove { line: self.lines[0].clone(), score, depth };
                moves[..=index].rotate_right(1);
            }
        }
        Ok(())
    }
}
