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

/// Extensions count in so many parts of a quarter of a ply.
const PARTS: i32 = 64;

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
            let below = depth - move_cost::<PV>(node, candidate, open.alpha, tried);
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
    let Outlook { correction, vagueness, .. } = Outlook::of(node);
    let sixteenths = params::pruning_base()
        + params::pruning_depth() * depth.0
        + (params::pruning_slack() * slack + params::pruning_correction() * correction) / 64
        + params::pruning_vagueness() * vagueness / 8;
    Penalty(sixteenths.max(0) / 16)
}

/// What makes a board worth more search, or cheaper to search. Each trait counts from that of a usual
/// board, whose score has had no correction.
struct Outlook {
    /// How few moves it has.
    narrowness: i32,
    /// How few of those the policy finds likely.
    plainness: i32,
    /// How unsure the network is of the final lead.
    vagueness: i32,
    /// How far a seed would move the score.
    sharpness: i32,
    /// How few seeds it has.
    emptiness: i32,
    /// By how much earlier searches have found the network's score wrong, up to a limit.
    correction: i32,
    /// How far the score is from even, until the game is one-sided.
    advantage: i32,
}

impl Outlook {
    const USUAL_MOVES: i32 = 4;
    const USUAL_LIKELY_MOVES: i32 = 2;
    const USUAL_SEEDS: i32 = 32;
    const USUAL_ADVANTAGE: i32 = 128;

    #[inline(always)]
    fn of(node: &Node) -> Self {
        let Advice { policy, sharpness, certainty } = node.advice;
        Self {
            narrowness: Self::USUAL_MOVES - node.board.moves().len() as i32,
            plainness: Self::USUAL_LIKELY_MOVES - policy.likely_moves(),
            vagueness: i32::from(Advice::USUAL_CERTAINTY) - i32::from(certainty),
            sharpness: i32::from(sharpness) - i32::from(Advice::USUAL_SHARPNESS),
            emptiness: Self::USUAL_SEEDS - i32::from(node.board.seeds()),
            correction: node.guess.margin_over(node.eval).abs().min(params::max_correction()),
            advantage: node.guess.margin_over(Score::DRAW).abs().min(params::max_advantage())
                - Self::USUAL_ADVANTAGE,
        }
    }
}

/// Extensions: the depth that a move uses, when it is tried after `tried` others. Only a capture may use
/// none, which takes the place of a quiescence search.
#[inline(always)]
fn move_cost<const PV: bool>(
    node: &Node,
    candidate: &Candidate,
    alpha: Score,
    tried: usize,
) -> Depth {
    let child = &candidate.child;
    let is_capture = i32::from(child.board.captured_since(node.board) > 0);
    let closeness = (params::close_margin() - (-child.guess).margin_over(alpha).abs()).max(0);
    let by_order =
        if tried == 0 { first_extension(node, candidate) } else { late_extension(child, tried) };
    let parts = by_order + closeness + params::capture_extension() * is_capture
        - params::pv_discount() * i32::from(PV);
    // Bits of the key that the table doesn't use decide the rounding, so a fraction counts on average.
    let rounding = ((child.key.0 >> 20) as i32).rem_euclid(PARTS);
    (Depth::PLY - Depth((parts + rounding).div_euclid(PARTS))).max(Depth(1 - is_capture))
}

/// For the move that is tried first, in [`PARTS`].
#[inline(always)]
fn first_extension(node: &Node, Candidate { pit, child, .. }: &Candidate) -> i32 {
    // The best move should leave the score as it was. If not, the network misjudges one of the boards.
    let change = (-child.eval).margin_over(node.eval).abs() * usual_swing()
        / swing(node.advice).max(swing(child.advice));
    let outlook = Outlook::of(child);
    params::first_extension()
        + (params::surprise() * change / 4).min(PARTS * Depth::PLY.0)
        + params::obvious() * node.advice.policy.least_but(*pit).0
        + params::first_narrowness() * outlook.narrowness
        + params::first_plainness() * outlook.plainness
        + (params::first_vagueness() * outlook.vagueness
            + params::first_emptiness() * outlook.emptiness)
            / 8
        + params::first_correction() * outlook.correction / 64
}

/// For a move to `child` that is tried after `tried` others, in [`PARTS`].
#[inline(always)]
fn late_extension(child: &Node, tried: usize) -> i32 {
    let outlook = Outlook::of(child);
    let eighths = params::late_vagueness() * outlook.vagueness
        + params::late_sharpness() * outlook.sharpness
        + params::late_emptiness() * outlook.emptiness;
    params::late_extension() - params::late_discount() * (tried as i32 - 1)
        + params::late_narrowness() * outlook.narrowness
        + params::late_plainness() * outlook.plainness
        + eighths / 8
        + params::late_correction() * outlook.correction / 64
        - params::late_advantage() * outlook.advantage / 128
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
    let per_penalty = 256 * params::penalty_reduction()
        + 4 * params::penalty_share() * depth.0.clamp(0, Depth::from_plies(12).0);
    let per_point = 16 * params::shortfall_reduction() + params::shortfall_share() * depth.0.max(0);
    Depth((per_penalty * penalty.0 + per_point * shortfall) / 16384)
}

/// Smoothing: a node and its best child estimate the same value, so a blend errs less than either.
#[inline]
fn smooth(child: &mut Node, node: &Node) {
    if !child.is_terminal && child.guess == child.eval {
        let correction =
            node.guess.margin_over(node.eval).clamp(-params::max_carry(), params::max_carry());
        let expected = -(node.eval + correction * params::smoothing_carry() / 16);
        child.guess = child.guess + expected.margin_over(child.guess) * params::smoothing() / 16;
    }
}
