//! What the network is told about a board. The stores are left out: how the remaining seeds will be
//! shared doesn't depend on them.

use crate::game::{ALL_SEEDS, Board, ROW_PITS};

const PITS: usize = 2 * ROW_PITS;
/// Larger heaps count as this one.
const MAX_HEAP: usize = 27;
/// Whether the last seed would fall on none, one, two or more: on one or two it may capture.
const LANDINGS: usize = 4;
/// The common heaps, those below this, have inputs of their own for each two stages.
const COMMON_HEAPS: usize = 12;
/// Where the rare heaps' inputs lie, after all the common ones'.
const RARE_SHIFT: usize = (STAGES / 2 - 1) * COMMON_HEAPS;
const PIT_FEATURES: usize = PITS * (RARE_SHIFT + MAX_HEAP + 1) * LANDINGS;
/// The inputs that are on for any board.
pub(crate) const ACTIVE_FEATURES: usize = PITS + 1;

pub(crate) const FEATURES: usize = PIT_FEATURES + ALL_SEEDS as usize + 1;
pub(super) const STAGES: usize = STAGE_STARTS.len();

/// The seeds on the board from which each set of hidden layers takes over.
const STAGE_STARTS: [u8; 8] = [0, 16, 18, 20, 23, 26, 30, 37];

#[inline]
pub(crate) fn stage_of(seeds: u8) -> usize {
    static STAGE_OF: [u8; 64] = {
        let (mut table, mut seeds) = ([0; 64], 1);
        while seeds < table.len() {
            let next = table[seeds - 1] as usize + 1;
            let is_new = next < STAGES && STAGE_STARTS[next] as usize == seeds;
            table[seeds] = table[seeds - 1] + is_new as u8;
            seeds += 1;
        }
        table
    };
    STAGE_OF[usize::from(seeds) % STAGE_OF.len()].into()
}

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
    #[inline(always)]
    pub fn of(board: Board) -> Self {
        // Padded, so that a mask stands in for the bounds check.
        let mut pits = [0; 16];
        pits[..ROW_PITS].copy_from_slice(&board.own().pits());
        pits[ROW_PITS..PITS].copy_from_slice(&board.other().pits());
        let mut features = [PIT_FEATURES as u16 + u16::from(board.seeds()); ACTIVE_FEATURES];
        let common_shift = stage_of(board.seeds()) / 2 * COMMON_HEAPS;
        for pit in 0..PITS {
            let heap = usize::from(pits[pit]).min(MAX_HEAP);
            let target = usize::from(pits[usize::from(LANDING[pit][heap]) % 16]).min(LANDINGS - 1);
            let shift = if heap < COMMON_HEAPS { common_shift } else { RARE_SHIFT };
            features[pit] = (((shift + heap) * PITS + pit) * LANDINGS + target) as u16;
        }
        Self(features)
    }

    #[inline(always)]
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&feature| usize::from(feature))
    }
}
