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
    /// The depth of that search.
    pub plies: u32,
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
        let unsearched = |pit| RootMove { line: vec![pit], score: Score::DRAW, plies: 0 };
        let moves: Vec<RootMove> = pits.map(unsearched).collect();
        Self { wanted: wanted.min(moves.len()), moves }
    }

    pub fn best_moves(&self) -> &[RootMove] {
        &self.moves[..self.wanted]
    }

    /// Whether every wanted line ends the game within the horizon, so that depth can add nothing.
    fn is_solved(&self, plies: u32) -> bool {
        self.best_moves().iter().all(|best| best.score.distance().is_some_and(|d| d <= plies))
    }
}

impl Worker<'_> {
    /// Searches one ply deeper at a time. `carry_on` sees each finished iteration but the last.
    pub fn deepen(
        &mut self,
        root: &mut Root,
        max_plies: u32,
        mut carry_on: impl FnMut(&mut Self, &Root) -> bool,
    ) {
        for plies in 1..=max_plies {
            let iteration = (0..root.wanted).try_for_each(|rank| self.pick(root, rank, plies));
            root.moves[..root.wanted].sort_by_key(|best| Reverse((best.plies, best.score)));
            self.may_abort = true;
            let is_last = iteration.is_err() || plies == max_plies || root.is_solved(plies);
            if is_last || self.poll().is_err() || !carry_on(self, root) {
                break;
            }
        }
    }

    /// Brings the best of the moves from `rank` on to `rank`. A move is promoted as soon as it
    /// proves better, so an aborted iteration still counts.
    fn pick(&mut self, root: &mut Root, rank: usize, plies: u32) -> Result<(), Aborted> {
        let board = self.shared.game.position().board();
        let moves = &mut root.moves[rank..];
        let below = Depth::from_plies(plies - 1);
        let mut window = Window::FULL;
        for index in 0..moves.len() {
            let pit = moves[index].line[0];
            let child = board.play(pit);
            let child = self.visit(child, child.key(), Ply::ROOT.next())?;
            let score = self.search_move::<true>(&child, window, below, Ply::ROOT, index)?;
            if score > window.alpha {
                window.alpha = score;
                self.extend_line(Ply::ROOT, pit);
                moves[index] = RootMove { line: self.lines[0].clone(), score, plies };
                moves[..=index].rotate_right(1);
            }
        }
        Ok(())
    }
}
