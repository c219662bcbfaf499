//! Running totals of a match, or of several runs of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::{
    result::{Cause, GameSummary, SIDES, Thinking},
    schedule::{EngineId, Schedule},
    settings::{Format, Settings},
    stats::{Encounter, Pentanomial, Ratings, SprtState},
};
use crate::notation::joined;

/// A match that seeks a verdict gives up when every opening has been played, and then so many pairs
/// in a row have held a copy.
const MAX_COPIED_PAIRS: u64 = 50;

/// One player's results against an opponent, or against several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Score {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The complete pairs that hold no copy. Elo, ratings and the SPRT rest on these alone.
    pub pentanomial: Pentanomial,
}

impl Score {
    pub const fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub const fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    fn reversed(self) -> Self {
        let pentanomial = self.pentanomial.reversed();
        Self { wins: self.losses, losses: self.wins, pentanomial, ..self }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
            pentanomial: self.pentanomial + other.pentanomial,
        }
    }
}

/// How an engine behaved, apart from its score.
#[derive(Clone, Debug, Default)]
pub(super) struct Conduct {
    pub thinking: Thinking,
    pub forfeits: BTreeMap<Cause, u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(super) settings: Settings,
    pub(super) names: Vec<String>,
    pub(super) schedule: Schedule,
    /// One for each run.
    pub(super) seeds: Vec<u64>,
    pub(super) planned_games: u64,
    /// By pairing, for its first engine.
    pub(super) scores: Vec<Score>,
    pub(super) conduct: Vec<Conduct>,
    pub(super) endings: BTreeMap<Cause, u64>,
    /// The games that wait for the other of their pair, by round and pairing: the half points that
    /// the pairing's first engine took, or `None` for a copy.
    open_pairs: HashMap<(u64, usize), Option<usize>>,
    originals: Originals,
    pub(super) copies: u64,
    copied_pairs_in_a_row: u64,
    /// Each engine's wins in games that are no copies.
    original_wins: Vec<u64>,
}

/// The games that copy no earlier one.
///
/// A copy has the same engines on the same sides, and ends in the same position after the same
/// moves. Openings may transpose or continue each other, so the moves are compared from the end,
/// back to where either game left its opening. Written backwards, one game then starts with the
/// other, which makes them neighbours in sorted order.
#[derive(Clone, Debug, Default)]
struct Originals(BTreeSet<String>);

impl Originals {
    /// Adds the game and returns `true`, unless it is a copy.
    fn insert(&mut self, GameSummary { fixture, end, moves, .. }: &GameSummary) -> bool {
        let mut key = format!("{} {} {end} ", fixture.south.0, fixture.north.0);
        key.extend(joined(moves).chars().rev());
        let before = self.0.range::<String, _>(..&key).next_back();
        let after = self.0.range::<String, _>(&key..).next();
        let is_copy = before.is_some_and(|shorter| key.starts_with(shorter))
            || after.is_some_and(|longer| longer.starts_with(&key));
        !is_copy && self.0.insert(key)
    }
}

impl Tally {
    pub(super) fn new(settings: &Settings, names: &[String], results: &[GameSummary]) -> Self {
        let schedule = Schedule::new(settings);
        let mut tally = Self {
            settings: settings.clone(),
            names: names.to_vec(),
            seeds: vec![settings.seed],
            planned_games: schedule.games(),
            scores: vec![Score::default(); schedule.pairings().len()],
            conduct: vec![Conduct::default(); names.len()],
            schedule,
            endings: BTreeMap::new(),
            open_pairs: HashMap::new(),
            originals: Originals::default(),
            copies: 0,
            copied_pairs_in_a_row: 0,
            original_wins: vec![0; names.len()],
        };
        results.iter().for_each(|result| tally.add(result));
        tally
    }

