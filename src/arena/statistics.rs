//! Elo with its interval, and the sequential probability ratio test (SPRT).
//!
//! Both are measured on pairs of games from one opening, so that the opening's bias cancels.

use serde::{Deserialize, Serialize};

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

/// The share of the points that a lead of `elo` is expected to take.
pub(super) fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

/// The generalised SPRT, of whether a player leads by `elo0` or by `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when the lead is `elo0`.
    pub alpha: f64,
    /// The chance of accepting H0 when the lead is `elo1`.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
pub(crate) enum Hypothesis {
    H0,
    H1,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    pub lower_bound: f64,
    pub upper_bound: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    pub fn state(self, pairs: Pentanomial) -> SprtState {
        let llr = likelihood_loss(pairs, score_of(self.elo0))
            - likelihood_loss(pairs, score_of(self.elo1));
        let lower_bound = (self.beta / (1.0 - self.alpha)).ln();
        let upper_bound = ((1.0 - self.beta) / self.alpha).ln();
        let accepted = if llr >= upper_bound {
            Some(Hypothesis::H1)
        } else {
            (llr <= lower_bound).then_some(Hypothesis::H0)
        };
        SprtState { test: self, llr, lower_bound, upper_bound, accepted }
    }
}

/// The log-likelihood that the pairs lose when their distribution must have the given mean.
///
/// The likeliest such distribution divides each observed frequency by `1 + tilt × (score − mean)`,
/// for the tilt that maximises the sum below. This is exact, so unlike the normal approximation it
/// can't be carried over a bound by a few pairs that happen to end alike.
fn likelihood_loss(pairs: Pentanomial, mean: f64) -> f64 {
    const HALVINGS: u32 = 48;
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..HALVINGS {
        let tilt = low.midpoint(high);
        let slope = pairs.sum(|score| (score - mean) / (1.0 + tilt * (score - mean)));
        if slope > 0.0 { low = tilt } else { high = tilt }
    }
    pairs.sum(|score| (low.midpoint(high) * (score - mean)).ln_1p())
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;

    use rand::{Rng, SeedableRng};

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

    fn test(elo0: f64, elo1: f64) -> Sprt {
        Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }
    }

    /// The expected figures come from maximising over all five probabilities with SciPy's SLSQP.
    #[test]
    fn the_ratio_matches_independent_values() {
        for (counts, elo0, elo1, expected, accepted) in [
            ([223, 9863, 20279, 10037, 246], -3.0, 1.0, 19.510_07, Some(Hypothesis::H1)),
            ([10, 40, 100, 60, 20], 0.0, 5.0, 1.103_91, None),
            ([120, 30, 500, 25, 90], 0.0, 10.0, -4.251_62, Some(Hypothesis::H0)),
            ([0, 0, 3, 1, 6], 0.0, 20.0, 0.559_09, None),
            ([0, 0, 0, 0, 10], 0.0, 5.0, 0.142_88, None),
            ([0, 0, 50, 0, 0], 0.0, 5.0, -0.724_74, None),
            ([0; 5], 0.0, 5.0, 0.0, None),
        ] {
            let state = test(elo0, elo1).state(Pentanomial(counts));
            assert!((state.llr - expected).abs() < 1e-4, "{counts:?}: {}", state.llr);
            assert_eq!(state.accepted, accepted, "{counts:?}");
        }
    }

    #[test]
    fn the_bounds_are_those_of_wald() {
        let state = Sprt { beta: 0.1, ..test(0.0, 5.0) }.state(Pentanomial::default());
        assert!((state.lower_bound + 2.251_292).abs() < 1e-6, "{state:?}");
        assert!((state.upper_bound - 2.890_372).abs() < 1e-6, "{state:?}");
    }

    /// Plays pairs from openings that favour one colour, until the test decides.
    fn simulate(sprt: Sprt, elo: f64, random: &mut ChaCha8Rng) -> Hypothesis {
        const HALF_DRAW_RATE: f64 = 0.1;
        let mut pairs = Pentanomial::default();
        loop {
            let bias = random.random_range(0.0..0.25);
            let halves = [bias, -bias].map(|bias| {
                let margin = score_of(elo) + bias - random.random::<f64>();
                usize::from(margin > -HALF_DRAW_RATE) + usize::from(margin > HALF_DRAW_RATE)
            });
            pairs.0[halves[0] + halves[1]] += 1;
            if let Some(hypothesis) = sprt.state(pairs).accepted {
                return hypothesis;
            }
        }
    }

    #[test]
    fn the_error_rates_are_those_asked_for() {
        const RUNS: u32 = 2000;
        let sprt = Sprt { beta: 0.1, ..test(0.0, 30.0) };
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for (elo, wrong, asked) in
            [(sprt.elo0, Hypothesis::H1, sprt.alpha), (sprt.elo1, Hypothesis::H0, sprt.beta)]
        {
            let errors = (0..RUNS).filter(|_| simulate(sprt, elo, &mut random) == wrong).count();
            let rate = errors as f64 / f64::from(RUNS);
            assert!((0.7 * asked..1.25 * asked).contains(&rate), "{rate} at {elo} Elo");
        }
    }
}
