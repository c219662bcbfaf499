//! What the network is told about a board, and which of its weights that board uses.
//!
//! The stores are left out, since they don't affect how the remaining seeds will be shared.

use crate::game::{ALL_SEEDS, Board, LAP, PITS, ROW_PITS, Row, landing};

/// Larger heaps count as this one.
const MAX_HEAP: usize = 27;
/// The last seed may fall on 0, 1, 2 or more seeds. On 1 or 2 it may capture.
const LANDINGS: usize = 4;
/// The common heaps, those below this, have inputs of their own in each phase.
const COMMON_HEAPS: usize = 12;
/// The inputs that are on for any board.
pub(crate) const ACTIVE_FEATURES: usize = PITS + 1;

/// [`landing`] by pit and heap. For an empty pit that is the pit before it,
/// which decides how far a capture there would run.
static LANDING: [[u8; MAX_HEAP + 1]; PITS] = {
    let mut table = [[0; MAX_HEAP + 1]; PITS];
    let mut entry = 0;
    while entry < PITS * (MAX_HEAP + 1) {
        let (pit, heap) = (entry / (MAX_HEAP + 1), entry % (MAX_HEAP + 1));
        table[pit][heap] = landing(pit, heap) as u8;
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
        ((plan.phases.count - 1) * COMMON_HEAPS + MAX_HEAP + 1) * PITS * LANDINGS
    }

    #[inline(always)]
    pub fn of(board: Board, plan: &Plan) -> Self {
        // Padded, so that a mask stands in for the bounds check.
        let mut pits = [0; 16];
        pits[..ROW_PITS].copy_from_slice(&board.own().pits());
        pits[ROW_PITS..PITS].copy_from_slice(&board.other().pits());
        let mut features =
            [Self::for_pits(plan) as u16 + u16::from(board.seeds()); ACTIVE_FEATURES];
        let common_shift = plan.phases.of(board.seeds()) * COMMON_HEAPS;
        let rare_shift = (plan.phases.count - 1) * COMMON_HEAPS;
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

/// A heap from this size on decides how its row plays.
const LARGE_HEAP: usize = 7;
/// The [`style`]s that a row can have.
const STYLES: usize = 4;

/// How a network sorts boards into buckets. Boards that play alike share their weights, so a network
/// can hold far more than it has time to read for any one board.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    /// Each phase has its own inputs for the common heaps.
    pub(super) phases: Bands,
    /// Each stage has its own *experts*: sets of second and third layers.
    pub(super) stages: Bands,
    /// How many [`style`]s are told apart. A stage has an expert for each pair of them.
    pub(super) styles: usize,
    /// The trainer rounds the third and the output layer's weights to multiples of this. Finer ones
    /// play no better, and make the file compress worse.
    pub(super) grain: i32,
}

/// The plan of every new network.
pub(super) static PLAN: Plan = Plan {
    phases: Bands::starting_at(&[23, 31]),
    stages: Bands::starting_at(&[23, 29, 35]),
    styles: STYLES,
    grain: 16,
};

impl Plan {
    pub const fn experts(&self) -> usize {
        self.stages.count * self.styles * self.styles
    }

    #[inline(always)]
    pub fn expert(&self, board: Board) -> usize {
        let [own, other] = [board.own(), board.other()].map(|row| style(row).min(self.styles - 1));
        (self.stages.of(board.seeds()) * self.styles + own) * self.styles + other
    }
}

/// Where a row's largest heap ends: 0 if it is small, 1 in the other row, 2 at home again, and 3 in
/// the other row on its second lap or beyond (a *kroo*).
#[inline(always)]
fn style(row: Row) -> usize {
    let heaps = row.pits().into_iter().enumerate();
    let largest = heaps.fold(0, |largest, (pit, heap)| largest.max(usize::from(heap) << 3 | pit));
    let (heap, reach) = (largest >> 3, (largest >> 3) + largest % 8);
    let laps = usize::from(reach >= PITS) + usize::from(reach >= ROW_PITS + LAP);
    usize::from(heap >= LARGE_HEAP) + laps
}

/// Sorts boards by their number of seeds.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Bands {
    count: usize,
    by_seeds: [u8; 64],
}

impl Bands {
    /// `starts` has the fewest seeds of each band but the first.
    pub const fn starting_at(starts: &[usize]) -> Self {
        let (mut by_seeds, mut seeds) = ([0; 64], 1);
        while seeds < by_seeds.len() {
            let band = by_seeds[seeds - 1] as usize;
            by_seeds[seeds] = band as u8 + (band < starts.len() && starts[band] == seeds) as u8;
            seeds += 1;
        }
        Self { count: starts.len() + 1, by_seeds }
    }

    #[inline(always)]
    fn of(&self, seeds: u8) -> usize {
        self.by_seeds[usize::from(seeds) % self.by_seeds.len()].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_style_tells_where_the_largest_heap_ends() {
        let last_pit = |heap| style(Row::new([1, 0, 5, 2, 0, heap], 9));
        assert_eq!([6, 7, 11, 12].map(last_pit), [0, 2, 2, 3]);
        let first_pit = |heap| style(Row::new([heap, 0, 5, 2, 0, 1], 9));
        assert_eq!([6, 7, 11, 12, 16, 17].map(first_pit), [0, 1, 1, 2, 2, 3]);
    }
}
