//! The search's tuned constants. Depths are in quarters of a ply; a score of 128 doubles the odds.

/// A move that looks this much better than beta is tried before the others are even looked at.
pub(super) const EAGER_MARGIN: i32 = 200;

/// Taken from every move after the first.
pub(super) const LATE_REDUCTION: i32 = 2;
/// Taken, in 256ths, for each point by which a move looks worse than alpha...
pub(super) const SHORTFALL_REDUCTION: i32 = 8;
/// ...and, in 16384ths of the depth, on top of that.
pub(super) const SHORTFALL_SHARE: i32 = 10;
/// A shortfall beyond this reduces no further, so that depth reaches every move in the end.
pub(super) const MAX_SHORTFALL: i32 = 1000;
/// What a forced move costs in place of a whole ply.
pub(super) const FORCED_MOVE_COST: i32 = 2;
