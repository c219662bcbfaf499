//! All that decides a match's games. It is saved with them, so its fields keep their names.

use std::{str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Limit, Sprt};
use crate::{game::Rules, notation::quoted, protocol::Dialect};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub engines: Vec<Entrant>,
    #[serde(with = "StoredRules")]
    pub rules: Rules,
    pub format: Format,
    /// For each pairing; a cap where the format or a test may end the match sooner.
    pub games: u64,
    pub seed: u64,
    /// The [`identity`](super::Openings::identity) of the suite.
    pub openings: String,
    pub margin_ms: Option<u64>,
    pub timeout_ms: Option<u64>,
    pub sprt: Option<Sprt>,
    pub adjudication: Adjudication,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    /// Every engine meets every other.
    RoundRobin,
    /// The first engine meets every other.
    Gauntlet,
    /// The first to win more than half of so many games.
    BestOf(u16),
}

/// An engine as the user entered it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    /// The program and its arguments; never empty.
    pub command: Vec<String>,
    /// `None` takes the name that the engine gives.
    pub name: Option<String>,
    /// `None` finds it out.
    #[serde(with = "dialect_name")]
    pub dialect: Option<Dialect>,
    pub options: Vec<EngineOption>,
    pub limit: Limit,
}

/// `NAME=VALUE`, or `NAME` alone for a button.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EngineOption {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not NAME=VALUE on one line")]
pub(crate) struct BadOption(String);

impl FromStr for EngineOption {
    type Err = BadOption;

    fn from_str(text: &str) -> Result<Self, BadOption> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if name.trim().is_empty() || text.contains(char::is_control) {
            return Err(BadOption(quoted(text)));
        }
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

/// Ways to end a game before the rules do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    /// The lead in seeds that both engines must agree on.
    pub resign_seeds: Option<u8>,
    pub max_plies: Option<u32>,
}

const MAX_ENGINES: usize = 100;
const MAX_GAMES: u64 = 10_000_000;
const MAX_SPRT_ELO: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error("a match takes 2 to {MAX_ENGINES} engines")]
    Engines,
    #[error(
        "engine {0} has no limit: give --movetime, --clock, --nodes, --depth or its own --limit"
    )]
    NoLimit(usize),
    #[error("--games takes 1 to {MAX_GAMES}")]
    Games,
    #[error("{0} takes exactly two engines")]
    NotTwo(&'static str),
    #[error("--best-of takes an odd number")]
    EvenBestOf,
    #[error("--sprt takes ELO0 below ELO1, both within {MAX_SPRT_ELO} of 0")]
    SprtBounds,
    #[error("--alpha and --beta take a number between 0 and 0.5")]
    SprtErrorRates,
}

impl Settings {
    pub fn check(&self) -> Result<(), SettingsError> {
        use SettingsError::*;
        let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
        let engines = self.engines.len();
        require((2..=MAX_ENGINES).contains(&engines), Engines)?;
        for (number, entrant) in (1..).zip(&self.engines) {
            require(entrant.limit != Limit::default(), NoLimit(number))?;
        }
        require((1..=MAX_GAMES).contains(&self.games), Games)?;
        if let Format::BestOf(games) = self.format {
            require(engines == 2, NotTwo("--best-of"))?;
            require(games % 2 == 1, EvenBestOf)?;
        }
        if let Some(Sprt { elo0, elo1, alpha, beta }) = self.sprt {
            require(engines == 2, NotTwo("--sprt"))?;
            require(-MAX_SPRT_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_SPRT_ELO, SprtBounds)?;
            require([alpha, beta].iter().all(|&rate| 0.0 < rate && rate < 0.5), SprtErrorRates)?;
        }
        Ok(())
    }

    /// How far past a time a move an engine may go.
    pub(super) fn move_time_margin(&self) -> Duration {
        Duration::from_millis(self.margin_ms.unwrap_or(1000))
    }

    /// How far past its clock an engine may go.
    pub(super) fn clock_margin(&self) -> Duration {
        Duration::from_millis(self.margin_ms.unwrap_or(100))
    }

    /// The wait for a move that has only a depth or node limit.
    pub(super) fn search_timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(60_000))
    }

    /// The wait for `readyok`.
    pub(super) fn ready_timeout(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(10_000))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rules", rename_all = "snake_case")]
enum StoredRules {
    Abapa,
    Awari,
}

mod dialect_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use crate::protocol::Dialect;

    pub fn serialize<S: Serializer>(dialect: &Option<Dialect>, to: S) -> Result<S::Ok, S::Error> {
        dialect.map(Dialect::name).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Dialect>, D::Error> {
        let find = |name: String| {
            let dialect = [Dialect::Uci, Dialect::Ugi].into_iter().find(|d| d.name() == name);
            dialect.ok_or_else(|| D::Error::unknown_variant(&name, &["uci", "ugi"]))
        };
        Option::deserialize(from)?.map(find).transpose()
    }
}
