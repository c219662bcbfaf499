//! The generalised sequential probability ratio test, on pairs of games.

use serde::{Deserialize, Serialize};

use super::elo::{Pentanomial, score_of};

const DEFAULT_ERROR_RATE: f64 = 0.05;

/// A test of whether a player leads by `elo0` or by `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when the lead is `elo0`.
    pub alpha: f64,
    /// The chance of accepting H0 when the lead is `elo1`.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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

impl SprtState {
    /// How far the ratio has gone towards either bound: 0 at the start, and 1 at a bound.
    pub fn progress(&self) -> f64 {
        (self.llr / self.lower_bound).max(self.llr / self.upper_bound)
    }
}

impl Sprt {
    /// A test with the usual error rate wherever none is given.
    pub fn new(elo0: f64, elo1: f64, alpha: Option<f64>, beta: Option<f64>) -> Self {
        let [alpha, beta] = [alpha, beta].map(|rate| rate.unwrap_or(DEFAULT_ERROR_RATE));
        Self { elo0, elo1, alpha, beta }
    }

    pub fn state(self, pairs: Pentanomial) -> SprtState {
        let llr = misfit(pairs, score_of(self.elo0)) - misfit(pairs, score_of(self.elo1));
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
fn misfit(pairs: Pentanomial, mean: f64) -> f64 {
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
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn test(elo0: f64, elo1: f64) -> Sprt {
        Sprt::new(elo0, elo1, None, None)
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
