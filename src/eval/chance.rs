//! Chances and odds, worked out in a way that gives the same bits on every machine.

use std::array;

use super::kernel::OUTPUTS;

/// The network's outputs count log-odds in 64ths.
const STEPS_PER_UNIT: f64 = 64.0;
/// Odds beyond some 60,000 to 1 are not told apart.
const MAX_STEPS: i32 = 11 * 64;

/// The logistic function. A library's `exp` may differ between systems, so this has its own.
static LOGISTIC: [f32; 2 * MAX_STEPS as usize + 1] = {
    let x = 1.0 / STEPS_PER_UNIT;
    let growth = 1.0 + x * (1.0 + x / 2.0 * (1.0 + x / 3.0 * (1.0 + x / 4.0)));
    let mut table = [0.0; 2 * MAX_STEPS as usize + 1];
    let (mut steps, mut odds) = (0, 1.0);
    while steps <= MAX_STEPS {
        table[(MAX_STEPS + steps) as usize] = (odds / (1.0 + odds)) as f32;
        table[(MAX_STEPS - steps) as usize] = (1.0 / (1.0 + odds)) as f32;
        odds *= growth;
        steps += 1;
    }
    table
};

/// One of the network's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LogOdds(pub i32);

impl LogOdds {
    pub const SURE: Self = Self(MAX_STEPS);
    pub const HOPELESS: Self = Self(-MAX_STEPS);

    #[inline]
    pub fn chance(self) -> f32 {
        LOGISTIC[(self.0.clamp(-MAX_STEPS, MAX_STEPS) + MAX_STEPS) as usize]
    }

    pub fn odds(self) -> f32 {
        self.chance() / Self(-self.0).chance()
    }

    pub const fn scaled(self, sharpening: InverseTemperature) -> Self {
        Self(self.0 * sharpening.0 / InverseTemperature::ONE.0)
    }

    #[inline]
    fn chance_against(self) -> f32 {
        Self(-self.0).chance()
    }
}

/// A factor on log-odds, in tenths; above one it sharpens the chances. A search averages away many of
/// the network's errors, so the end of its best line is surer than the network says of that board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InverseTemperature(pub i32);

impl InverseTemperature {
    pub const ONE: Self = Self(10);
    /// For the end of a search's line, and for the search for the lead.
    pub const SEARCHED: Self = Self(16);
}

/// The half points that the mover can expect to gain, and to drop.
#[inline]
fn half_points(win: LogOdds, at_least_draw: LogOdds) -> (f32, f32) {
    (win.chance() + at_least_draw.chance(), win.chance_against() + at_least_draw.chance_against())
}

/// The log-odds of the mover's expected score, at 128 for each doubling of the odds. A float's bits,
/// read as an integer, rise almost as its logarithm does, and are the same on every machine.
#[inline]
fn advantage(win: LogOdds, at_least_draw: LogOdds) -> i32 {
    let log = |points: f32| points.to_bits().cast_signed();
    let (gained, dropped) = half_points(win, at_least_draw);
    (log(gained) - log(dropped)) / (1 << 16)
}

/// The [`advantage`] by which a search compares boards. Searching removes much of the network's doubt,
/// so the odds are sharpened first. That changes how a draw ranks beside a gamble, but hardly the scale.
#[inline]
pub(super) fn searched_advantage(win: LogOdds, at_least_draw: LogOdds) -> i32 {
    const SHARPENING: InverseTemperature = InverseTemperature(14);
    advantage(win.scaled(SHARPENING), at_least_draw.scaled(SHARPENING)) * 4 / 5
}

/// The slope of the [`advantage`], in 64ths, as both log-odds rise together.
#[inline]
pub(super) fn sharpness(win: LogOdds, at_least_draw: LogOdds) -> u8 {
    let slope = |odds: LogOdds| odds.chance() * odds.chance_against();
    let (gained, dropped) = half_points(win, at_least_draw);
    (128.0 * (slope(win) + slope(at_least_draw)) / (gained * dropped)) as u8
}

/// Very long odds are poorly known and don't tell a rout from a safe win, so from some 60 to 1
/// on, the mover's likely `lead` in seeds takes over from them.
#[inline]
pub(super) fn with_margin(advantage: i32, lead: Option<impl FnOnce() -> f32>) -> i32 {
    const SETTLED: i32 = 850;
    const HAND_OVER: i32 = 256;
    const SEED: f32 = 20.0;
    let settled = advantage.clamp(-SETTLED, SETTLED);
    let (sign, excess) = (advantage.signum(), advantage - settled);
    let margin = lead.filter(|_| excess != 0).map_or(0, |lead| {
        ((SEED * lead()) as i32 * sign).max(0) * excess.clamp(-HAND_OVER, HAND_OVER) / HAND_OVER
    });
    settled + excess / 6 + margin
}

/// The share of `seeds` that is as likely to be passed as not. It is near the expected share, and
/// needs `odds` for only two sets of targets: a coarse one, and then a fine one.
#[inline]
pub(super) fn median_share(seeds: u8, odds: impl Fn([u8; OUTPUTS]) -> [LogOdds; OUTPUTS]) -> f32 {
    let likely = |odds: &[LogOdds]| odds.iter().map(|it| u8::from(it.0 >= 0)).sum::<u8>();
    let step = seeds / OUTPUTS as u8 + 1;
    let first = step * likely(&odds(array::from_fn(|at| step * (at as u8 + 1))));
    let fine = odds(array::from_fn(|at| first + at as u8));
    let passed = likely(&fine[1..OUTPUTS - 1]);
    // The odds nearly always fall as the target rises, but nothing makes them.
    let (above, below) =
        (fine[usize::from(passed)].0.max(0), fine[usize::from(passed) + 1].0.min(-1));
    f32::from(first + passed) - 0.5 + above as f32 / (above - below) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_the_logistic_function() {
        for steps in -MAX_STEPS..=MAX_STEPS {
            let expected = 1.0 / (1.0 + (-f64::from(steps) / STEPS_PER_UNIT).exp());
            assert!((f64::from(LogOdds(steps).chance()) / expected - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn seeds_count_only_once_the_result_is_settled() {
        assert_eq!(with_margin(500, Some(|| 9.0)), 500);
        assert!(with_margin(-1500, Some(|| -12.0)) < with_margin(-1700, Some(|| -6.0)));
        assert!(with_margin(advantage(LogOdds::SURE, LogOdds::SURE), Some(|| 48.0)) <= 2047);
    }

    #[test]
    fn the_median_lies_where_the_odds_turn() {
        let median = |seeds, at_zero: i32| {
            median_share(seeds, |targets| targets.map(|it| LogOdds(at_zero - 100 * i32::from(it))))
        };
        assert_eq!([median(20, 750), median(20, 700)], [7.0, 6.5]);
        for share in 0..=48 {
            assert_eq!(median(48, 100 * share + 50), share as f32);
        }
    }

    #[test]
    fn a_board_is_the_less_sharp_the_wider_its_draw() {
        let around_even = |gap: i32| sharpness(LogOdds(-gap), LogOdds(gap));
        assert_eq!([0, 128, MAX_STEPS].map(around_even), [64, 26, 0]);
    }

    #[test]
    fn an_advantage_follows_the_expected_points() {
        assert_eq!(advantage(LogOdds::HOPELESS, LogOdds::SURE), 0);
        // Even chances of a win and a draw: three points gained for each dropped.
        assert!((advantage(LogOdds(0), LogOdds::SURE) - 203).abs() < 16);
        assert_eq!(advantage(LogOdds(-9), LogOdds(70)), -advantage(LogOdds(-70), LogOdds(9)));
    }
}
