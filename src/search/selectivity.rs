//! Where the search spends its depth: more where the network is unsure, less on what looks bad.

use super::{ordering::Candidate, params, score::Score, units::Depth, visit::Node};
use crate::eval::Penalty;

/// What is taken from a node where no move has proved good yet: it is new, or it failed low.
#[inline]
pub(super) fn internal_reduction(depth: Depth) -> Depth {
    if depth >= params::iir_depth() { params::iir_reduction() } else { Depth::ZERO }
}

/// The score that a move must promise to be tried before its siblings are looked at.
#[inline]
pub(super) fn enough(beta: Score, depth: Depth) -> Score {
    beta + if depth > Depth::PLY { params::eager_margin() } else { params::leaf_eager_margin() }
}

/// The greatest policy penalty with which a move of `node` is still searched. `best` is the score of
/// the moves tried so far.
#[inline]
pub(super) fn pruning_threshold(
    node: &Node,
    alpha: Score,
    best: Option<Score>,
    depth: Depth,
) -> Penalty {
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

/// The depth that the move from `node` uses up, after `tried` others. Less than a ply is an extension.
#[inline]
pub(super) fn move_cost(node: &Node, candidate: &Candidate, tried: usize) -> Depth {
    let Candidate { pit, child, .. } = candidate;
    if child.board.captured_since(node.board) > 0 {
        return params::capture_cost();
    }
    if tried > 0 {
        return Depth::PLY;
    }
    let rivals = node.board.moves().filter(|other| other != pit);
    let Some(nearest) = rivals.map(|rival| node.policy.of(rival)).min() else {
        return params::least_cost();
    };
    // The best move should leave the score as it was, so one of the two is misjudged.
    let surprise = (-child.eval).margin_over(node.eval).abs() / params::surprise();
    (Depth::PLY - Depth(surprise + nearest.0 / params::obvious())).max(params::least_cost())
}

/// The late move reduction: by the policy penalty, and by how far below alpha the move looks.
#[inline]
pub(super) fn reduction(alpha: Score, candidate: &Candidate, depth: Depth, tried: usize) -> Depth {
    let shortfall = (alpha.margin_over(-candidate.child.guess) - params::shortfall_grace())
        .clamp(0, params::max_shortfall());
    let penalty = if tried > 0 { candidate.penalty } else { Penalty::NONE };
    let rate = 16 * params::shortfall_reduction() + params::shortfall_share() * depth.0.max(0);
    Depth((256 * params::penalty_reduction() * penalty.0 + shortfall * rate) / 16384)
}

/// A node and its best child are two looks at one value, and their mean errs less than either.
#[inline]
pub(super) fn smooth(child: &mut Node, node: &Node) {
    if !child.is_final && child.guess == child.eval {
        child.guess =
            child.guess + (-node.eval).margin_over(child.guess) * params::smoothing() / 16;
    }
}
