//! What the network is told about a board. The stores are left out: how the remaining seeds will be
//! shared doesn't depend on them.

use super::plan::Plan;
use crate::game::{ALL_SEEDS, Board, ROW_PITS};

const PITS: usize = 2 * ROW_PITS;
/// Larger heaps count as this one.
const MAX_HEAP: usize = 27;
/// Whether the last seed would fall on none, one, two or more: on one or two it may capture.
const LANDINGS: usize = 4;
/// The common heaps, those below this, have inputs of their own in each phase.
const COMMON_HEAPS: usize = 12;
/// The inputs that are on for any board.
pub(crate) const ACTIVE_FEATURES: usize = PITS + 1;

/// Where the last seed falls, by pit and heap. An empty pit looks at the one before it instead,
/// which decides how far a capture there would run.
static LANDING: [[u8; MAX_HEAP + 1]; PITS] = {
    let mut table = [[0; MAX_HEAP + 1]; PITS];
    let mut entry = 0;
    while entry < PITS * (MAX_HEAP + 1) {
        let (pit, heap) = (entry / (MAX_HEAP + 1), entry % (MAX_HEAP + 1));
        table[pit][heap] = ((pit + 1 + (heap + PITS - 2) % (PITS - 1)) % PITS) as u8;
        entry += 1;
    }
    table
};

/// The inputs that are on: one for each pit, the mover's first, and one for the seeds in all.
#[derive(Clone, Copy)]
pub(crate) struct Features([u16; ACTIVE_FEATURES]);

impl Features {
    /// All the inputs, on or off: the common heaps of each phase, the rare heaps, and the seeds.
    pub const fn count(plan: &Plan) -> usize {
        Self::for_pits(plan) + ALL_SEEDS as usize + 1
    }

    const fn for_pits(plan: &Plan) -> usize {
        ((plan.phases() - 1) * COMMON_HEAPS + MAX_HEAP + 1) * PITS * LANDINGS
    }

    #[inline(always)]
    pub fn of(board: Board, plan: &Plan) -> Self {
        // Padded, so that a mask stands in for the bounds check.
        let mut pits = [0; 16];
        pits[..ROW_PITS].copy_from_slice(&board.own().pits());
        pits[ROW_PITS..PITS].copy_from_slice(&board.other().pits());
        let mut features =
            [Self::for_pits(plan) as u16 + u16::from(board.seeds()); ACTIVE_FEATURES];
        let common_shift = plan.phase(board.seeds()) * COMMON_HEAPS;
        let rare_shift = (plan.phases() - 1) * COMMON_HEAPS;
        for pit in 0..PITS {
            let heap = usize::from(pits[pit]).min(MAX_HEAP);
            let target = usize::from(pits[usize::from(LANDING[pit][heap]) % 16]).min(LANDINGS - 1);
            let shift = if heap < COMMON_HEAPS { common_shift } else { rare_shift };
            features[pit] = (((shift + heap) * PITS + pit) * LANDINGS + target) as u16;
        }
        Self(features)
    }

    #[inline(always)]
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&feature| usize::from(feature))
    }
}
