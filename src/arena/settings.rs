//! All that decides a match's games: the engines, the format, and the schedule that follows.
//!
//! The settings are saved in `match.json`, so their fields keep their names.

use std::{str::FromStr, time::Duration};

use anyhow::{Error, Result, ensure};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{limit::Limit, statistics::Sprt};
use crate::{game::Rules, notation::quoted, protocol::Dialect};

const MAX_ENGINES: usize = 100;
const MAX_GAMES: u64 = 10_000_000;
const MAX_SPRT_ELO: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub engines: Vec<EngineConfig>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Format {
    /// Every engine meets every other.
    RoundRobin,
    /// The first engine meets every other.
    Gauntlet,
    /// The first to win more than half of so many games.
    BestOf(u16),
}

/// Ways to end a game before the rules do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    /// The lead in seeds that both engines must agree on.
    pub resign_seeds: Option<u8>,
    pub max_plies: Option<u32>,
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        let engines = self.engines.len();
        ensure!((2..=MAX_ENGINES).contains(&engines), "a match takes 2 to {MAX_ENGINES} engines");
        for (number, config) in (1..).zip(&self.engines) {
            let flags = "--movetime, --clock, --nodes, --depth or its own --limit";
            ensure!(config.limit != Limit::default(), "engine {number} has no limit: give {flags}");
        }
        ensure!((1..=MAX_GAMES).contains(&self.games), "--games takes 1 to {MAX_GAMES}");
        if let Format::BestOf(games) = self.format {
            ensure!(engines == 2, "--best-of takes exactly two engines");
            ensure!(games % 2 == 1, "--best-of takes an odd number");
        }
        if let Some(Sprt { elo0, elo1, alpha, beta }) = self.sprt {
            ensure!(engines == 2, "--sprt takes exactly two engines");
            let is_in_order = -MAX_SPRT_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_SPRT_ELO;
            ensure!(is_in_order, "--sprt takes ELO0 below ELO1, both within {MAX_SPRT_ELO} of 0");
            let are_rates = [alpha, beta].iter().all(|&rate| 0.0 < rate && rate < 0.5);
            ensure!(are_rates, "--alpha and --beta take a number between 0 and 0.5");
        }
        Ok(())
    }

    /// The size of the suite, with which its identity begins.
    pub(super) fn opening_count(&self) -> u64 {
        self.openings.split(' ').next().and_then(|count| count.parse().ok()).unwrap_or(0)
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

/// An engine as the user entered it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EngineConfig {
    /// The program and its arguments; never empty.
    pub command: Vec<String>,
    /// `None` takes the name that the engine gives.
    pub name: Option<String>,
    /// `None` finds it out.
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

impl FromStr for EngineOption {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let is_valid = !name.trim().is_empty() && !text.contains(char::is_control);
        ensure!(is_valid, "{} is not NAME=VALUE on one line", quoted(text));
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

/// An engine's place on the command line, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EngineId(pub usize);

/// A game's place in its match, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GameNumber(pub u64);

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    pub number: GameNumber,
    /// In each round, every pairing plays the same opening with both colours.
    pub round: u64,
    /// South's engine and North's.
    pub engines: [EngineId; 2],
}

/// Who plays whom in each game, worked out from the game's number alone.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pairings: Vec<[EngineId; 2]>,
    games_per_pairing: u64,
    second_starts: bool,
}

impl Schedule {
    pub fn new(settings: &Settings) -> Self {
        Self::of(settings.format, settings.engines.len(), settings.games, settings.seed)
    }

    fn of(format: Format, engines: usize, games_per_pairing: u64, seed: u64) -> Self {
        let firsts = if format == Format::Gauntlet { 1 } else { engines };
        let pairings = (0..firsts)
            .flat_map(|first| (first + 1..engines).map(move |second| [first, second].map(EngineId)))
            .collect();
        let draws_lots = matches!(format, Format::BestOf(_));
        let second_starts = draws_lots && ChaCha8Rng::seed_from_u64(seed).random();
        Self { pairings, games_per_pairing, second_starts }
    }

    pub fn games(&self) -> u64 {
        self.games_per_pairing * self.pairings.len() as u64
    }

    pub fn fixture(&self, number: GameNumber) -> Option<Fixture> {
        let index = number.0.checked_sub(1).filter(|&index| index < self.games())?;
        let games_per_round = 2 * self.pairings.len() as u64;
        let (round, place) = (index / games_per_round, index % games_per_round);
        // An odd number of games leaves the last round without its return games.
        let is_half_round = round == self.games_per_pairing / 2;
        let (pairing, is_return) =
            if is_half_round { (place, false) } else { (place / 2, place % 2 == 1) };
        let [first, second] = self.pairings[pairing as usize];
        let engines =
            if is_return == self.second_starts { [first, second] } else { [second, first] };
        Some(Fixture { number, round, engines })
    }

    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        (1..).map_while(|number| self.fixture(GameNumber(number)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each game as its round, South and North.
    fn games(format: Format, engines: usize, games: u64, seed: u64) -> String {
        let schedule = Schedule::of(format, engines, games, seed);
        let show = |Fixture { round, engines: [south, north], .. }| {
            format!("{round}:{}{}", south.0, north.0)
        };
        schedule.fixtures().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_round_robin_gives_every_pairing_both_colours() {
        assert_eq!(games(Format::RoundRobin, 2, 4, 0), "0:01 0:10 1:01 1:10");
        assert_eq!(
            games(Format::RoundRobin, 3, 3, 0),
            "0:01 0:10 0:02 0:20 0:12 0:21 1:01 1:02 1:12"
        );
    }

    #[test]
    fn a_gauntlet_pairs_only_the_first_engine() {
        assert_eq!(games(Format::Gauntlet, 4, 2, 0), "0:01 0:10 0:02 0:20 0:03 0:30");
    }

    #[test]
    fn best_of_draws_lots_and_then_alternates() {
        let count =
            |order| (0..100).filter(|&seed| games(Format::BestOf(5), 2, 3, seed) == order).count();
        let (first, second) = (count("0:01 0:10 1:01"), count("0:10 0:01 1:10"));
        assert_eq!(first + second, 100);
        assert!(first.min(second) > 35, "{first} to {second}");
    }
}
