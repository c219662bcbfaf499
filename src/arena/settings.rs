//! All that decides a match's games. It is saved with them, so its fields keep their names.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{entrant::Entrant, limit::Limit, stats::Sprt};
use crate::game::Rules;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub engines: Vec<Entrant>,
    #[serde(with = "StoredRules")]
    pub rules: Rules,
    pub format: Format,
    /// For each pairing; a cap where the format or a test may end the match sooner.
    pub games: u64,
    pub seed: u64,
    /// The [`identity`](super::openings::Openings::identity) of the suite.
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

impl Format {
    /// The default cap on the games of a match that ends by itself: a best-of, or else an SPRT.
    pub fn default_games(self) -> u64 {
        match self {
            // Draws don't count, so there may be many more games than the number says.
            Self::BestOf(games) => 10 * u64::from(games.max(1)),
            Self::RoundRobin | Self::Gauntlet => 100_000,
        }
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

    /// Whether a verdict may end the match before its last game.
    pub(super) fn seeks_verdict(&self) -> bool {
        self.sprt.is_some() || matches!(self.format, Format::BestOf(_))
    }

    /// The size of the suite, with which its identity begins.
    pub(super) fn opening_count(&self) -> u64 {
        self.openings.split(' ').next().and_then(|count| count.parse().ok()).unwrap_or(0)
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
