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
/// A move's merit goes one part in two to this power towards each new lesson.
pub(super) const HISTORY_INERTIA: u32 = 4;

/// The weight, in 16ths, of a node's own score in that of its first child.
pub(super) const SMOOTHING: i32 = 6;

/// What a capture costs in place of a whole ply. There can't be many of them in a line.
pub(super) const CAPTURE_COST: Depth = Depth(0);
/// What a forced move costs, and the least for any other.
pub(super) const LEAST_COST: Depth = Depth(1);
/// The first move costs a quarter less for each so many points by which it changes the score.
pub(super) const SURPRISE: i32 = 30;

/// Taken from every move after the first.
pub(super) const LATE_REDUCTION: i32 = 2;
/// Taken, in 256ths, for each point by which a move looks worse than alpha...
pub(super) const SHORTFALL_REDUCTION: i32 = 14;
/// ...and, in 16384ths of the depth, on top of that.
pub(super) const SHORTFALL_SHARE: i32 = 20;
/// A shortfall beyond this reduces no further, so that depth reaches every move in the end.
pub(super) const MAX_SHORTFALL: i32 = 560;
/// A move that beats alpha after no more reduction than this is believed.
pub(super) const TRUSTED_REDUCTION: Depth = Depth(5);
