//! What the network says of a board: how its seeds will be shared, and which move is likely best.

use super::chance::{LogOdds, sharpness};
use crate::game::{ALL_SEEDS, Board, HALF_SEEDS, Lead, Pit, ROW_PITS, Wdl};

/// What a network makes of a position with no search, from the mover's side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The expected final lead in seeds.
    pub lead: f32,
    /// The chances of each result.
    pub chances: Wdl,
    /// For each of the mover's pits, the chance that it is the best move.
    pub policy: [f32; ROW_PITS],
}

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
        let mut at_least = [0.0; TARGETS];
        at_least[0] = 1.0;
        for (target, slot) in (1..).zip(&mut at_least[1..=seeds.into()]) {
            *slot = chance(target);
        }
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

    /// The opponent's forecast a move earlier, when `seeds` were on the board. The opponent takes
    /// all of those that this mover doesn't.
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
        self.chances().iter().sum()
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

const PENALTY_BITS: usize = 5;
/// One unit of penalty, in the network's 64ths of a log-odds.
const PENALTY_STEP: i32 = 16;

/// How much less likely a move is to be the best than the likeliest, in quarters of a log-odds. So
/// the likeliest has none, and a move with 4 is *e* times less likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Penalty(pub i32);

impl Penalty {
    pub const NONE: Self = Self(0);
    pub const MAX: Self = Self((1 << PENALTY_BITS) - 1);
}

/// A penalty for each of the mover's pits. The default favours no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Policy(pub u32);

impl Policy {
    #[inline]
    pub(super) fn new(logits: [LogOdds; ROW_PITS]) -> Self {
        let best = logits.into_iter().fold(logits[0], LogOdds::max);
        let penalty = |logit: &LogOdds| {
            ((best.0 - logit.0 + PENALTY_STEP / 2) / PENALTY_STEP).min(Penalty::MAX.0)
        };
        Self(
            logits
                .iter()
                .rfold(0, |bits, logit| bits << PENALTY_BITS | penalty(logit).cast_unsigned()),
        )
    }

    #[inline]
    pub const fn of(self, pit: Pit) -> Penalty {
        Penalty((self.0 >> (PENALTY_BITS * pit.index())).cast_signed() & Penalty::MAX.0)
    }

    /// The least penalty of any other move. It is the greatest there is if `pit` is the only one.
    #[inline]
    pub fn least_but(self, pit: Pit) -> Penalty {
        let others = Self(self.0 | Penalty::MAX.0.cast_unsigned() << (PENALTY_BITS * pit.index()));
        Pit::ALL.map(|other| others.of(other)).into_iter().fold(Penalty::MAX, Penalty::min)
    }

    /// How many moves have a penalty under 8, and so over a seventh of the likeliest's chance.
    #[inline]
    pub const fn likely_moves(self) -> i32 {
        const EIGHTS: u32 = 0b01000_01000_01000_01000_01000_01000;
        (!(self.0 | self.0 >> 1) & EIGHTS).count_ones().cast_signed()
    }
}

/// What the network tells the search beside a score: where more search would pay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Advice {
    pub policy: Policy,
    /// How far a seed more or less would move the score: from 0 in a safe draw, to 64 where no draw
    /// lies between a win and a loss.
    pub sharpness: u8,
    /// How sure the network is of the final lead: by how much one seed changes its log-odds, in
    /// eighths, up to 63.
    pub certainty: u8,
}

impl Advice {
    pub const USUAL_SHARPNESS: u8 = 48;
    pub const USUAL_CERTAINTY: u8 = 20;

    #[inline]
    pub(super) fn new(policy: Policy, win: LogOdds, at_least_draw: LogOdds) -> Self {
        let certainty = ((at_least_draw.0 - win.0) / 8).clamp(0, 63) as u8;
        Self { policy, sharpness: sharpness(win, at_least_draw), certainty }
    }

    /// For a search that has no draw to play for.
    pub const fn usual(policy: Policy) -> Self {
        Self { policy, sharpness: Self::USUAL_SHARPNESS, certainty: Self::USUAL_CERTAINTY }
    }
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

    #[test]
    fn penalties_count_from_the_likeliest_move() {
        let policy = Policy::new([-20, 44, 30, -9999, 44, -84].map(LogOdds));
        let found: Vec<i32> = (0..).map_while(Pit::new).map(|pit| policy.of(pit).0).collect();
        assert_eq!(found, [4, 0, 1, 31, 0, 8]);
        assert_eq!(policy.likely_moves(), 4);
        let lone = Policy::new([-20, 44, -9999, -84, -9999, -9999].map(LogOdds));
        assert_eq!([0, 1].map(|pit| lone.least_but(Pit::ALL[pit])), [Penalty(0), Penalty(4)]);
    }
}
