//! The search's tuned constants. Depths are in quarters of a ply, and a score of about 128 doubles the odds.
//!
//! With the feature `tune`, each one in `tunables!` is an engine option. See docs/tuning.md.

#[cfg(feature = "tune")]
use std::{
    ops::RangeInclusive,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
};

use super::score::Depth;

/// Makes a function of each `name: Type = value, range;`. A plain build folds it into its callers.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:literal, $range:expr;)*) => {
        #[cfg(feature = "tune")]
        pub(crate) static TUNABLES: [Tunable; [$($value),*].len()] = [$(
            Tunable {
                name: stringify!($name),
                default: $value,
                range: $range,
                value: AtomicI32::new($value),
            }
        ),*];

        #[cfg(feature = "tune")]
        #[expect(non_camel_case_types, reason = "they have the functions' names")]
        enum Place { $($name),* }

        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> $kind {
                #[cfg(feature = "tune")]
                return TUNABLES[Place::$name as usize].get().into();
                #[cfg(not(feature = "tune"))]
                <$kind>::from($value)
            }
        )*
    };
}

tunables! {
    /// The first window of an iteration reaches this far on each side of the last score.
    aspiration: i32 = 42, 1..=2000;
    /// A window that has had to double beyond this is opened fully.
    max_aspiration: i32 = 1000, 0..=2000;
    /// Each fail-high at the root takes this off the depth for the rest of the iteration, down to half.
    fail_high_reduction: Depth = 11, 0..=40;

    /// Internal iterative reduction applies from this depth on.
    iir_depth: Depth = 11, 8..=1000;
    /// How much less deeply it searches a node that has no move in the table.
    iir_reduction: Depth = 3, 0..=7;

    /// In move ordering, a unit of policy penalty counts as so many points of score.
    order_penalty: i32 = 1, 0..=100;
    /// A move that looks this much better than beta is tried before its siblings are evaluated.
    eager_margin: i32 = 124, -500..=5000;
    /// The same in the last ply, where trying a move costs nothing more.
    leaf_eager_margin: i32 = 41, -500..=5000;
    /// Both margins shrink by this for each unit of policy penalty of the next sibling.
    eager_penalty: i32 = 29, 0..=200;

    /// Forward pruning skips moves whose policy penalty is over a threshold. Its base, in 16ths.
    pruning_base: i32 = 104, 0..=2000;
    /// Added to that threshold for each quarter of a ply left.
    pruning_depth: i32 = 23, 0..=200;
    /// Added to that threshold for each 64 points by which the node looks better than alpha.
    pruning_slack: i32 = 33, 0..=200;
    /// Added to that threshold for each 64 points of the node's correction.
    pruning_correction: i32 = 71, 0..=200;
    /// Added to that threshold for each 8 units of the node's vagueness.
    pruning_vagueness: i32 = 12, 0..=200;

    /// The weight, in 16ths, of a node's own score in that of its first child.
    smoothing: i32 = 5, 0..=16;
    /// The share, in 16ths, of the node's correction that goes into that score.
    smoothing_carry: i32 = 8, 0..=16;
    /// The largest correction that counts for that.
    max_carry: i32 = 300, 0..=2000;

    // Extensions are in 64ths of a quarter. `first_` is for the move that is tried first, and `late_`
    // for the others. `Outlook` in node.rs says what each trait means.
    /// For a capture.
    capture_extension: i32 = 292, 0..=1000;
    /// Taken off on the principal variation.
    pv_discount: i32 = 57, -500..=500;
    /// Each point by which a move looks nearer to alpha than this adds one.
    close_margin: i32 = 76, 0..=500;
    /// The largest correction that counts.
    max_correction: i32 = 138, 0..=2000;
    /// The largest advantage that counts.
    max_advantage: i32 = 512, 0..=2000;

    /// For a move to a usual board.
    first_extension: i32 = -40, -500..=500;
    /// For each 4 points that the move changes the score, up to a ply in all.
    surprise: i32 = 70, 0..=500;
    /// For each unit of penalty of the next likeliest move.
    obvious: i32 = 13, 0..=100;
    /// For each move of narrowness.
    first_narrowness: i32 = 103, 0..=500;
    /// For each move of plainness.
    first_plainness: i32 = 104, 0..=500;
    /// For each 8 units of vagueness.
    first_vagueness: i32 = 26, 0..=200;
    /// For each 8 seeds of emptiness.
    first_emptiness: i32 = 9, -200..=200;
    /// For each 64 points of correction.
    first_correction: i32 = 85, 0..=500;

    /// For the second move, if it leads to a usual board.
    late_extension: i32 = -2, -500..=500;
    /// Taken off for each further move.
    late_discount: i32 = 62, 0..=500;
    /// For each move of narrowness.
    late_narrowness: i32 = 102, 0..=500;
    /// For each move of plainness.
    late_plainness: i32 = 35, 0..=500;
    /// For each 8 units of vagueness.
    late_vagueness: i32 = 25, 0..=200;
    /// For each 8 seeds of emptiness.
    late_emptiness: i32 = 14, -200..=200;
    /// For each 8 units of sharpness.
    late_sharpness: i32 = 33, 0..=200;
    /// For each 64 points of correction.
    late_correction: i32 = 133, 0..=500;
    /// Taken off for each 128 points of the board's advantage to either side.
    late_advantage: i32 = 70, 0..=500;

    /// Margins grow with a board's sharpness plus this.
    least_swing: i32 = 29, 1..=2000;

    /// The late move reduction, in 64ths, for each unit of policy penalty.
    penalty_reduction: i32 = 17, 0..=256;
    /// A further reduction for each unit of policy penalty, in 4096ths of the depth, up to 12 plies.
    penalty_share: i32 = 31, 0..=200;
    /// A move's *shortfall* is how far it looks below alpha, less this.
    shortfall_grace: i32 = 119, -500..=2000;
    /// The late move reduction, in 1024ths, for each point of shortfall.
    shortfall_reduction: i32 = 17, 0..=256;
    /// A further reduction for each point of shortfall, in 16384ths of the depth.
    shortfall_share: i32 = 10, 0..=200;
    /// The cap on the shortfall, so that a deep enough search reaches every move.
    max_shortfall: i32 = 1099, 0..=2000;

    /// From this depth on, threads take different moves of a node.
    abdada_depth: Depth = 8, 0..=1000;

    /// A clock is divided among the moves to come: so many 16ths for each seed above the tables.
    clock_seed_moves: i32 = 8, 0..=64;
    /// The moves that are expected on top of those. Without an increment they count double.
    clock_moves: i32 = 12, 1..=100;
    /// The percentage of its usual time that a move gets when the best move has just changed.
    time_scale: i32 = 170, 10..=500;
    /// Taken off that percentage for each iteration since the change.
    stability_discount: i32 = 12, 0..=100;
    /// The most iterations that count.
    max_stability: i32 = 8, 0..=32;
    /// The most that is taken off that percentage as the score moves away from a draw.
    settled_discount: i32 = 70, 0..=200;
    /// The score at which all of that is taken off.
    settled_score: i32 = 1024, 1..=2000;
    /// The least percentage.
    min_time_scale: i32 = 40, 1..=200;
}

// The search for the lead gets so many 16ths of the nodes of the search for the result.
pub(super) const PLAY_LEAD_SHARE: u64 = 1;
pub(super) const ANALYSIS_LEAD_SHARE: u64 = 6;
/// The least that the search for the lead gets once the result is solved, which may take very few nodes.
pub(super) const SOLVED_LEAD_NODES: u64 = 1000;

/// A constant that is an option. It has one value for all the engines of a process.
#[cfg(feature = "tune")]
pub(crate) struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: RangeInclusive<i32>,
    value: AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }

    fn get(&self) -> i32 {
        self.value.load(Relaxed)
    }
}
