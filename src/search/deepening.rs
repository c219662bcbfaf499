//! Iterative deepening and aspiration windows at the root.
//!
//! Two searches take turns. The search for the result chooses the move. It is a poor judge of the final
//! lead, since a side that is losing will gamble any number of seeds on a slim chance. So a second
//! search of each shown move plays for the lead itself.

use std::cmp::Reverse;

use super::{
    limits::LeadEffort,
    movepick::Candidate,
    params,
    score::{Depth, Ply, Score, Window},
    time::TimeScale,
    transposition::Bound,
    worker::{Aborted, Objective, Worker},
};
use crate::{
    eval::Penalty,
    game::{Pit, ROW_PITS},
};

/// One thread's progress on both searches.
#[derive(Clone)]
pub(super) struct Deepening {
    pub root: Root,
    effort: LeadEffort,
    /// By pit.
    leads: [LeadSearch; ROW_PITS],
}

/// The search of one move for its final lead.
#[derive(Clone)]
struct LeadSearch {
    root: Root,
    /// Its last finished iteration.
    found: Option<RootMove>,
    nodes: u64,
}

impl Deepening {
    pub fn new(root: Root, effort: LeadEffort) -> Self {
        let lead = |pit| LeadSearch { root: Root::new([pit], 1), found: None, nodes: 0 };
        Self { root, effort, leads: Pit::ALL.map(lead) }
    }

    /// What the search for the lead has found of a move, if it has been searched.
    pub fn lead_of(&self, pit: Pit) -> Option<&RootMove> {
        self.leads[pit.index()].found.as_ref()
    }

    /// Searches one ply deeper at a time. After each iteration, `carry_on` may end the search.
    pub fn run(
        &mut self,
        worker: &mut Worker<'_>,
        max_plies: u32,
        mut carry_on: impl FnMut(&mut Worker<'_>, &Self) -> bool,
    ) -> Result<(), Aborted> {
        let mut result_nodes = 0;
        for plies in 1..=max_plies {
            result_nodes += worker.iterate(&mut self.root, Objective::Result, plies)?;
            worker.may_abort = true;
            if self.effort == LeadEffort::Analysis && self.root.is_decisive() {
                // The result is known, so each further iteration doubles the nodes for the leads.
                while self.deepen_leads(worker, 2 * self.lead_nodes() + 1, max_plies)?
                    && carry_on(worker, self)
                {}
                break;
            }
            let is_solved = self.root.is_solved(plies);
            let least = if is_solved { params::SOLVED_LEAD_NODES } else { 0 };
            self.deepen_leads(worker, self.lead_budget(result_nodes).max(least), max_plies)?;
            if is_solved || plies == max_plies {
                break;
            }
            worker.poll()?;
            if !carry_on(worker, self) {
                break;
            }
        }
        Ok(())
    }

    /// Deepens the lead that has had the fewest nodes, until together they have had `budget`.
    /// Returns whether any is still short of `max_plies`.
    fn deepen_leads(
        &mut self,
        worker: &mut Worker<'_>,
        budget: u64,
        max_plies: u32,
    ) -> Result<bool, Aborted> {
        loop {
            let open =
                self.wanted_leads().filter(|pit| self.leads[pit.index()].plies() < max_plies);
            let Some(pit) = open.min_by_key(|pit| self.leads[pit.index()].nodes) else {
                return Ok(false);
            };
            if self.lead_nodes() >= budget {
                return Ok(true);
            }
            self.leads[pit.index()].deepen(worker)?;
        }
    }

    fn wanted_leads(&self) -> impl Iterator<Item = Pit> {
        let is_wanted = |best: &&RootMove| match self.effort {
            LeadEffort::None => false,
            LeadEffort::Play => best.score.is_one_sided(),
            LeadEffort::Analysis => true,
        };
        self.root.best_moves().iter().filter(is_wanted).map(|best| best.pv[0])
    }

    fn lead_budget(&self, result_nodes: u64) -> u64 {
        let sixteenths = match self.effort {
            LeadEffort::None => 0,
            LeadEffort::Play => params::PLAY_LEAD_SHARE,
            LeadEffort::Analysis => params::ANALYSIS_LEAD_SHARE,
        };
        result_nodes * sixteenths / 16
    }

    fn lead_nodes(&self) -> u64 {
        self.leads.iter().map(|lead| lead.nodes).sum()
    }
}

impl LeadSearch {
    fn plies(&self) -> u32 {
        self.found.as_ref().map_or(0, |found| found.plies)
    }

