//! Where the search spends its depth: more where the network is unsure, less on what looks bad.

use super::{ordering::Candidate, params, score::Score, units::Depth, visit::Node};
use crate::eval::Doubt;

/// The most doubt that a move of `node` may bear and still be looked at, when the `tried` others
/// have given `best`.
#[inline]
pub(super) fn tolerance(
    node: &Node,
    alpha: Score,
    best: Score,
    depth: Depth,
    tried: usize,
) -> Doubt {
    if alpha.is_decisive() || tried > 0 && best.is_loss() {
        return Doubt::MAX;
    }
    let slack = node.guess.margin_over(alpha).clamp(-params::MAX_SHORTFALL, params::MAX_SHORTFALL);
    let sixteenths = params::TOLERANCE
        + params::DEPTH_TOLERANCE * depth.0
        + params::SLACK_TOLERANCE * slack / 64;
    Doubt(sixteenths.max(0) / 16)
}

/// The depth that the move from `node` uses up, after `tried` others.
#[inline]
pub(super) fn move_cost(
    node: &Node,
    Candidate { pit, child, .. }: &Candidate,
    tried: usize,
) -> Depth {
    if child.board.captured_since(node.board) > 0 {
        Depth(params::CAPTURE_COST.0 + if tried > 0 { params::CAPTURE_LATE } else { 0 })
    } else if tried > 0 {
        Depth::PLY
    } else if node.board.moves().len() == 1 {
        params::LEAST_COST
    } else {
        // The best move should leave the score as it was, so one of the two is misjudged.
        let surprise = (-child.eval).margin_over(node.eval).abs() / params::SURPRISE;
        let rival = node
            .board
            .moves()
            .filter(|other| other != pit)
            .map(|other| node.doubts.of(other).0)
            .min()
            .unwrap_or(0);
        (Depth::PLY - Depth(surprise + rival * params::OBVIOUS / 64)).max(params::LEAST_COST)
    }
}

/// How much less deeply to search a move, by how it looks.
#[inline]
pub(super) fn reduction(alpha: Score, candidate: &Candidate, depth: Depth, tried: usize) -> Depth {
    let shortfall = (alpha.margin_over(-candidate.child.guess)
        + candidate.doubt.0 * params::SHORTFALL_DOUBT
        + params::SHORTFALL_SHIFT)
        .clamp(0, params::MAX_SHORTFALL);
    let late = if tried > 0 {
        16 * params::LATE_REDUCTION + candidate.doubt.0 * params::DOUBT_REDUCTION
    } else {
        0
    };
    let rate = 64 * params::SHORTFALL_REDUCTION + params::SHORTFALL_SHARE * depth.0.max(0);
    Depth((1024 * late + shortfall * rate) / 16384)
}

/// Whether a move that beat alpha at `reduced` must do so again at the full `depth`.
#[inline]
pub(super) fn needs_confirming(reduced: Depth, depth: Depth) -> bool {
    let trusted = if reduced > Depth::ZERO { params::TRUSTED_REDUCTION } else { Depth::ZERO };
    reduced < depth - trusted
}

/// A node and its best child are two looks at one value, and their mean errs less than either.
#[inline]
pub(super) fn smooth(child: &mut Node, node: &Node) {
    if !child.is_final && child.guess == child.eval {
        child.guess = child.guess + (-node.eval).margin_over(child.guess) * params::SMOOTHING / 16;
    }
}
