//! How long an engine may think.

use std::{fmt, str::FromStr, time::Duration};

use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::{notation::quoted, search::Clock};

/// The longest time that can be set, about eleven days. It keeps every sum of times in range.
pub(crate) const MAX_MILLISECONDS: u64 = 1_000_000_000;

/// `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as in cutechess and fastchess: `1+0.01`, `40/1:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    /// The base time is added again after so many moves. Without it, it is for the whole game.
    moves: Option<u32>,
    base_ms: u64,
    increment_ms: u64,
}

/// An engine's clock during a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct GameClock {
    control: TimeControl,
    pub left: Duration,
    pub moves_to_go: Option<u32>,
}

/// The bounds on an engine's search, of which the first reached ends it: `movetime=5,depth=8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limit {
    pub clock: Option<TimeControl>,
    pub movetime_ms: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u8>,
}

impl GameClock {
    /// With no base time, the first move has one increment.
    pub fn start(control: TimeControl) -> Self {
        let left = if control.base_ms == 0 { control.increment_ms } else { control.base_ms };
        Self { control, left: Duration::from_millis(left), moves_to_go: control.moves }
    }

    /// Charges a move. An overstep within the margin is not carried over.
    pub fn press(&mut self, used: Duration) {
        self.left = self.left.saturating_sub(used) + self.reading().increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves.saturating_sub(1));
        if self.moves_to_go == Some(0) {
            self.left += Duration::from_millis(self.control.base_ms);
            self.moves_to_go = self.control.moves;
        }
    }

    /// What an engine is told.
    pub fn reading(self) -> Clock {
        Clock { time: self.left, increment: Duration::from_millis(self.control.increment_ms) }
    }
}

impl FromStr for TimeControl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (moves, times) = text.split_once('/').unwrap_or(("0", text));
            let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
            let (minutes, seconds) = base.split_once(':').unwrap_or(("0", base));
            let moves = Some(moves.parse().ok()?).filter(|&moves| moves > 0);
            let base_ms = 60 * milliseconds(minutes)? + milliseconds(seconds)?;
            let increment_ms = milliseconds(increment)?;
            let is_in_range = base_ms + increment_ms > 0 && base_ms <= MAX_MILLISECONDS;
            is_in_range.then_some(Self { moves, base_ms, increment_ms })
        };
        let expected = "a clock in seconds, to the millisecond, such as 1+0.01, 1:30+1 or 40/60";
        parse().with_context(|| format!("{} is not {expected}", quoted(text)))
    }
}

fn milliseconds(seconds: &str) -> Option<u64> {
    let exact = seconds.parse::<f64>().ok()? * 1000.0;
    let is_whole = (exact - exact.round()).abs() < 1e-6;
    (is_whole && (0.0..=MAX_MILLISECONDS as f64).contains(&exact)).then(|| exact.round() as u64)
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", self.base_ms as f64 / 1000.0, self.increment_ms as f64 / 1000.0)
    }
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut limit = Self::default();
        for part in text.split(',') {
            match part.trim().split_once('=') {
                Some(("clock", value)) => limit.clock = Some(value.parse()?),
                Some(("movetime", value)) => {
                    limit.movetime_ms = Some(count(value, MAX_MILLISECONDS)?);
                }
                Some(("nodes", value)) => limit.nodes = Some(count(value, u64::MAX)?),
                Some(("depth", value)) => limit.depth = Some(count(value, u8::MAX.into())? as u8),
                _ => bail!(
                    "{} is none of clock=TIME, movetime=MS, nodes=N and depth=N",
                    quoted(part)
                ),
            }
        }
        let has_two_times = limit.clock.is_some() && limit.movetime_ms.is_some();
        ensure!(!has_two_times, "a clock and a time a move can't be combined");
        Ok(limit)
    }
}

fn count(text: &str, most: u64) -> Result<u64> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.with_context(|| format!("{} is not a whole number from 1 to {most}", quoted(text)))
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.clock.map(|clock| format!("clock={clock}")),
            self.movetime_ms.map(|movetime| format!("movetime={movetime}")),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
            self.depth.map(|depth| format!("depth={depth}")),
        ];
        f.pad(&parts.into_iter().flatten().collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn limits_read_back_as_written() {
        for text in ["clock=1+0.01", "clock=0.007+0,depth=3", "movetime=5,nodes=1000,depth=255"] {
            assert_eq!(text.parse::<Limit>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_clock_is_read_as_in_cutechess() {
        for (text, meant) in [
            ("10", "10+0"),
            ("0+0.05", "0+0.05"),
            ("1:30+1", "90+1"),
            ("40/60+1", "40/60+1"),
            ("40/2:00.5", "40/120.5+0"),
            ("0/20+0.2", "20+0.2"),
        ] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_its_next_period() {
        let after_each_move = |text: &str| {
            let mut clock = GameClock::start(text.parse().unwrap());
            [0, 1, 2, 3].map(|_| {
                let before = (clock.left.as_millis(), clock.moves_to_go.unwrap_or(0));
                clock.press(Duration::from_millis(30));
                before
            })
        };
        assert_eq!(after_each_move("2/1+0.01"), [(1000, 2), (980, 1), (1960, 2), (1940, 1)]);
        assert_eq!(after_each_move("0+0.05"), [(50, 0), (70, 0), (90, 0), (110, 0)]);
        assert_eq!(after_each_move("0.04+0.01"), [(40, 0), (20, 0), (10, 0), (10, 0)]);
    }

    #[test]
    fn bad_limits_are_refused() {
        let clocks =
            ["0", "1+-1", "1+0.0001", "nan", "1e30", "40/", "/1", "1:2:3", "99999:0", "1/2/3"];
        let clocks = clocks.map(|clock| format!("clock={clock}"));
        let others = ["", "time=5", "depth=256", "nodes=0", "movetime=1.5", "clock=1,movetime=1"];
        for text in clocks.iter().map(String::as_str).chain(others) {
            assert!(text.parse::<Limit>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(2000)
        })]

        #[test]
        fn any_text_is_refused_or_reads_back_as_the_same_clock(
            text in "([0-9]{1,3}|[0-9]{9,20}|[/:+.]|-|e|inf| |½){1,7}",
        ) {
            if let Ok(clock) = text.parse::<TimeControl>() {
                prop_assert_eq!(clock.to_string().parse::<TimeControl>().ok(), Some(clock));
                prop_assert!(!GameClock::start(clock).left.is_zero());
            }
        }
    }
}
