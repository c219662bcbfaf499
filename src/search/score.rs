//! The search's units: scores, windows of scores, depth and plies.

use std::ops::{Add, Neg, Sub};

use crate::game::{GameResult, Lead};

/// What a node is worth to its mover. There are three kinds, each larger than the one before:
///
/// 1. The network's estimates: the log-odds of the expected points, where about 128 doubles the odds.
/// 2. Wins that the endgame tables promise. A larger lead ranks higher, and then a nearer one.
/// 3. Wins played out to the game's end. A nearer one ranks higher, as a mate does in chess.
///
/// The last two are *decisive*. Their order makes a won game progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(32_001);
    const WIN: i32 = 32_000;
    const MAX_ESTIMATE: i32 = 2047;
    /// From here on, about 12 to 1, the losing side gambles, and its line misstates the final lead.
    const ONE_SIDED: i32 = 512;
    const TABLE_WIN: i32 = 4096;
    /// A seed of lead in a table win. It exceeds any distance, so that a larger lead comes first.
    const TABLE_SEED: i32 = 512;
    /// A seed in the search for the lead. 48 of them still fit among the estimates.
    const LEAD_SEED: f32 = 42.0;

    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    /// A final lead in seeds, for the search that plays for the lead.
    pub fn of_lead(seeds: f32) -> Self {
        Self::estimate((seeds * Self::LEAD_SEED) as i32)
    }

    pub fn lead(self) -> f32 {
        self.0 as f32 / Self::LEAD_SEED
    }

    /// A log-odds in the network's 64ths, for the search for a target.
    pub fn of_odds(odds: i32) -> Self {
        Self::estimate(2 * odds)
    }

    pub const fn odds(self) -> i32 {
        self.0 / 2
    }

    /// A target that is known to be reached, or missed.
    pub const fn of_target(is_reached: bool) -> Self {
        Self(if is_reached { Self::MAX_ESTIMATE } else { -Self::MAX_ESTIMATE })
    }

    /// A game that ends at `ply` with the mover `lead` seeds ahead.
    pub fn game_over(lead: Lead, ply: Ply) -> Self {
        Self(i32::from(lead.0.signum()) * (Self::WIN - ply.index() as i32))
    }

    /// A game that enters the tables at `ply`, and that the mover will end `lead` seeds ahead.
    pub fn from_tables(lead: Lead, ply: Ply) -> Self {
        let lead = i32::from(lead.0);
        Self(lead * Self::TABLE_SEED + lead.signum() * (Self::TABLE_WIN - ply.index() as i32))
    }

    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_ESTIMATE
    }

    pub const fn is_one_sided(self) -> bool {
        self.0.abs() >= Self::ONE_SIDED
    }

    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_ESTIMATE
    }

    /// A win or a loss. A draw can't be told from an even estimate.
    pub fn decisive_result(self) -> Option<GameResult> {
        self.is_decisive().then_some(if self.is_loss() {
            GameResult::Loss
        } else {
            GameResult::Win
        })
    }

    /// Plies from the root to the end of the game, if this is a win or a loss played out.
    pub fn distance(self) -> Option<u32> {
        Some((Self::WIN - self.0.abs()) as u32).filter(|&plies| plies <= Ply::MAX.index() as u32)
    }

    pub const fn margin_over(self, other: Self) -> i32 {
        self.0 - other.0
    }

    /// The form for the transposition table, with distances counted from the node at `ply`.
    pub fn stored(self, ply: Ply) -> i16 {
        (self.0 + self.distance_shift(ply)) as i16
    }

    pub fn from_stored(stored: i16, ply: Ply) -> Self {
        let score = Self(stored.into());
        score - score.distance_shift(ply)
    }

    fn distance_shift(self, ply: Ply) -> i32 {
        (i32::from(self.0 > Self::MAX_ESTIMATE) - i32::from(self.is_loss())) * ply.index() as i32
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

/// The scores that matter at a node: those above `alpha` and below `beta`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The window that only asks whether a score beats `alpha`.
    pub fn null(self) -> Self {
        Self { alpha: self.alpha, beta: self.alpha + 1 }
    }
}

/// The same window from the opponent's side.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// Quarters of a ply left to search. At zero or less the node is a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth(pub i32);

impl Depth {
    pub const ZERO: Self = Self(0);
    pub const PLY: Self = Self(4);
    pub const MAX_PLIES: u32 = 200;

    pub const fn from_plies(plies: u32) -> Self {
        Self(plies as i32 * Self::PLY.0)
    }
}

impl From<i32> for Depth {
    fn from(quarters: i32) -> Self {
        Self(quarters)
    }
}

impl Add for Depth {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// Plies from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ply(u8);

impl Ply {
    pub const ROOT: Self = Self(0);
    pub const MAX: Self = Self(250);

    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_win_keeps_its_distance_from_the_node() {
        let ply = |n| (0..n).fold(Ply::ROOT, |ply, _| ply.next());
        for lead in [Lead(-4), Lead(4)] {
            let stored = Score::game_over(lead, ply(9)).stored(ply(4));
            assert_eq!(Score::from_stored(stored, ply(2)), Score::game_over(lead, ply(7)));
        }
        let estimate = Score::estimate(-123);
        assert_eq!(Score::from_stored(estimate.stored(ply(4)), ply(2)), estimate);
    }
}
