//! One Elo scale for any number of engines: the Bradley-Terry model, by maximum likelihood.
//!
//! An engine's strength is in natural log odds here, and in Elo only in the result.

use std::f64::consts::LN_10;

use nalgebra::{DMatrix, DVector};
use petgraph::{algo, graph::DiGraph};

use super::statistics::{Elo, Pentanomial, Z_95, score_of};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

#[derive(Clone, Debug)]
pub(super) struct Ratings {
    /// By engine. The estimates are finite and average 0.
    pub elos: Vec<Elo>,
    /// Some engines took every point from the rest, so the games give no finite gap between them.
    /// The gap shown is the one that a single further game, drawn, would leave.
    pub swept: bool,
}

impl Ratings {
    /// `None` until complete pairs link every engine to every other.
    pub fn fit(engines: usize, mut pairings: Vec<Pairing>) -> Option<Self> {
        pairings.retain(|pairing| pairing.pairs.pairs() > 0);
        // The likelihood has a maximum only if a chain of points taken leads from every engine to
        // every other. Between two groups that lack such chains, one has swept the other.
        let points_taken: Vec<_> = pairings.iter().flat_map(Pairing::points_taken).collect();
        let group = groups(engines, &points_taken)?;
        let sweeps: Vec<_> = points_taken
            .iter()
            .map(|&(winner, loser)| (group[winner], group[loser]))
            .filter(|(winners, losers)| winners != losers)
            .collect();
        for pairing in
            pairings.iter_mut().filter(|pairing| group[pairing.first] != group[pairing.second])
        {
            pairing.added_draws = 0.5 / sweeps.len() as f64;
        }

        let strengths = maximise_likelihood(engines, &pairings)?;
        let inverse = inverse_information(&pairings, &strengths)?;
        let elo = |engine: usize| {
            let estimate = ELO_PER_LOGIT * strengths[engine];
            let error = standard_error(&inverse.column(engine).into(), &pairings, &strengths);
            let margin = Z_95 * ELO_PER_LOGIT * error;
            let is_above_some = sweeps.iter().any(|&(winners, _)| winners == group[engine]);
            let is_below_some = sweeps.iter().any(|&(_, losers)| losers == group[engine]);
            let (low, high) = match (is_above_some, is_below_some) {
                (true, false) => (estimate - margin, f64::INFINITY),
                (false, true) => (f64::NEG_INFINITY, estimate + margin),
                _ => (estimate - margin, estimate + margin),
            };
            Elo { estimate, low, high }
        };
        Some(Self { elos: (0..engines).map(elo).collect(), swept: !sweeps.is_empty() })
    }
}

/// The pairs of games between two engines, as the first counts them. Each pair scores from 0 to 1.
pub(super) struct Pairing {
    first: usize,
    second: usize,
    pairs: Pentanomial,
    /// Imaginary drawn pairs, which keep a sweep finite.
    added_draws: f64,
}

impl Pairing {
    pub fn new([first, second]: [usize; 2], pairs: Pentanomial) -> Self {
        Self { first, second, pairs, added_draws: 0.0 }
    }

    /// Who took any points from whom.
    fn points_taken(&self) -> impl Iterator<Item = (usize, usize)> {
        let took = [self.pairs, self.pairs.reversed()].map(|pairs| pairs.sum(|score| score) > 0.0);
        let ways = both_ways(self.first, self.second).into_iter().zip(took);
        ways.filter_map(|(way, took)| took.then_some(way))
    }

    /// The first engine's value less the second's.
    fn difference(&self, by_engine: &DVector<f64>) -> f64 {
        by_engine[self.first] - by_engine[self.second]
    }

    fn expected_score(&self, strengths: &DVector<f64>) -> f64 {
        score_of(ELO_PER_LOGIT * self.difference(strengths))
    }

    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.added_draws * term(0.5) + self.pairs.sum(term)
    }

    /// The variance of the pairs' total score, as observed.
    fn variance(&self, strengths: &DVector<f64>) -> f64 {
        /// Pairs that all ended alike show no variance. So many all-or-nothing pairs stand in for
        /// the outcomes not seen, which gives about the interval of [`Pentanomial::elo`].
        const UNSEEN_PAIRS: u64 = 4;
        let expected = self.expected_score(strengths);
        let unseen = if self.pairs.varies() { 0 } else { UNSEEN_PAIRS.min(self.pairs.pairs()) };
        self.sum(|score| (score - expected).powi(2)) + unseen as f64 * expected * (1.0 - expected)
    }
}

