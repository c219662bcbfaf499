//! The network's policy: how likely each move is to be the best, before any is played.

use super::chance::LogOdds;
use crate::game::{Pit, ROW_PITS};

const BITS: usize = 5;
/// Steps of log-odds in one of penalty.
const STEP: i32 = 16;

/// How much less likely a move is to be the best than the likeliest, in quarters of a log-odds. So
/// the likeliest has none, and a move with 4 is *e* times less likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Penalty(pub i32);

impl Penalty {
    pub const NONE: Self = Self(0);
    pub const MAX: Self = Self((1 << BITS) - 1);
}

/// A penalty for each of the mover's pits. Any bits are valid, and the default favours no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Policy(pub u32);

impl Policy {
    #[inline]
    pub(super) fn new(logits: [LogOdds; ROW_PITS]) -> Self {
        let best = logits.into_iter().fold(logits[0], LogOdds::max);
        let penalty = |logit: &LogOdds| ((best.0 - logit.0 + STEP / 2) / STEP).min(Penalty::MAX.0);
        Self(logits.iter().rfold(0, |bits, logit| bits << BITS | penalty(logit).cast_unsigned()))
    }

    #[inline]
    pub const fn of(self, pit: Pit) -> Penalty {
        Penalty((self.0 >> (BITS * pit.index())).cast_signed() & Penalty::MAX.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn penalties_count_from_the_likeliest_move() {
        let policy = Policy::new([-20, 44, 30, -9999, 44, -84].map(LogOdds));
        let found: Vec<i32> = (0..).map_while(Pit::new).map(|pit| policy.of(pit).0).collect();
        assert_eq!(found, [4, 0, 1, 31, 0, 8]);
    }
}