    fn deepen(&mut self, worker: &mut Worker<'_>) -> Result<(), Aborted> {
        let plies = self.plies() + 1;
        self.nodes += worker.iterate(&mut self.root, Objective::Lead, plies)?;
        self.found = self.root.best_moves().first().cloned();
        Ok(())
    }
}

/// Shallower scores swing too much for a narrow window.
const MIN_ASPIRATION_PLIES: u32 = 4;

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
    pub fn new(pits: impl IntoIterator<Item = Pit>, wanted: usize) -> Self {
        let unsearched = |pit| RootMove { pv: vec![pit], score: Score::DRAW, plies: 1 };
        let moves: Vec<RootMove> = pits.into_iter().map(unsearched).collect();
        Self { wanted: wanted.min(moves.len()), moves, stability: 0 }
    }

    pub fn best_moves(&self) -> &[RootMove] {
        &self.moves[..self.wanted]
    }

    /// Whether this thread has searched its move deeper than `other`, or as deep and found more.
    /// Depth never outweighs a decisive score of `other`. Several lines are never compared, since a
    /// thread may be ahead on only some.
    pub fn is_ahead_of(&self, other: &Self) -> bool {
        let ([ours], [theirs]) = (self.best_moves(), other.best_moves()) else { return false };
        let is_refuted = other.moves.iter().any(|it| it.pv[0] == ours.pv[0] && it.score.is_loss());
        let is_comparable = ours.plies > 1 && !is_refuted && !theirs.score.is_decisive();
        is_comparable && (ours.plies, ours.score) > (theirs.plies, theirs.score)
    }

    /// A choice that keeps changing is worth more time, and one in a settled game less.
    pub fn time_scale(&self) -> TimeScale {
        let advantage =
            self.moves[0].score.margin_over(Score::DRAW).abs().min(params::settled_score());
        let percent = params::time_scale()
            - params::stability_discount() * self.stability.min(params::max_stability())
            - params::settled_discount() * advantage / params::settled_score();
        TimeScale(percent.max(params::min_time_scale()).cast_unsigned())
    }

    /// Sorts the moves. An aborted iteration may have refuted the first ones and not reached the others,
    /// so lost moves go last whatever their depth.
    fn rank(&mut self) {
        self.moves.sort_by_key(|known| known.score.is_loss());
        let order = |best: &RootMove| Reverse((!best.score.is_loss(), best.plies, best.score));
        self.moves[..self.wanted].sort_by_key(order);
    }

    /// Whether every wanted move has a decisive score.
    pub fn is_decisive(&self) -> bool {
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
        let (best_before, nodes_before) = (root.moves[0].pv[0], self.own_nodes());
        self.objective = objective;
        self.counts_seeds = plies == 1 || root.moves[0].score.is_one_sided();
        let iteration =
            (0..root.wanted).try_for_each(|rank| self.aspiration_search(root, rank, plies));
        root.rank();
        root.stability = if root.moves[0].pv[0] == best_before { root.stability + 1 } else { 0 };
        iteration.map(|()| self.own_nodes() - nodes_before)
    }

    /// Brings the best of the moves from `rank` on to `rank`, in a window that widens as needed.
    fn aspiration_search(
        &mut self,
        root: &mut Root,
        rank: usize,
        plies: u32,
    ) -> Result<(), Aborted> {
        let moves = &mut root.moves[rank..];
        let mut margin = params::aspiration();
        let is_deep = plies >= MIN_ASPIRATION_PLIES;
        let mut window =
            if is_deep { aspiration_window(moves[0].score, margin) } else { Window::FULL };
        let whole_depth = Depth::from_plies(plies - 1);
        let mut below = whole_depth;
        loop {
            let score = self.search_root(moves, window, plies, below)?;
            margin *= 2;
            match Bound::of(score, window) {
                Bound::Upper => window.alpha = aspiration_window(score, margin).alpha,
                Bound::Lower => {
                    window.beta = aspiration_window(score, margin).beta;
                    // A move that fails high has already taken the lead, and its exact score matters less.
                    below = (below - params::fail_high_reduction()).max(Depth(whole_depth.0 / 2));
                }
                Bound::Exact => return Ok(()),
            }
        }
    }

    /// Searches each of `moves`, with the depth `below` left after it. One goes to the front as soon
    /// as it proves better, so an aborted iteration still counts.
    fn search_root(
        &mut self,
        moves: &mut [RootMove],
        mut window: Window,
        plies: u32,
        below: Depth,
    ) -> Result<Score, Aborted> {
        let board = self.shared.game.position().board();
        let mut best = -Score::INFINITE;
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

/// The full window once the margin has grown too wide, or around a decisive score, which may jump.
fn aspiration_window(score: Score, margin: i32) -> Window {
    if score.is_decisive() || margin > params::max_aspiration() {
        return Window::FULL;
    }
    Window { alpha: score - margin, beta: score + margin }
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
