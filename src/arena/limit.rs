//! How long an engine may think.

use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

use crate::notation::quoted;

/// The longest time that can be set, about eleven days. It keeps every sum of times in range.
pub(crate) const MAX_MILLISECONDS: u64 = 1_000_000_000;

/// Time for a game, and time gained by each move. It is written in seconds: `1+0.01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    base_ms: u64,
    increment_ms: u64,
}

/// The bounds on an engine's search, of which the first reached ends it: `movetime=5,depth=8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limit {
    pub clock: Option<TimeControl>,
    pub movetime_ms: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LimitError {
    #[error("{0} is not a clock in seconds, to the millisecond, such as 10 or 1+0.01")]
    Clock(String),
    #[error("{0} is not a whole number from 1 to {1}")]
    Number(String, u64),
    #[error("{0} is none of clock=SECONDS+INCREMENT, movetime=MS, nodes=N and depth=N")]
    Kind(String),
    #[error("a clock and a time a move can't be combined")]
    TwoTimes,
}

impl TimeControl {
    pub const fn base(self) -> Duration {
        Duration::from_millis(self.base_ms)
    }

    pub const fn increment(self) -> Duration {
        Duration::from_millis(self.increment_ms)
    }
}

impl FromStr for TimeControl {
    type Err = LimitError;

    fn from_str(text: &str) -> Result<Self, LimitError> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (milliseconds(base), milliseconds(increment)) {
            (Some(base_ms @ 1..), Some(increment_ms)) => Ok(Self { base_ms, increment_ms }),
            _ => Err(LimitError::Clock(quoted(text))),
        }
    }
}

fn milliseconds(seconds: &str) -> Option<u64> {
    let exact = seconds.parse::<f64>().ok()? * 1000.0;
    let is_whole = (exact - exact.round()).abs() < 1e-6;
    (is_whole && (0.0..=MAX_MILLISECONDS as f64).contains(&exact)).then(|| exact.round() as u64)
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.base_ms as f64 / 1000.0, self.increment_ms as f64 / 1000.0)
    }
}

impl FromStr for Limit {
    type Err = LimitError;

    fn from_str(text: &str) -> Result<Self, LimitError> {
        let mut limit = Self::default();
        for part in text.split(',') {
            match part.trim().split_once('=') {
                Some(("clock", value)) => limit.clock = Some(value.parse()?),
                Some(("movetime", value)) => {
                    limit.movetime_ms = Some(count(value, MAX_MILLISECONDS)?);
                }
                Some(("nodes", value)) => limit.nodes = Some(count(value, u64::MAX)?),
                Some(("depth", value)) => limit.depth = Some(count(value, u8::MAX.into())? as u8),
                _ => return Err(LimitError::Kind(quoted(part))),
            }
        }
        if limit.clock.is_some() && limit.movetime_ms.is_some() {
            return Err(LimitError::TwoTimes);
        }
        Ok(limit)
    }
}

fn count(text: &str, most: u64) -> Result<u64, LimitError> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| LimitError::Number(quoted(text), most))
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
    use super::*;

    #[test]
    fn limits_read_back_as_written() {
        for text in ["clock=1+0.01", "clock=0.007+0,depth=3", "movetime=5,nodes=1000,depth=255"] {
            assert_eq!(text.parse::<Limit>().unwrap().to_string(), text);
        }
        let clock: TimeControl = "1.5+0.01".parse().unwrap();
        assert_eq!([clock.base(), clock.increment()], [1500, 10].map(Duration::from_millis));
    }

    #[test]
    fn bad_limits_are_refused() {
        let clocks = ["clock=0+1", "clock=1+-1", "clock=1+0.0001", "clock=nan", "clock=1e30"];
        let others = ["", "time=5", "depth=256", "nodes=0", "movetime=1.5", "clock=1,movetime=1"];
        for text in clocks.iter().chain(&others) {
            assert!(text.parse::<Limit>().is_err(), "{text}");
        }
    }
}