fn both_ways(one: usize, other: usize) -> [(usize, usize); 2] {
    [(one, other), (other, one)]
}

/// The number of each engine's strongly connected component, or `None` if some are not linked.
fn groups(engines: usize, edges: &[(usize, usize)]) -> Option<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::default();
    let nodes: Vec<_> = (0..engines).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(edges.iter().map(|&(from, to)| (nodes[from], nodes[to])));
    let mut group = vec![0; engines];
    for (number, members) in algo::kosaraju_scc(&graph).iter().enumerate() {
        members.iter().for_each(|member| group[member.index()] = number);
    }
    (algo::connected_components(&graph) == 1).then_some(group)
}

/// Newton's method, from all engines level. Every step sums to zero, so the mean stays there.
fn maximise_likelihood(engines: usize, pairings: &[Pairing]) -> Option<DVector<f64>> {
    const MAX_STEPS: u32 = 500;
    const TOLERANCE: f64 = 1e-8;
    let mut strengths = DVector::zeros(engines);
    for _ in 0..MAX_STEPS {
        let mut gradient = DVector::<f64>::zeros(engines);
        for pairing in pairings {
            let expected = pairing.expected_score(&strengths);
            let surplus = pairing.sum(|score| score - expected);
            gradient[pairing.first] += surplus;
            gradient[pairing.second] -= surplus;
        }
        let step = inverse_information(pairings, &strengths)? * gradient;
        let length =
            pairings.iter().map(|pairing| pairing.difference(&step).abs()).fold(0.0, f64::max);
        if length < TOLERANCE {
            break;
        }
        // A long step could overshoot. Cut to this length, it always raises the likelihood.
        strengths += step * (length.ln_1p() / length);
    }
    Some(strengths)
}

/// The inverse of the Fisher information. The games fix only differences, which makes it singular;
/// adding 1 to every entry cures that, and changes no product with a vector that sums to zero.
fn inverse_information(pairings: &[Pairing], strengths: &DVector<f64>) -> Option<DMatrix<f64>> {
    let mut matrix = DMatrix::repeat(strengths.len(), strengths.len(), 1.0);
    for pairing in pairings {
        let expected = pairing.expected_score(strengths);
        let information = pairing.sum(|_| expected * (1.0 - expected));
        for (one, other) in both_ways(pairing.first, pairing.second) {
            matrix[(one, one)] += information;
            matrix[(one, other)] -= information;
        }
    }
    matrix.lu().try_inverse()
}

