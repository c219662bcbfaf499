//! Running totals of a match, or of several runs of it.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::{
    result::{Cause, GameSummary, SIDES, Thinking},
    schedule::{EngineId, Schedule},
    settings::{Format, Settings},
    stats::{Encounter, Pentanomial, Ratings, SprtState},
};

/// One player's results against an opponent, or against several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Score {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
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
    /// For each pair of games of which only one has ended, by round and pairing: the half points
    /// that the pairing's first engine took in it.
    open_pairs: HashMap<(u64, usize), usize>,
    distinct_games: HashSet<(EngineId, EngineId, u64)>,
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
            distinct_games: HashSet::new(),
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
        let fixture = result.fixture;
        self.distinct_games.insert((fixture.south, fixture.north, result.fingerprint));
    }

    fn add_score(&mut self, &GameSummary { fixture, winner, .. }: &GameSummary) {
        let [first, _] = self.schedule.pairings()[fixture.pairing];
        let score = &mut self.scores[fixture.pairing];
        let (count, halves) = match winner {
            Some(side) if fixture.engine(side) == first => (&mut score.wins, 2),
            Some(_) => (&mut score.losses, 0),
            None => (&mut score.draws, 1),
        };
        *count += 1;
        let pair = (fixture.round, fixture.pairing);
        match self.open_pairs.remove(&pair) {
            Some(earlier) => score.pentanomial.0[earlier + halves] += 1,
            None => _ = self.open_pairs.insert(pair, halves),
        }
    }

    pub fn games(&self) -> u64 {
        self.endings.values().sum()
    }

    /// Games in which the same engines made the same moves as in another.
    pub(super) fn repeated_games(&self) -> u64 {
        self.games() - self.distinct_games.len() as u64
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
        let wins = [self.scores[0].wins, self.scores[0].losses];
        wins.iter().position(|&wins| wins > u64::from(games / 2)).map(EngineId)
    }

    pub fn is_complete(&self) -> bool {
        self.games() == self.planned_games
            || self.winner().is_some()
            || self.sprt().is_some_and(|sprt| sprt.accepted.is_some())
    }
}
