//! Principal variation search below the root.
//!
//! `PV` marks the nodes searched with an open window, whose best line is kept. No move is skipped
//! where it could bear on a proof, so a win or a loss is never the result of a guess.

use super::{
    ordering::{Candidate, Picker},
    score::{Score, Window},
    selectivity::{enough, move_cost, needs_confirming, reduction, smooth, tolerance},
    table::{Bound, Entry},
    units::{Depth, Ply},
    visit::Node,
    worker::{Aborted, Worker},
};
use crate::eval::Doubt;

impl Worker<'_> {
    /// The score of `node` for its mover. Outside `window` it is only a bound.
    #[inline(always)]
    fn search<const PV: bool>(
        &mut self,
        node: &Node,
        window: Window,
        depth: Depth,
        ply: Ply,
    ) -> Result<Score, Aborted> {
        if PV {
            self.lines[ply.index()].clear();
        }
        if node.is_final || depth <= Depth::ZERO || ply == Ply::MAX {
            return Ok(node.guess);
        }
        self.expand::<PV>(node, window, depth, ply)
    }

    fn expand<const PV: bool>(
        &mut self,
        node: &Node,
        window: Window,
        depth: Depth,
        ply: Ply,
    ) -> Result<Score, Aborted> {
        // A cutoff on the principal variation would cut the line short, and could hide a repetition.
        let known = self.shared.table.probe(node.key, ply);
        if let Some(entry) = known.filter(|entry| !PV && entry.settles(depth, window)) {
            return Ok(entry.score);
        }

        let enough = enough(window.beta, depth);
        let mut picker = Picker::new(node, known.and_then(|entry| entry.best), self);
        let (mut score, mut best, mut open, mut tried) = (-Score::INFINITE, None, window, 0);
        let busy = &self.shared.busy;
        self.path.push(node.board);
        loop {
            let so_far = (tried > 0).then_some(score);
            let tolerance =
                if PV { Doubt::MAX } else { tolerance(node, open.alpha, so_far, depth) };
            let Some(mut candidate) = picker.next(self, enough, tolerance, ply.next())? else {
                break;
            };
            if tried == 0 {
                smooth(&mut candidate.child, node);
            } else if busy.has(candidate.child.key, depth) && picker.put_off(&candidate) {
                continue;
            }
            let below = depth - move_cost(node, &candidate, tried);
            let _mark = (tried > 0).then(|| busy.enter(candidate.child.key, depth));
            let found = self.search_move::<PV>(&candidate, open, below, ply, tried)?;
            (score, tried) = (score.max(found), tried + 1);
            if found > open.alpha {
                (best, open.alpha) = (Some(candidate.pit), found);
                if PV {
                    self.extend_line(ply, candidate.pit);
                }
            }
            if found >= open.beta {
                break;
            }
        }
        self.path.pop();

        let bound = Bound::of(score, window);
        self.shared.table.store(
            node.key,
            ply,
            Entry { score, eval: node.eval, doubts: node.doubts, bound, depth, best },
        );
        Ok(score)
    }

    /// The score of a move, for the side that plays it at `ply` after trying `tried`
    /// others. A move must pass each cheap test to earn a dearer one.
    #[inline(always)]
    pub fn search_move<const PV: bool>(
        &mut self,
        candidate: &Candidate,
        window: Window,
        depth: Depth,
        ply: Ply,
        tried: usize,
    ) -> Result<Score, Aborted> {
        let child = &candidate.child;
        if !PV || tried > 0 {
            let reduced = depth - reduction(window.alpha, candidate, depth, tried);
            let mut score = -self.search::<false>(child, -window.null(), reduced, ply.next())?;
            if score > window.alpha && needs_confirming(reduced, depth) {
                score = -self.search::<false>(child, -window.null(), depth, ply.next())?;
            }
            if !PV || score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<true>(child, -window, depth, ply.next())?)
    }
}
