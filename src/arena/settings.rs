//! All that decides a match's games: the engines, the format, and the schedule that follows.
//!
//! The settings are saved in `match.json`, so their fields keep their names.

use std::{str::FromStr, time::Duration};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{limit::Limit, statistics::Sprt};
use crate::{
    game::{Rules, Side},
    notation::quoted,
    protocol::Dialect,
};

const MAX_ENGINES: usize = 100;
const MAX_GAMES: u64 = 10_000_000;
const MAX_SPRT_ELO: f64 = 1000.0;
const MAX_NAME_CHARS: usize = 100;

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
        for (number, config) in (1..).zip(&self.engines) {
            require(config.limit != Limit::default(), NoLimit(number))?;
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

    /// How far past its `movetime` an engine may go.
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

#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineConfigError {
    #[error(transparent)]
    Quoting(#[from] shell_words::ParseError),
    #[error("the command is empty")]
    NoProgram,
    #[error("a name is 1 to {MAX_NAME_CHARS} characters on one line")]
    Name,
    #[error("{0} is not NAME=VALUE on one line")]
    Option(String),
}

/// A program and its arguments, from a command that is quoted as for a POSIX shell.
pub(crate) fn split_command(text: &str) -> Result<Vec<String>, EngineConfigError> {
    let words = shell_words::split(text)?;
    let has_program = words.first().is_some_and(|program| !program.is_empty());
    has_program.then_some(words).ok_or(EngineConfigError::NoProgram)
}

/// The name without the space around it, if it fits in a report and a game's tags.
pub(crate) fn check_name(text: &str) -> Result<String, EngineConfigError> {
    let name = text.trim();
    let fits =
        (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !text.contains(char::is_control);
    fits.then(|| name.to_owned()).ok_or(EngineConfigError::Name)
}

impl FromStr for EngineOption {
    type Err = EngineConfigError;

    fn from_str(text: &str) -> Result<Self, EngineConfigError> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if name.trim().is_empty() || text.contains(char::is_control) {
            return Err(EngineConfigError::Option(quoted(text)));
        }
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

/// An engine's place on the command line, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// An index into [`Schedule::pairings`].
    pub pairing: usize,
    pub south: EngineId,
    pub north: EngineId,
}

impl Fixture {
    pub const fn engine(self, side: Side) -> EngineId {
        match side {
            Side::South => self.south,
            Side::North => self.north,
        }
    }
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

    /// The engines that meet, each in the order of the command line.
    pub fn pairings(&self) -> &[[EngineId; 2]] {
        &self.pairings
    }

    pub fn games(&self) -> u64 {
        self.games_per_pairing * self.pairings.len() as u64
    }

    fn games_per_round(&self) -> u64 {
        2 * self.pairings.len() as u64
    }

    pub fn fixture(&self, number: GameNumber) -> Option<Fixture> {
        let index = number.0.checked_sub(1).filter(|&index| index < self.games())?;
        let (round, place) = (index / self.games_per_round(), index % self.games_per_round());
        // An odd number of games leaves the last round without its return games.
        let is_half_round = round == self.games_per_pairing / 2;
        let (pairing, is_return) =
            if is_half_round { (place, false) } else { (place / 2, place % 2 == 1) };
        let pairing = pairing as usize;
        let [first, second] = self.pairings[pairing];
        let (south, north) =
            if is_return == self.second_starts { (first, second) } else { (second, first) };
        Some(Fixture { number, round, pairing, south, north })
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
        let show = |game: Fixture| format!("{}:{}{}", game.round, game.south.0, game.north.0);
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
