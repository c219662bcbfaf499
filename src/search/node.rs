//! Principal variation search below the root, and the heuristics that shape it.
//!
//! A new heuristic is a function at the foot of this file, called from a numbered step of `expand`,
//! with its constants in `params.rs`. docs/tuning.md says how to test it.
//!
//! `PV` marks the nodes that are searched with an open window, and whose best line is kept. No move is
//! pruned where it could change a decisive score, so such a score never rests on a pruned move.

use super::{
    movepick::{Candidate, MovePicker, Node},
    params,
    score::{Depth, Ply, Score, Window},
    transposition::{Bound, Entry},
    worker::{Aborted, Worker},
};
use crate::eval::{Advice, Penalty};

impl Worker<'_> {
    /// The score of `node` for its mover. Outside `window` it is only a bound.
    #[inline(always)]
    pub fn search<const PV: bool>(
        &mut self,
        node: &Node,
        window: Window,
        depth: Depth,
        ply: Ply,
    ) -> Result<Score, Aborted> {
        if PV {
            self.pvs[ply.index()].clear();
        }
        if node.is_terminal || depth <= Depth::ZERO || ply == Ply::MAX {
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
        // Step 1: transposition cutoff. Not on the principal variation, where it would cut the line
        // short and could hide a repetition.
        let entry = self.shared.tt.read(node.slot, node.key, ply);
        if let Some(entry) = entry.filter(|entry| !PV && entry.cuts_off(depth, window)) {
            return Ok(entry.score);
        }

        // Step 2: internal iterative reduction.
        let tt_move = entry.and_then(|entry| entry.best);
        let depth = if PV || tt_move.is_some() { depth } else { depth - internal_reduction(depth) };

        let eager_score = eager_score(node, window.beta, depth);
        let mut picker = MovePicker::new(self, node, entry);
        let (mut score, mut best, mut open, mut tried) = (-Score::INFINITE, None, window, 0);
        let abdada = &self.shared.abdada;
        self.path.push(node.board);
        loop {
            // Step 3: pick the next move, pruning those that the policy finds too unlikely.
            let so_far = (tried > 0).then_some(score);
            let threshold = pruning_threshold(node, open.alpha, so_far, depth);
            if !picker.advance(self, eager_score, threshold, ply.next())? {
                break;
            }
            // Step 4: defer a move that another thread is searching (ABDADA). All threads search the
            // first move, unless the node looks set to fail low. Smooth the first move's score.
            let may_defer = tried > 0 || (!PV && node.guess < window.alpha);
            if may_defer && abdada.is_busy(picker.current().child.key, depth) && picker.defer() {
                continue;
            }
            let candidate = picker.current();
            if tried == 0 {
                smooth(&mut candidate.child, node);
            }
            // Step 5: search it, with its extension or reduction.
            let below = depth - move_cost(node, candidate, open.alpha, tried);
            let _mark = may_defer.then(|| abdada.enter(candidate.child.key, depth));
            let found = self.search_move::<PV>(candidate, open, below, ply, tried)?;
            (score, tried) = (score.max(found), tried + 1);
            // Step 6: raise alpha, or cut off. A node that fails low keeps its first move's line, so
            // that a fail-high above it has a whole line to show.
            if PV && (found > open.alpha || tried == 1) {
                self.update_pv(ply, candidate.pit);
            }
            if found > open.alpha {
                (best, open.alpha) = (Some(candidate.pit), found);
            }
            if found >= open.beta {
                break;
            }
        }
        self.path.pop();

        // Step 7: store the result.
        let bound = Bound::of(score, window);
        let best = best.or(tt_move);
        self.shared.tt.write(
            node.slot,
            node.key,
            ply,
            Entry { score, eval: node.eval, advice: node.advice, bound, depth, best },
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

/// Internal iterative reduction, for a node with no move in the table: it is new, or it failed low.
#[inline]
fn internal_reduction(depth: Depth) -> Depth {
    if depth >= params::iir_depth() { params::iir_reduction() } else { Depth::ZERO }
}

/// Lazy ordering: a move that looks this good is tried before its siblings are evaluated.
#[inline]
fn eager_score(node: &Node, beta: Score, depth: Depth) -> Score {
    let margin =
        if depth > Depth::PLY { params::eager_margin() } else { params::leaf_eager_margin() };
    beta + margin * swing(node.advice) / usual_swing()
}

/// Forward pruning: the greatest policy penalty with which a move of `node` is still searched. `best`
/// is the score of the moves tried so far.
#[inline]
fn pruning_threshold(node: &Node, alpha: Score, best: Option<Score>, depth: Depth) -> Penalty {
    if alpha.is_decisive() || best.is_some_and(Score::is_loss) {
        return Penalty::MAX;
    }
    let slack =
        node.guess.margin_over(alpha).clamp(-params::max_shortfall(), params::max_shortfall());
    let sixteenths = params::pruning_base()
        + params::pruning_depth() * depth.0
        + params::pruning_slack() * slack / 64;
    Penalty(sixteenths.max(0) / 16)
}

/// Extensions: the depth that a move uses, when it is tried after `tried` others. Captures usually use
/// none, which takes the place of a quiescence search.
#[inline]
fn move_cost(node: &Node, candidate: &Candidate, alpha: Score, tried: usize) -> Depth {
    let Candidate { pit, child, .. } = candidate;
    if child.board.captured_since(node.board) > 0 {
        return params::capture_cost();
    }
    let cost = Depth::PLY - doubt_extension(child, alpha, tried);
    if tried > 0 {
        return cost.max(params::least_cost());
    }
    let rivals = node.board.moves().filter(|other| other != pit);
    let Some(nearest) = rivals.map(|rival| node.advice.policy.of(rival)).min() else {
        return params::least_cost();
    };
    // The best move should leave the score as it was. If not, the network misjudges one of the boards.
    let change = (-child.eval).margin_over(node.eval).abs() * usual_swing();
    let surprise = change / (swing(node.advice).max(swing(child.advice)) * params::surprise());
    let extension = Depth(surprise).min(Depth::PLY) + Depth(nearest.0 / params::obvious());
    (cost - extension).max(params::least_cost())
}

/// Extends a board whose score is likely to be wrong in a way that matters, and reduces the others.
#[inline]
fn doubt_extension(child: &Node, alpha: Score, tried: usize) -> Depth {
    /// The terms count in so many parts of a quarter of a ply.
    const PARTS: i32 = 64;
    let vagueness = i32::from(Advice::USUAL_CERTAINTY) - i32::from(child.advice.certainty);
    let sharpness = i32::from(child.advice.sharpness) - i32::from(Advice::USUAL_SHARPNESS);
    let by_advice = if tried == 0 {
        params::first_extension() + params::first_vagueness() * vagueness / 8
    } else {
        params::late_extension()
            + (params::late_vagueness() * vagueness + params::late_sharpness() * sharpness) / 8
    };
    let closeness = (params::close_margin() - (-child.guess).margin_over(alpha).abs()).max(0);
    // Bits of the key that the table doesn't use decide the rounding, so a fraction counts on average.
    let rounding = ((child.key.0 >> 20) as i32).rem_euclid(PARTS);
    Depth((by_advice + closeness + rounding).div_euclid(PARTS))
}

/// Scores move less around a safe draw, so margins there shrink in proportion to this.
#[inline]
fn swing(advice: Advice) -> i32 {
    params::least_swing() + i32::from(advice.sharpness)
}

#[inline]
fn usual_swing() -> i32 {
    params::least_swing() + i32::from(Advice::USUAL_SHARPNESS)
}

/// The late move reduction: by the policy penalty, and by how far below alpha the move looks.
#[inline]
fn reduction(alpha: Score, candidate: &Candidate, depth: Depth, tried: usize) -> Depth {
    let child = &candidate.child;
    let below_alpha = alpha.margin_over(-child.guess) * usual_swing() / swing(child.advice);
    let shortfall = (below_alpha - params::shortfall_grace()).clamp(0, params::max_shortfall());
    let penalty = if tried > 0 { candidate.penalty } else { Penalty::NONE };
    let rate = 16 * params::shortfall_reduction() + params::shortfall_share() * depth.0.max(0);
    Depth((256 * params::penalty_reduction() * penalty.0 + shortfall * rate) / 16384)
}

/// Smoothing: a node and its best child estimate the same value, so a blend errs less than either.
#[inline]
fn smooth(child: &mut Node, node: &Node) {
    if !child.is_terminal && child.guess == child.eval {
        child.guess =
            child.guess + (-node.eval).margin_over(child.guess) * params::smoothing() / 16;
    }
}
