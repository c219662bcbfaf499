//! Principal variation search below the root.
//!
//! `PV` marks the nodes searched with an open window, whose best line is kept. No move is skipped
//! where it could bear on a proof, so a win or a loss is never the result of a guess.

use super::{
    ordering::{Candidate, MovePicker},
    score::{Score, Window},
    selectivity::{enough, internal_reduction, move_cost, pruning_threshold, reduction, smooth},
    transposition::{Bound, Entry},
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
            self.pvs[ply.index()].clear();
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
        // Step 1: transposition cutoff. On the principal variation one would cut the line short, and
        // could hide a repetition.
        let known = self.shared.tt.probe(node.key, ply);
        if let Some(entry) = known.filter(|entry| !PV && entry.settles(depth, window)) {
            return Ok(entry.score);
        }

        // Step 2: internal iterative reduction.
        let tt_move = known.and_then(|entry| entry.best);
        let depth = if PV || tt_move.is_some() { depth } else { depth - internal_reduction(depth) };

        let enough = enough(window.beta, depth);
        let mut picker = MovePicker::new(node, tt_move);
        let (mut score, mut best, mut open, mut tried) = (-Score::INFINITE, None, window, 0);
        let abdada = &self.shared.abdada;
        self.path.push(node.board);
        loop {
            // Step 3: pick the next move, pruning those that the policy finds too unlikely.
            let so_far = (tried > 0).then_some(score);
            let threshold = pruning_threshold(node, open.alpha, so_far, depth);
            let Some(mut candidate) = picker.next(self, enough, threshold, ply.next())? else {
                break;
            };
            // Step 4: defer a move that another thread is in, but not a first move that should
            // cut off or lies on the principal variation. Smooth the first move's score.
            let is_shared_out = tried > 0 || (!PV && node.guess < window.alpha);
            if is_shared_out
                && abdada.is_busy(candidate.child.key, depth)
                && picker.defer(&candidate)
            {
                continue;
            }
            if tried == 0 {
                smooth(&mut candidate.child, node);
            }
            // Step 5: search it, with its extension or reduction.
            let below = depth - move_cost(node, &candidate, tried);
            let _mark = is_shared_out.then(|| abdada.enter(candidate.child.key, depth));
            let found = self.search_move::<PV>(&candidate, open, below, ply, tried)?;
            (score, tried) = (score.max(found), tried + 1);
            // Step 6: raise alpha, or cut off.
            if found > open.alpha {
                (best, open.alpha) = (Some(candidate.pit), found);
                if PV {
                    self.update_pv(ply, candidate.pit);
                }
            }
            if found >= open.beta {
                break;
            }
        }
        self.path.pop();

        // Step 7: store the result.
        let bound = Bound::of(score, window);
        self.shared.tt.store(
            node.key,
            ply,
            Entry { score, eval: node.eval, policy: node.policy, bound, depth, best },
        );
        Ok(score)
    }

    /// The score of a move, for the side that plays it at `ply` after trying `tried`
    /// others. It is searched in a null window at reduced depth, then at full depth, and then with
    /// the whole window, each only if it beat alpha in the one before.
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
            if score > window.alpha && reduced < depth {
                score = -self.search::<false>(child, -window.null(), depth, ply.next())?;
            }
            if !PV || score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<true>(child, -window, depth, ply.next())?)
    }
}