/// An engine's standard error, from its column of the inverse information. This is the sandwich
/// estimate, which takes the pairs' variance as observed: draws and unfair openings make it far
/// smaller than the model's.
fn standard_error(column: &DVector<f64>, pairings: &[Pairing], strengths: &DVector<f64>) -> f64 {
    let variance =
        |pairing: &Pairing| pairing.difference(column).powi(2) * pairing.variance(strengths);
    pairings.iter().map(variance).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SWEEP: [u64; 5] = [0, 0, 0, 0, 50];
    const EVEN: [u64; 5] = [5, 10, 20, 10, 5];

    fn fit(engines: usize, results: &[([usize; 2], [u64; 5])]) -> Option<Ratings> {
        let encounter = |&(engines, pairs)| Pairing::new(engines, Pentanomial(pairs));
        Ratings::fit(engines, results.iter().map(encounter).collect())
    }

    /// Each engine's estimate and the low end of its interval.
    #[track_caller]
    fn assert_fit(results: &[([usize; 2], [u64; 5])], expected: &[[f64; 2]]) {
        let Ratings { elos, swept } = fit(expected.len(), results).unwrap();
        assert!(!swept && elos.len() == expected.len());
        for (elo, &[estimate, low]) in elos.iter().zip(expected) {
            let errors = [elo.estimate - estimate, elo.low - low, elo.high + low - 2.0 * estimate];
            assert!(errors.iter().all(|error| error.abs() < 0.002), "{elos:?}");
        }
    }

    /// The expected figures are from statsmodels: a binomial GLM with a row for each pair and HC0
    /// errors, fitted with the first engine at 0 and then centred.
    #[test]
    fn ratings_and_intervals_match_independent_values() {
        assert_fit(&[([0, 1], [10, 40, 100, 60, 20])], &[[15.144, 4.258], [-15.144, -26.03]]);
        assert_fit(
            &[
                ([0, 1], [2, 5, 20, 13, 10]),
                ([0, 2], [0, 1, 9, 10, 30]),
                ([1, 2], [3, 4, 15, 8, 20]),
            ],
            &[[122.388, 93.28], [18.683, -11.465], [-141.071, -175.044]],
        );
        assert_fit(
            &[([0, 1], [9, 6, 4, 1, 0]), ([0, 2], [1, 2, 14, 2, 1]), ([0, 3], [0, 0, 1, 3, 16])],
            &[[60.72, 7.971], [288.277, 198.083], [60.72, -6.521], [-409.717, -543.697]],
        );
        assert_fit(
            &[
                ([0, 1], [0, 0, 1, 1, 98]),
                ([1, 2], [0, 0, 1, 1, 98]),
                ([2, 3], [0, 1, 0, 1, 48]),
                ([3, 0], [6, 0, 1, 0, 0]),
            ],
            &[[1099.786, 851.056], [340.73, 224.521], [-418.326, -540.582], [-1022.19, -1272.573]],
        );
    }

    /// With the added draw the first engine has 200.5 points of 201, a lead of 400 log 401.
    #[test]
    fn a_sweep_gets_a_finite_estimate_and_an_open_interval() {
        let ratings = fit(3, &[([0, 1], SWEEP), ([0, 2], SWEEP), ([1, 2], EVEN)]).unwrap();
        let [top, second, third] = ratings.elos[..] else { panic!() };
        assert!(ratings.swept);
        assert!((top.estimate - second.estimate - 1041.258).abs() < 0.001, "{ratings:?}");
        assert!((second.estimate - third.estimate).abs() < 0.001, "{ratings:?}");
        assert!(top.low > second.high, "{ratings:?}");
        assert_eq!([top.high, second.low], [f64::INFINITY, f64::NEG_INFINITY]);

        let nearly =
            fit(3, &[([0, 1], SWEEP), ([0, 2], [0, 0, 0, 1, 49]), ([1, 2], EVEN)]).unwrap();
        assert!(!nearly.swept && nearly.elos[0].estimate < top.estimate, "{nearly:?}");
    }

    #[test]
    fn a_hundred_engines_that_each_sweep_the_next_keep_their_order() {
        let pairings = (0..100).flat_map(|first| (first + 1..100).map(move |last| [first, last]));
        let ratings = fit(100, &pairings.map(|engines| (engines, SWEEP)).collect::<Vec<_>>());
        let elos = ratings.unwrap().elos;
        assert!(elos.is_sorted_by(|a, b| a.estimate > b.estimate + 400.0), "{elos:?}");
        assert!((elos[0].estimate + elos[99].estimate).abs() < 0.1, "{elos:?}");
    }

    /// Each of two engines is half their difference from the mean.
    #[test]
    fn pairs_that_all_end_alike_still_get_an_interval() {
        let pairs = [0, 0, 100, 0, 0];
        let difference = Pentanomial(pairs).elo().unwrap().high;
        let rating = fit(2, &[([0, 1], pairs)]).unwrap().elos[0].high;
        assert!((1.0..1.1).contains(&(2.0 * rating / difference)), "{rating} and {difference}");
    }

    #[test]
    fn there_is_no_scale_until_all_engines_are_linked() {
        assert!(fit(3, &[([0, 1], EVEN), ([0, 2], [0; 5])]).is_none());
        assert!(fit(4, &[([0, 1], EVEN), ([2, 3], EVEN)]).is_none());
    }
}
