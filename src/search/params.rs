//! The search's tuned constants. Depths are in quarters of a ply; a score of 128 doubles the odds.

use super::units::Depth;

/// The first window of an iteration reaches this far on each side of the last score.
pub(super) const ASPIRATION: i32 = 100;
/// A window that has had to double beyond this is opened fully.
pub(super) const MAX_ASPIRATION: i32 = 1000;

/// An entry that is this much too shallow still ends a search.
pub(super) const TT_SLACK: Depth = Depth(2);

/// The points of score that a unit of penalty counts for in the order of moves.
pub(super) const ORDER_PENALTY: i32 = 7;
/// A move that looks this much better than beta is tried before the others are even looked at.
pub(super) const EAGER_MARGIN: i32 = 88;
/// The same in the last ply, where trying a move costs nothing more.
pub(super) const LEAF_EAGER_MARGIN: i32 = -20;
/// Either margin shrinks by this for each unit of policy penalty of the next move in line.
pub(super) const EAGER_PENALTY: i32 = 22;

/// The pruning threshold: the policy penalty, in 16ths, with which a move is still searched...
pub(super) const PRUNING_BASE: i32 = 95;
/// ...and more for each quarter of a ply left...
pub(super) const PRUNING_DEPTH: i32 = 21;
/// ...and for each 64 points by which the node looks better than alpha.
pub(super) const PRUNING_SLACK: i32 = 14;

/// The weight, in 16ths, of a node's own score in that of its first child.
pub(super) const SMOOTHING: i32 = 7;

/// What a capture costs in place of a whole ply. There can't be many of them in a line.
pub(super) const CAPTURE_COST: Depth = Depth(0);
/// What a forced move costs, and the least for any other.
pub(super) const LEAST_COST: Depth = Depth(1);
/// The first move costs a quarter less for each so many points by which it changes the score...
pub(super) const SURPRISE: i32 = 13;
/// ...and for each so many units of policy penalty of its nearest rival.
pub(super) const OBVIOUS: i32 = 8;

/// Taken from a later move, in 16ths, for each unit of penalty.
pub(super) const PENALTY_REDUCTION: i32 = 4;
/// A move may look this much worse than alpha before it has a shortfall.
pub(super) const SHORTFALL_GRACE: i32 = 112;
/// Taken, in 256ths, for each point of shortfall...
pub(super) const SHORTFALL_REDUCTION: i32 = 4;
/// ...and, in 16384ths of the depth, on top of that.
pub(super) const SHORTFALL_SHARE: i32 = 12;
/// A shortfall beyond this reduces no further, so that depth reaches every move in the end.
pub(super) const MAX_SHORTFALL: i32 = 850;
/// A move that beats alpha after no more reduction than this is believed.
pub(super) const TRUSTED_REDUCTION: Depth = Depth(6);

/// From this depth on, threads take different moves of a node.
pub(super) const ABDADA_DEPTH: Depth = Depth(10);

/// The percentage of a move's usual time that it gets when an iteration has just changed it...
pub(super) const TIME_SCALE: i32 = 170;
/// ...less this for each iteration since, up to a limit...
pub(super) const STABILITY_DISCOUNT: i32 = 12;
pub(super) const MAX_STABILITY: i32 = 8;
/// ...and less up to this as the score nears that of a settled game...
pub(super) const SETTLED_DISCOUNT: i32 = 70;
pub(super) const SETTLED_SCORE: i32 = 1024;
/// ...but never less than this.
pub(super) const MIN_TIME_SCALE: i32 = 40;

/// From this score on, about 16 to 1, the side that is behind gambles, and its line misstates the lead.
pub(super) const ONE_SIDED_SCORE: i32 = 512;
/// The nodes of the search for the lead, in 16ths of those of the search for the result: in play...
pub(super) const PLAY_LEAD_SHARE: u64 = 1;
/// ...and in analysis.
pub(super) const ANALYSIS_LEAD_SHARE: u64 = 6;
/// A game that is won by force may take only a few nodes to solve, and its lead gets at least these.
pub(super) const SOLVED_LEAD_NODES: u64 = 1000;
