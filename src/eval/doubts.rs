//! How unlikely the network finds each move to be the best, before any is played.

use super::chance::LogOdds;
use crate::game::{Pit, ROW_PITS};

const BITS: usize = 5;
/// Steps of log-odds in one of doubt.
const STEP: i32 = 16;

/// The log-odds of the likeliest move against this one, in quarters: at 4 it is *e* times less
/// likely to be the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Doubt(pub i32);

impl Doubt {
    pub const NONE: Self = Self(0);
    pub const MAX: Self = Self((1 << BITS) - 1);
}

/// A doubt for each of the mover's pits. Any bits are valid, and the default favours no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Doubts(pub u32);

impl Doubts {
    #[inline]
    pub(super) fn new(merits: [LogOdds; ROW_PITS]) -> Self {
        let best = merits.into_iter().fold(merits[0], LogOdds::max);
        let doubt = |merit: &LogOdds| ((best.0 - merit.0 + STEP / 2) / STEP).min(Doubt::MAX.0);
        Self(merits.iter().rfold(0, |bits, merit| bits << BITS | doubt(merit).cast_unsigned()))
    }

    #[inline]
    pub const fn of(self, pit: Pit) -> Doubt {
        Doubt((self.0 >> (BITS * pit.index())).cast_signed() & Doubt::MAX.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubts_count_from_the_likeliest_move() {
        let doubts = Doubts::new([-20, 44, 30, -9999, 44, -84].map(LogOdds));
        let found: Vec<i32> = (0..).map_while(Pit::new).map(|pit| doubts.of(pit).0).collect();
        assert_eq!(found, [4, 0, 1, 31, 0, 8]);
    }
}
