//! Chances and odds, worked out in a way that gives the same bits on every machine.

use std::hint::select_unpredictable;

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

/// The log-odds of the mover's expected score, at 128 for each doubling of the odds. A float's bits,
/// read as an integer, rise almost as its logarithm does, and are the same on every machine.
#[inline]
pub(super) fn advantage(win: LogOdds, at_least_draw: LogOdds) -> i32 {
    let log = |points: f32| points.to_bits().cast_signed();
    let gained = win.chance() + at_least_draw.chance();
    let dropped = win.chance_against() + at_least_draw.chance_against();
    (log(gained) - log(dropped)) / (1 << 16)
}

/// Very long odds are poorly known and don't tell a rout from a safe win, so from some 100 to 1
/// on, the mover's likely `lead` in seeds takes over from them.
#[inline]
pub(super) fn with_margin(advantage: i32, lead: impl FnOnce() -> f32) -> i32 {
    const SETTLED: i32 = 850;
    const HAND_OVER: i32 = 256;
    const SEED: f32 = 20.0;
    let (sign, excess) = (advantage.signum(), advantage.abs() - SETTLED);
    if excess <= 0 {
        return advantage;
    }
    let margin = ((SEED * lead()) as i32 * sign).max(0) * excess.min(HAND_OVER) / HAND_OVER;
    sign * (SETTLED + excess / 6 + margin)
}

/// The share of `seeds` that is as likely to be passed as not. It is near the expected share, and
/// needs `odds` for only a few targets.
#[inline]
pub(super) fn median_share(seeds: u8, odds: impl Fn(u8) -> LogOdds) -> f32 {
    let (mut likely, mut unlikely) = ((0, LogOdds::SURE), (seeds + 1, LogOdds::HOPELESS));
    while likely.0 + 1 < unlikely.0 {
        let target = likely.0.midpoint(unlikely.0);
        let found = (target, odds(target));
        (likely, unlikely) =
            select_unpredictable(found.1.0 >= 0, (found, unlikely), (likely, found));
    }
    let (above, below) = (likely.1.0 as f32, unlikely.1.0 as f32);
    f32::from(likely.0) - 0.5 + above / (above - below)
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
        assert_eq!(with_margin(500, || 9.0), 500);
        assert!(with_margin(-1500, || -12.0) < with_margin(-1700, || -6.0));
        assert!(with_margin(advantage(LogOdds::SURE, LogOdds::SURE), || 48.0) <= 2047);
    }

    #[test]
    fn the_median_lies_where_the_odds_turn() {
        assert_eq!(median_share(20, |target| LogOdds(750 - 100 * i32::from(target))), 7.0);
        assert_eq!(median_share(20, |target| LogOdds(700 - 100 * i32::from(target))), 6.5);
        assert_eq!(
            [LogOdds::HOPELESS, LogOdds::SURE].map(|all| median_share(9, |_| all)),
            [0.0, 9.0]
        );
    }

    #[test]
    fn an_advantage_follows_the_expected_points() {
        assert_eq!(advantage(LogOdds::HOPELESS, LogOdds::SURE), 0);
        // Even chances of a win and a draw: three points gained for each dropped.
        assert!((advantage(LogOdds(0), LogOdds::SURE) - 203).abs() < 16);
        assert_eq!(advantage(LogOdds(-9), LogOdds(70)), -advantage(LogOdds(-70), LogOdds(9)));
    }
}
