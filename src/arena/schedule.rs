//! Who plays whom in each game, worked out from the game's number alone.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::settings::{Format, Settings};
use crate::game::Side;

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

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pairings: Vec<[EngineId; 2]>,
    games_a_pairing: u64,
    second_starts: bool,
}

impl Schedule {
    pub fn new(settings: &Settings) -> Self {
        Self::of(settings.format, settings.engines.len(), settings.games, settings.seed)
    }

    fn of(format: Format, engines: usize, games_a_pairing: u64, seed: u64) -> Self {
        let firsts = if format == Format::Gauntlet { 1 } else { engines };
        let pairings = (0..firsts)
            .flat_map(|first| (first + 1..engines).map(move |second| [first, second].map(EngineId)))
            .collect();
        let draws_lots = matches!(format, Format::BestOf(_));
        let second_starts = draws_lots && ChaCha8Rng::seed_from_u64(seed).random();
        Self { pairings, games_a_pairing, second_starts }
    }

    /// The engines that meet, each in the order of the command line.
    pub fn pairings(&self) -> &[[EngineId; 2]] {
        &self.pairings
    }

    pub fn games(&self) -> u64 {
        self.games_a_pairing * self.pairings.len() as u64
    }

    pub fn games_a_round(&self) -> u64 {
        2 * self.pairings.len() as u64
    }

    pub fn fixture(&self, number: GameNumber) -> Option<Fixture> {
        let index = number.0.checked_sub(1).filter(|&index| index < self.games())?;
        let (round, place) = (index / self.games_a_round(), index % self.games_a_round());
        // An odd number of games leaves the last round without its return games.
        let is_half_round = round == self.games_a_pairing / 2;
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
