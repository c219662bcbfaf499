//! The search's tuned constants. Depths are in quarters of a ply; a score of 128 doubles the odds.

use super::units::Depth;

/// The first window of an iteration reaches this far on each side of the last score.
pub(super) const ASPIRATION: i32 = 130;
/// A window that has had to double beyond this is opened fully.
pub(super) const MAX_ASPIRATION: i32 = 1000;

/// An entry that is this much too shallow still ends a search.
pub(super) const TABLE_SLACK: Depth = Depth(2);

/// A move that looks this much better than beta is tried before the others are even looked at.
pub(super) const EAGER_MARGIN: i32 = 80;
pub(super) const LEAF_EAGER: i32 = 0;
pub(super) const ORDER_DOUBT: i32 = 14;
pub(super) const EAGER_DOUBT: i32 = 16;
pub(super) const TOLERANCE: i32 = 115;
pub(super) const DEPTH_TOLERANCE: i32 = 13;
pub(super) const SLACK_TOLERANCE: i32 = 30;
pub(super) const OBVIOUS: i32 = 6;
pub(super) const SHORTFALL_DOUBT: i32 = 1;
pub(super) const SHORTFALL_SHIFT: i32 = -15;
pub(super) const DOUBT_REDUCTION: i32 = 1;

/// The weight, in 16ths, of a node's own score in that of its first child.
pub(super) const SMOOTHING: i32 = 6;

/// What a capture costs in place of a whole ply. There can't be many of them in a line.
pub(super) const CAPTURE_COST: Depth = Depth(0);
/// What a forced move costs, and the least for any other.
pub(super) const LEAST_COST: Depth = Depth(1);
/// The first move costs a quarter less for each so many points by which it changes the score.
pub(super) const SURPRISE: i32 = 26;

/// Taken from every move after the first.
pub(super) const LATE_REDUCTION: i32 = 0;
/// Taken, in 256ths, for each point by which a move looks worse than alpha...
pub(super) const SHORTFALL_REDUCTION: i32 = 13;
/// ...and, in 16384ths of the depth, on top of that.
pub(super) const SHORTFALL_SHARE: i32 = 20;
/// A shortfall beyond this reduces no further, so that depth reaches every move in the end.
pub(super) const MAX_SHORTFALL: i32 = 560;
/// A move that beats alpha after no more reduction than this is believed.
pub(super) const TRUSTED_REDUCTION: Depth = Depth(5);

/// From this depth on, threads take different moves of a node.
pub(super) const SHARED_DEPTH: Depth = Depth(10);

/// The percentage of a move's time after which no iteration starts, if the last changed the move.
pub(super) const PATIENCE: i32 = 100;
pub(super) const PATIENCE_LOST: i32 = 0;
pub(super) const PATIENCE_DECIDED: i32 = 0;
pub(super) const LEAST_PATIENCE: i32 = 40;
pub(super) const LEAST_MOVES_LEFT: i32 = 12;
pub(super) const MOVES_PER_SEED: i32 = 8;
pub(super) const PV_TOLERANCE: i32 = 31;
pub(super) const ROOT_DOUBT: i32 = 0;
pub(super) const CAPTURE_LATE: i32 = 0;
