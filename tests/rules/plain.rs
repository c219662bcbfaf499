//! The rules written seed by seed, for clarity alone.

use std::ops::Range;

use bonduc::Rules;

/// Pits and stores are indexed as in the notation; side 0 is South.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plain {
    pub pits: [u8; 12],
    pub stores: [u8; 2],
    pub mover: usize,
    pub rules: Rules,
}

fn row(side: usize) -> Range<usize> {
    6 * side..6 * side + 6
}

impl Plain {
    fn seeds_of(&self, side: usize) -> u8 {
        self.pits[row(side)].iter().sum()
    }

    pub fn play(&self, origin: usize) -> Self {
        let opponent = 1 - self.mover;
        let mut sown = Self { mover: opponent, ..*self };
        let mut in_hand = std::mem::take(&mut sown.pits[origin]);
        let mut pit = origin;
        while in_hand > 0 {
            pit = (pit + 1) % 12;
            if pit != origin {
                sown.pits[pit] += 1;
                in_hand -= 1;
            }
        }

        let mut reaped = sown;
        while row(opponent).contains(&pit) && matches!(reaped.pits[pit], 2 | 3) {
            reaped.stores[self.mover] += std::mem::take(&mut reaped.pits[pit]);
            pit = (pit + 11) % 12;
        }
        if self.rules == Rules::Abapa && reaped.seeds_of(opponent) == 0 { sown } else { reaped }
    }

    pub fn moves(&self) -> Vec<usize> {
        let occupied: Vec<usize> = row(self.mover).filter(|&pit| self.pits[pit] > 0).collect();
        let leaves_seeds = |&pit: &usize| self.play(pit).seeds_of(1 - self.mover) > 0;
        let feeding: Vec<usize> = occupied.iter().copied().filter(leaves_seeds).collect();
        if self.rules == Rules::Awari && feeding.is_empty() { occupied } else { feeding }
    }

    /// South's and North's totals, if the game is over here.
    pub fn result(&self, earlier: &[Self]) -> Option<[f64; 2]> {
        let rows = [0, 1].map(|side| f64::from(self.seeds_of(side)));
        let kept = if self.stores.iter().any(|&store| store > 24) {
            [0.0; 2]
        } else if self.moves().is_empty() {
            rows
        } else if !earlier.contains(self) {
            return None;
        } else if self.rules == Rules::Awari {
            [(rows[0] + rows[1]) / 2.0; 2]
        } else {
            rows
        };
        Some([0, 1].map(|side| f64::from(self.stores[side]) + kept[side]))
    }
}
