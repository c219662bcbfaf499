//! What sowing adds to each row, for every pit and number of seeds, worked out at compile time.

use super::{Pit, ROW_PITS};

#[derive(Clone, Copy)]
pub(super) struct Sowing {
    /// Wraps, since it also takes the seeds out of their pit.
    pub own: u64,
    pub other: u64,
    /// The bit offset in the other row of the last seed's pit, or [`ENDS_AT_HOME`].
    pub last: u32,
}

/// The flag byte, which never reads as two or three, so the capture test needs no second branch.
const ENDS_AT_HOME: u32 = 56;

/// Padded to powers of two, so that masks stand in for bounds checks.
static SOWINGS: [[Sowing; 64]; 8] = {
    let mut table = [[Sowing::work_out(0, 0); 64]; 8];
    let mut entry = 0;
    while entry < ROW_PITS * 64 {
        table[entry / 64][entry % 64] = Sowing::work_out(entry / 64, entry as u64 % 64);
        entry += 1;
    }
    table
};

impl Sowing {
    #[inline]
    pub fn of(pit: Pit, seeds: u8) -> &'static Self {
        &SOWINGS[pit.index() % 8][usize::from(seeds) % 64]
    }

    const fn work_out(origin: usize, seeds: u64) -> Self {
        let lifted = (seeds << (8 * origin)).wrapping_neg();
        let mut sowing = Self { own: lifted, other: 0, last: ENDS_AT_HOME };
        let (mut pit, mut in_hand) = (origin, seeds);
        while in_hand > 0 {
            pit = (pit + 1) % (2 * ROW_PITS);
            if pit == origin {
                continue;
            }
            if pit < ROW_PITS {
                sowing.own = sowing.own.wrapping_add(1 << (8 * pit));
                sowing.last = ENDS_AT_HOME;
            } else {
                sowing.last = 8 * (pit - ROW_PITS) as u32;
                sowing.other += 1 << sowing.last;
            }
            in_hand -= 1;
        }
        sowing
    }
}
