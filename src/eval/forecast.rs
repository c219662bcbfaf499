//! How the seeds on a board are likely to be shared.

use std::array;

use crate::game::{ALL_SEEDS, Board, HALF_SEEDS, Lead, Wdl};

const TARGETS: usize = ALL_SEEDS as usize + 2;

/// For each number, the chance that the mover ends up with at least that many of the board's seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Forecast {
    seeds: u8,
    at_least: [f32; TARGETS],
}

impl Forecast {
    /// `chance` is asked about each target from 1 to `seeds`.
    pub fn new(seeds: u8, mut chance: impl FnMut(u8) -> f32) -> Self {
        let at_least = array::from_fn(|target| match target as u8 {
            0 => 1.0,
            target if target <= seeds => chance(target),
            _ => 0.0,
        });
        Self { seeds, at_least }
    }

    /// A share that is known. Half a seed counts as even chances of the whole.
    pub fn certain(seeds: u8, lead: Lead) -> Self {
        let share = (f32::from(seeds) + f32::from(lead.0)) / 2.0;
        Self::new(seeds, |target| (share + 1.0 - f32::from(target)).clamp(0.0, 1.0))
    }

    pub fn at_least(&self, target: u8) -> f32 {
        self.at_least[usize::from(target)]
    }

    /// The chances for each target from 1 to the board's seeds.
    pub fn chances(&self) -> &[f32] {
        &self.at_least[1..=self.seeds.into()]
    }

    /// The forecast a move earlier, when the opponent was to move and `seeds` were on the board.
    /// It got all of those that this mover doesn't.
    pub fn before(&self, seeds: u8) -> Self {
        Self::new(seeds, |target| 1.0 - self.at_least(seeds + 1 - target))
    }

    /// A mixture, with `weight` from 0 to 1 on `other`.
    pub fn blend(&self, other: &Self, weight: f32) -> Self {
        Self::new(self.seeds, |t| {
            self.at_least(t) + weight * (other.at_least(t) - self.at_least(t))
        })
    }

    /// The seeds that the mover can expect to take.
    pub fn expected_share(&self) -> f32 {
        self.at_least[1..].iter().sum()
    }

    /// The mover's expected final lead with `board`'s stores, in seeds.
    pub fn expected_lead(&self, board: Board) -> f32 {
        lead_with(board, self.expected_share())
    }

    /// The mover's chances with `board`'s stores.
    pub fn wdl(&self, board: Board) -> Wdl {
        let thousandths = |total: u8| {
            (1000.0 * self.at_least(total.saturating_sub(board.own().store()))).round() as u32
        };
        let win = thousandths(HALF_SEEDS + 1);
        let at_least_draw = thousandths(HALF_SEEDS).max(win);
        Wdl { win, draw: at_least_draw - win, loss: 1000 - at_least_draw }
    }
}

/// The mover's final lead if it takes `share` of the board's seeds.
#[inline]
pub(super) fn lead_with(board: Board, share: f32) -> f32 {
    f32::from(Lead::in_stores(board).0) + 2.0 * share - f32::from(board.seeds())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Position;

    #[test]
    fn a_capture_is_credited_to_the_side_that_made_it() {
        assert_eq!(Forecast::certain(5, Lead(1)).before(8), Forecast::certain(8, Lead(2)));
    }

    #[test]
    fn the_stores_turn_shares_into_results() {
        let board = "2-0-0-0-0-0-2-0-0-0-0-0-22-22-S".parse::<Position>().unwrap().board();
        let forecast = Forecast::new(4, |target| [0.9, 0.8, 0.25, 0.05][usize::from(target) - 1]);
        assert_eq!(forecast.wdl(board), Wdl { win: 250, draw: 550, loss: 200 });
        assert!(forecast.expected_lead(board).abs() < 1e-6);
    }
}
