//! Where the search spends its depth: more where the network is unsure, less on what looks bad.

use super::{params, score::Score, units::Depth, visit::Node};

/// The depth that the move from `node` to `child` uses up, after `tried` others.
#[inline]
pub(super) fn move_cost(node: &Node, child: &Node, tried: usize) -> Depth {
    if child.board.captured_since(node.board) > 0 {
        params::CAPTURE_COST
    } else if tried > 0 {
        Depth::PLY
    } else if node.board.moves().len() == 1 {
        params::LEAST_COST
    } else {
        // The best move should leave the score as it was, so one of the two is misjudged.
        let surprise = (-child.eval).margin_over(node.eval).abs() / params::SURPRISE;
        (Depth::PLY - Depth(surprise)).max(params::LEAST_COST)
    }
}

/// How much less deeply to search a move that looks to be worth `guess`.
#[inline]
pub(super) fn reduction(alpha: Score, guess: Score, depth: Depth, tried: usize) -> Depth {
    let shortfall = alpha.margin_over(guess).clamp(0, params::MAX_SHORTFALL);
    let late = if tried > 0 { params::LATE_REDUCTION } else { 0 };
    let rate = 64 * params::SHORTFALL_REDUCTION + params::SHORTFALL_SHARE * depth.0.max(0);
    Depth(late + shortfall * rate / 16384)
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
