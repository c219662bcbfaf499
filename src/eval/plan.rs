//! Which of a network's weights a board uses. Boards that play alike share theirs, so a network can
//! know far more than it has time to read for any one board.

use crate::game::{Board, ROW_PITS, Row};

/// A heap from this size on decides how its row plays.
const LARGE_HEAP: usize = 7;
/// The [`style`]s that a row can have.
const STYLES: usize = 4;

/// Each format of the network file has its own plan.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub format: u32,
    /// The common heaps have inputs of their own in each phase.
    phases: Bands,
    /// Each stage has its own *experts*: sets of second and third layers.
    stages: Bands,
    /// A stage has an expert for each pair of so many styles.
    styles: usize,
}

/// The plans, by their format.
static PLANS: [Plan; 2] = [
    Plan {
        format: 1,
        phases: Bands::from(&[18, 23, 30]),
        stages: Bands::from(&[16, 18, 20, 23, 26, 30, 37]),
        styles: 1,
    },
    Plan {
        format: 2,
        phases: Bands::from(&[23, 31]),
        stages: Bands::from(&[23, 29, 35]),
        styles: STYLES,
    },
];

impl Plan {
    pub const OLDEST: &Self = &PLANS[0];
    pub const NEWEST: &Self = &PLANS[PLANS.len() - 1];

    pub fn of_format(format: u32) -> Option<&'static Self> {
        PLANS.iter().find(|plan| plan.format == format)
    }

    pub const fn phases(&self) -> usize {
        self.phases.count
    }

    #[inline(always)]
    pub fn phase(&self, seeds: u8) -> usize {
        self.phases.of(seeds)
    }

    pub const fn experts(&self) -> usize {
        self.stages.count * self.styles * self.styles
    }

    #[inline(always)]
    pub fn expert(&self, board: Board) -> usize {
        let [own, other] = [board.own(), board.other()].map(|row| style(row).min(self.styles - 1));
        (self.stages.of(board.seeds()) * self.styles + own) * self.styles + other
    }
}

/// How far a row's largest heap reaches. It may be small; or end on its first way through the other
/// row; or end at home again; or be a *kroo*, which captures on its second way through.
#[inline(always)]
fn style(row: Row) -> usize {
    let heaps = row.pits().into_iter().enumerate();
    let largest = heaps.fold(0, |largest, (pit, heap)| largest.max(usize::from(heap) << 3 | pit));
    let (heap, reach) = (largest >> 3, (largest >> 3) + largest % 8);
    // Sowing skips the pit that it began from, so a lap is one short.
    let laps = usize::from(reach >= 2 * ROW_PITS) + usize::from(reach >= 3 * ROW_PITS - 1);
    usize::from(heap >= LARGE_HEAP) + laps
}

/// Runs of seed counts.
#[derive(Debug, PartialEq, Eq)]
struct Bands {
    count: usize,
    by_seeds: [u8; 64],
}

impl Bands {
    /// `starts` are those of all but the first.
    const fn from(starts: &[usize]) -> Self {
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
