//! Principal variation search below the root.
//!
//! `PV` marks the nodes searched with an open window, whose best line is kept. No move is ever
//! skipped, only searched less deeply, so a win or a loss is never the result of a guess.

use super::{
    ordering::Picker,
    params,
    score::{Score, Window},
    selectivity::{move_cost, needs_confirming, reduction, smooth},
    table::{Bound, Entry},
    units::{Depth, Ply},
    visit::Node,
    worker::{Aborted, Worker},
};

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

        let enough = window.beta + if depth > Depth::PLY { params::EAGER_MARGIN } else { 0 };
        let mut picker = Picker::new(node.board, known.and_then(|entry| entry.best), self);
        let (mut score, mut best, mut open, mut tried) = (-Score::INFINITE, None, window, 0);
        self.path.push(node.board);
        while let Some((pit, mut child)) = picker.next(self, enough, ply.next())? {
            if tried == 0 {
                smooth(&mut child, node);
            }
            let below = depth - move_cost(node, &child, tried);
            let found = self.search_move::<PV>(&child, open, below, ply, tried)?;
            (score, tried) = (score.max(found), tried + 1);
            if found > open.alpha {
                (best, open.alpha) = (Some(pit), found);
                if PV {
                    self.extend_line(ply, pit);
                }
            }
            if found >= open.beta {
                break;
            }
        }
        self.path.pop();

        if let Some(best) = best {
            self.history.reward(node.board, best);
        }
        let bound = Bound::of(score, window);
        self.shared.table.store(
            node.key,
            ply,
            Entry { score, eval: node.eval, bound, depth, best },
        );
        Ok(score)
    }

    /// The score of the move to `child`, for the side that plays it at `ply` after trying `tried`
    /// others. A move must pass each cheap test to earn a dearer one.
    #[inline(always)]
    pub fn search_move<const PV: bool>(
        &mut self,
        child: &Node,
        window: Window,
        depth: Depth,
        ply: Ply,
        tried: usize,
    ) -> Result<Score, Aborted> {
        if !PV || tried > 0 {
            let reduced = depth - reduction(window.alpha, -child.guess, depth, tried);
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
