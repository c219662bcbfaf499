//! Logistic Elo, measured on pairs of games so that an opening's bias cancels.

use std::{array, ops::Add};

use serde::Serialize;

/// What a 95% interval leaves out on each side, and the normal quantile that does so.
const TAIL: f64 = 0.025;
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// How many pairs of games gave a player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Pentanomial(pub [u64; 5]);

/// A difference in strength and its 95% interval. What the games don't bound is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Pentanomial {
    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs as the opponent counts them.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// Sums `term` of each pair's score, which runs from 0 to 1.
    pub(super) fn sum(self, term: impl Fn(f64) -> f64) -> f64 {
        let seen = (0..).zip(self.0).filter(|&(_, count)| count > 0);
        seen.map(|(halves, count)| count as f64 * term(f64::from(halves) / 4.0)).sum()
    }

    /// Whether the pairs ended in more than one way.
    pub(super) fn varies(self) -> bool {
        self.0.iter().filter(|&&count| count > 0).count() > 1
    }

    /// `None` until a pair is complete.
    pub fn elo(self) -> Option<Elo> {
        let pairs = Some(self.pairs()).filter(|&pairs| pairs > 0)? as f64;
        let mean = self.sum(|score| score) / pairs;
        let variance = self.sum(|score| (score - mean).powi(2)) / pairs;
        let [low, high] = if self.varies() {
            let reach = Z_95 * (variance / pairs).sqrt();
            [mean - reach, mean + reach]
        } else {
            // Pairs that all ended alike have no variance. Instead, bound the chance of any other
            // outcome (Clopper-Pearson), and suppose that it is 0 points, or 2.
            let unseen = 1.0 - TAIL.powf(1.0 / pairs);
            [mean - unseen * mean, mean + unseen * (1.0 - mean)]
        };
        Some(Elo { estimate: elo_of(mean), low: elo_of(low), high: elo_of(high) })
    }
}

impl Add for Pentanomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|halves| self.0[halves] + other.0[halves]))
    }
}

/// The share of the points that a lead of `elo` is expected to take.
pub(super) fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected figures are SciPy's, from each pair's score.
    #[test]
    fn elo_and_its_interval_match_independent_values() {
        for (counts, expected) in [
            ([223, 9863, 20279, 10037, 246], [0.940_219, -0.295_818, 2.176_279]),
            ([10, 40, 100, 60, 20], [30.288_286, 8.606_341, 52.208_446]),
            ([120, 30, 500, 25, 90], [-14.769_225, -28.095_309, -1.486_450]),
            ([0, 0, 3, 1, 6], [269.366_360, 135.391_886, 573.395_716]),
        ] {
            let Elo { estimate, low, high } = Pentanomial(counts).elo().unwrap();
            for (found, expected) in [estimate, low, high].into_iter().zip(expected) {
                assert!((found - expected).abs() < 1e-5, "{counts:?}: {found}, not {expected}");
            }
        }
    }

    /// The Clopper-Pearson bound on 100 successes in 100 trials is 0.963783, or 570.03 Elo.
    #[test]
    fn pairs_that_all_end_alike_still_get_an_interval() {
        let swept = Pentanomial([0, 0, 0, 0, 100]).elo().unwrap();
        assert!((swept.low - 570.03).abs() < 0.01, "{swept:?}");
        assert_eq!([swept.estimate, swept.high], [f64::INFINITY; 2]);
        let even = Pentanomial([0, 0, 100, 0, 0]).elo().unwrap();
        assert!((even.high - 12.59).abs() < 0.01 && (even.low + 12.59).abs() < 0.01, "{even:?}");
    }

    #[test]
    fn what_the_games_do_not_bound_is_infinite() {
        assert_eq!(Pentanomial::default().elo(), None);
        let lopsided = Pentanomial([0, 0, 0, 1, 9]).elo().unwrap();
        assert!(lopsided.low > 400.0 && lopsided.high == f64::INFINITY, "{lopsided:?}");
    }
}
