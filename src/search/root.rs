//! The root's moves, and one iteration over them.

use std::cmp::Reverse;

use super::{
    clock::TimeScale,
    ordering::Candidate,
    params,
    score::{Score, Window},
    transposition::Bound,
    units::{Depth, Ply},
    worker::{Aborted, Objective, Worker},
};
use crate::{eval::Penalty, game::Pit};

/// Shallower scores swing too much for a narrow window.
const FIRST_ASPIRING_DEPTH: u32 = 4;

/// A first move, and what the deepest search of it found.
#[derive(Clone)]
pub(super) struct RootMove {
    /// Starts with the move itself.
    pub pv: Vec<Pit>,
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
    /// Iterations since the best move last changed.
    stability: i32,
}

impl Root {
    pub fn new(pits: impl Iterator<Item = Pit>, wanted: usize) -> Self {
        let unsearched = |pit| RootMove { pv: vec![pit], score: Score::DRAW, plies: 1 };
        let moves: Vec<RootMove> = pits.map(unsearched).collect();
        Self { wanted: wanted.min(moves.len()), moves, stability: 0 }
    }

    pub fn best_moves(&self) -> &[RootMove] {
        &self.moves[..self.wanted]
    }

    /// Whether this thread has searched its move deeper than `other`, or as deep and found more.
    /// No depth outweighs a result that `other` has found. Several lines are never compared, since a
    /// thread may be ahead on only some.
    pub fn is_ahead_of(&self, other: &Self) -> bool {
        let ([ours], [theirs]) = (self.best_moves(), other.best_moves()) else { return false };
        let is_refuted = other.moves.iter().any(|it| it.pv[0] == ours.pv[0] && it.score.is_loss());
        let is_open = ours.plies > 1 && !is_refuted && !theirs.score.is_decisive();
        is_open && (ours.plies, ours.score) > (theirs.plies, theirs.score)
    }

    /// A choice that keeps changing is worth more time, and one in a settled game less.
    pub fn time_scale(&self) -> TimeScale {
        let lean = self.moves[0].score.margin_over(Score::DRAW).abs().min(params::settled_score());
        let percent = params::time_scale()
            - params::stability_discount() * self.stability.min(params::max_stability())
            - params::settled_discount() * lean / params::settled_score();
        TimeScale(percent.max(params::min_time_scale()).cast_unsigned())
    }

    /// An aborted iteration may have refuted its first moves, and not yet tried the others.
    fn rank(&mut self) {
        self.moves.sort_by_key(|known| known.score.is_loss());
        let order = |best: &RootMove| Reverse((!best.score.is_loss(), best.plies, best.score));
        self.moves[..self.wanted].sort_by_key(order);
    }

    /// Whether every wanted move is a proven win or loss.
    pub fn is_proven(&self) -> bool {
        self.best_moves().iter().all(|best| best.score.is_decisive())
    }

    /// Whether every wanted line ends the game within the horizon, so that depth can add nothing.
    pub fn is_solved(&self, plies: u32) -> bool {
        self.best_moves().iter().all(|best| best.score.distance().is_some_and(|d| d <= plies))
    }
}

impl Worker<'_> {
    /// Searches the root's moves to `plies`, and returns the nodes that it took.
    pub fn iterate(
        &mut self,
        root: &mut Root,
        objective: Objective,
        plies: u32,
    ) -> Result<u64, Aborted> {
        let (favourite, nodes_before) = (root.moves[0].pv[0], self.own_nodes());
        self.objective = objective;
        let iteration = (0..root.wanted).try_for_each(|rank| self.aspire(root, rank, plies));
        root.rank();
        root.stability = if root.moves[0].pv[0] == favourite { root.stability + 1 } else { 0 };
        iteration.map(|()| self.own_nodes() - nodes_before)
    }

    /// Brings the best of the moves from `rank` on to `rank`, in a window that widens as needed.
    fn aspire(&mut self, root: &mut Root, rank: usize, plies: u32) -> Result<(), Aborted> {
        let moves = &mut root.moves[rank..];
        let mut margin = params::aspiration();
        let is_settled = plies >= FIRST_ASPIRING_DEPTH;
        let mut window =
            if is_settled { Window::around(moves[0].score, margin) } else { Window::FULL };
        loop {
            let score = self.pick(moves, window, plies)?;
            margin *= 2;
            match Bound::of(score, window) {
                Bound::Upper => window.alpha = Window::around(score, margin).alpha,
                Bound::Lower => window.beta = Window::around(score, margin).beta,
                Bound::Exact => return Ok(()),
            }
        }
    }

    /// A move goes to the front as soon as it proves better, so an aborted iteration still counts.
    fn pick(
        &mut self,
        moves: &mut [RootMove],
        mut window: Window,
        plies: u32,
    ) -> Result<Score, Aborted> {
        let board = self.shared.game.position().board();
        let (below, mut best) = (Depth::from_plies(plies - 1), -Score::INFINITE);
        let abdada = &self.shared.abdada;
        for index in 0..moves.len() {
            // Every thread needs the first move's score. They share out the rest.
            let is_free = |it: &RootMove| !abdada.is_busy(self.key(board.play(it.pv[0])), below);
            if let Some(free) = moves[index..].iter().position(is_free).filter(|_| index > 0) {
                moves[index..=index + free].rotate_right(1);
            }
            let pit = moves[index].pv[0];
            let child = self.visit(board.play(pit), Ply::ROOT.next())?;
            let _mark = (index > 0).then(|| abdada.enter(child.key, below));
            let candidate = Candidate { pit, penalty: Penalty::NONE, child };
            let score = self.search_move::<true>(&candidate, window, below, Ply::ROOT, index)?;
            best = best.max(score);
            if score > window.alpha {
                window.alpha = score;
                self.update_pv(Ply::ROOT, pit);
                moves[index] = RootMove { pv: self.pvs[0].clone(), score, plies };
                moves[..=index].rotate_right(1);
            } else if score.is_loss() {
                moves[index] = RootMove { pv: vec![pit], score, plies };
            }
            if score >= window.beta {
                break;
            }
        }
        Ok(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Lead;

    /// Each move's pit, depth and score, best first.
    fn root(moves: &[(usize, u32, Score)]) -> Root {
        let searched = |&(pit, plies, score)| RootMove { pv: vec![Pit::ALL[pit]], score, plies };
        Root { moves: moves.iter().map(searched).collect(), wanted: 1, stability: 0 }
    }

    #[test]
    fn a_thread_is_ahead_by_depth_and_then_by_score() {
        let main = root(&[(0, 5, Score::DRAW)]);
        assert!(root(&[(1, 6, Score::estimate(-9))]).is_ahead_of(&main));
        assert!(root(&[(1, 5, Score::estimate(9))]).is_ahead_of(&main));
        assert!(!root(&[(1, 4, Score::estimate(99))]).is_ahead_of(&main));
    }

    #[test]
    fn no_depth_outweighs_a_win_or_a_refutation() {
        let (helper, win) = (root(&[(0, 9, Score::DRAW)]), Score::game_over(Lead(2), Ply::ROOT));
        assert!(!helper.is_ahead_of(&root(&[(1, 5, win)])));
        assert!(!helper.is_ahead_of(&root(&[(1, 1, Score::DRAW), (0, 5, -win)])));
    }
}
