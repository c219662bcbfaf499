//! The search's tuned constants. Depths are in quarters of a ply; a score of 128 doubles the odds.

use super::{tunable::tunables, units::Depth};

tunables! {
    /// The first window of an iteration reaches this far on each side of the last score.
    aspiration: i32 = 76, 1..=2000;
    /// A window that has had to double beyond this is opened fully.
    max_aspiration: i32 = 1000, 0..=2000;

    /// An entry that is this much too shallow still ends a search.
    tt_slack: Depth = 2, 0..=16;

    /// Internal iterative reduction: from this depth on, a node with no move in the table...
    iir_depth: Depth = 10, 8..=1000;
    /// ...is searched this much less deeply.
    iir_reduction: Depth = 2, 0..=7;

    /// The points of score that a unit of penalty counts for in the order of moves.
    order_penalty: i32 = 5, 0..=100;
    /// A move that looks this much better than beta is tried before the others are even looked at.
    eager_margin: i32 = 84, -500..=5000;
    /// The same in the last ply, where trying a move costs nothing more.
    leaf_eager_margin: i32 = 45, -500..=5000;
    /// Either margin shrinks by this for each unit of policy penalty of the next move in line.
    eager_penalty: i32 = 37, 0..=200;

    /// The pruning threshold: the policy penalty, in 16ths, with which a move is still searched...
    pruning_base: i32 = 120, 0..=2000;
    /// ...and more for each quarter of a ply left...
    pruning_depth: i32 = 22, 0..=200;
    /// ...and for each 64 points by which the node looks better than alpha.
    pruning_slack: i32 = 25, 0..=200;

    /// The weight, in 16ths, of a node's own score in that of its first child.
    smoothing: i32 = 6, 0..=16;

    /// What a capture costs in place of a whole ply. There can't be many of them in a line.
    capture_cost: Depth = 0, 0..=4;
    /// What a forced move costs, and the least for any other.
    least_cost: Depth = 1, 1..=4;
    /// The first move costs a quarter less for each so many points by which it changes the score...
    surprise: i32 = 7, 1..=5000;
    /// ...and for each so many units of policy penalty of its nearest rival.
    obvious: i32 = 6, 1..=32;

    /// Taken from a later move, in 64ths, for each unit of penalty.
    penalty_reduction: i32 = 17, 0..=256;
    /// A move may look this much worse than alpha before it has a shortfall.
    shortfall_grace: i32 = 96, -500..=2000;
    /// Taken, in 1024ths, for each point of shortfall...
    shortfall_reduction: i32 = 19, 0..=256;
    /// ...and, in 16384ths of the depth, on top of that.
    shortfall_share: i32 = 11, 0..=200;
    /// A shortfall beyond this reduces no further, so that depth reaches every move in the end.
    max_shortfall: i32 = 850, 0..=2000;

    /// From this depth on, threads take different moves of a node.
    abdada_depth: Depth = 8, 0..=1000;

    /// A clock is shared among the moves that need time: in 16ths, so many for each seed above the
    /// tables...
    clock_seed_moves: i32 = 8, 0..=64;
    /// ...and these. Without an increment it must last through the endgame too, so they count double.
    clock_moves: i32 = 12, 1..=100;
    /// The percentage of a move's usual time that it gets when an iteration has just changed it...
    time_scale: i32 = 170, 10..=500;
    /// ...less this for each iteration since, up to a limit...
    stability_discount: i32 = 12, 0..=100;
    max_stability: i32 = 8, 0..=32;
    /// ...and less up to this as the score nears that of a settled game...
    settled_discount: i32 = 70, 0..=200;
    settled_score: i32 = 1024, 1..=2000;
    /// ...but never less than this.
    min_time_scale: i32 = 40, 1..=200;
}

/// From this score on, about 16 to 1, the side that is behind gambles, and its line misstates the lead.
pub(super) const ONE_SIDED_SCORE: i32 = 512;
/// The nodes of the search for the lead, in 16ths of those of the search for the result: in play...
pub(super) const PLAY_LEAD_SHARE: u64 = 1;
/// ...and in analysis.
pub(super) const ANALYSIS_LEAD_SHARE: u64 = 6;
/// A game that is won by force may take only a few nodes to solve, and its lead gets at least these.
pub(super) const SOLVED_LEAD_NODES: u64 = 1000;