    /// Adds another run of the match, whose games pair only with each other.
    pub(super) fn add_run(&mut self, settings: &Settings, results: &[GameSummary]) {
        self.seeds.push(settings.seed);
        self.planned_games += Schedule::new(settings).games();
        self.open_pairs.clear();
        results.iter().for_each(|result| self.add(result));
    }

    pub(super) fn add(&mut self, result: &GameSummary) {
        self.add_score(result);
        *self.endings.entry(result.cause).or_default() += 1;
        for side in SIDES {
            let conduct = &mut self.conduct[result.fixture.engine(side).0];
            conduct.thinking += result.thinking[side];
            if result.cause.is_forfeit() && result.winner != Some(side) {
                *conduct.forfeits.entry(result.cause).or_default() += 1;
            }
        }
    }

    fn add_score(&mut self, game: &GameSummary) {
        let GameSummary { fixture, winner, .. } = *game;
        let [first, _] = self.schedule.pairings()[fixture.pairing];
        let score = &mut self.scores[fixture.pairing];
        let (count, halves) = match winner {
            Some(side) if fixture.engine(side) == first => (&mut score.wins, 2),
            Some(_) => (&mut score.losses, 0),
            None => (&mut score.draws, 1),
        };
        *count += 1;

        let is_original = self.originals.insert(game);
        if !is_original {
            self.copies += 1;
        } else if let Some(side) = winner {
            self.original_wins[fixture.engine(side).0] += 1;
        }

        let (pair, halves) = ((fixture.round, fixture.pairing), is_original.then_some(halves));
        match (self.open_pairs.remove(&pair), halves) {
            (None, _) => _ = self.open_pairs.insert(pair, halves),
            (Some(Some(earlier)), Some(halves)) => {
                score.pentanomial.0[earlier + halves] += 1;
                self.copied_pairs_in_a_row = 0;
            }
            _ if fixture.round >= self.settings.opening_count() => self.copied_pairs_in_a_row += 1,
            _ => {}
        }
    }

    pub fn games(&self) -> u64 {
        self.endings.values().sum()
    }

    /// `None` if the two don't meet.
    pub(super) fn score(&self, engine: EngineId, opponent: EngineId) -> Option<Score> {
        let find = |pairing| self.schedule.pairings().iter().position(|&known| known == pairing);
        let reversed = || Some(self.scores[find([opponent, engine])?].reversed());
        find([engine, opponent]).map(|pairing| self.scores[pairing]).or_else(reversed)
    }

    pub(super) fn ratings(&self) -> Option<Ratings> {
        let encounter = |(pairing, score): (&[EngineId; 2], &Score)| Encounter {
            engines: pairing.map(|engine| engine.0),
            pairs: score.pentanomial,
        };
        let encounters = self.schedule.pairings().iter().zip(&self.scores).map(encounter);
        Ratings::fit(self.names.len(), &encounters.collect::<Vec<_>>())
    }

    pub(super) fn sprt(&self) -> Option<SprtState> {
        Some(self.settings.sprt?.state(self.scores[0].pentanomial))
    }

    /// The engine that has the wins that a single best-of match asks for.
    pub(super) fn winner(&self) -> Option<EngineId> {
        let (Format::BestOf(games), [_]) = (self.settings.format, &self.seeds[..]) else {
            return None;
        };
        self.original_wins.iter().position(|&wins| wins > u64::from(games / 2)).map(EngineId)
    }

    fn is_decided(&self) -> bool {
        self.winner().is_some() || self.sprt().is_some_and(|sprt| sprt.accepted.is_some())
    }

    /// Whether the match has given up on a verdict, since its engines only repeat their games.
    pub(super) fn is_exhausted(&self) -> bool {
        self.settings.seeks_verdict()
            && self.copied_pairs_in_a_row >= MAX_COPIED_PAIRS
            && !self.is_decided()
    }

    pub fn is_complete(&self) -> bool {
        self.games() == self.planned_games || self.is_decided() || self.is_exhausted()
    }
}
