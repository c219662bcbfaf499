//! The running totals of a match, or of several runs of it, and the report that is made of them.
//!
//! Copied games are counted in the score, but they are no new evidence. So no Elo, rating or verdict
//! rests on them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use serde::Serialize;

use super::{
    player::Cause,
    ratings::{Encounter, Ratings},
    referee::{BySide, SIDES, TimeUsed},
    settings::{EngineId, Fixture, Format, Schedule, Settings},
    statistics::{Elo, Pentanomial, SprtState},
};
use crate::{
    game::{Move, Position, Side},
    notation::joined,
};

/// A match that seeks a verdict gives up when every opening has been played, and then so many pairs
/// in a row have held a copy.
const MAX_COPIED_PAIRS: u64 = 50;

/// Of the report as JSON.
const VERSION: u32 = 1;

/// The results of a match. As JSON, their fields are a promise to scripts.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Report {
    version: u32,
    pub rules: &'static str,
    pub format: &'static str,
    pub best_of: Option<u16>,
    pub seeds: Vec<u64>,
    pub games: u64,
    pub planned_games: u64,
    pub complete: bool,
    pub engines: Vec<EngineReport>,
    /// Whether some engines took every point from the rest, so that the gap in ratings is a guess.
    pub swept: bool,
    pub endings: BTreeMap<Cause, u64>,
    /// The games that copy an earlier one.
    pub repeated_games: u64,
    /// Whether the match gave up on a verdict, since its engines only repeated their games.
    pub exhausted: bool,
    pub sprt: Option<SprtState>,
    /// The name of a best-of match's winner.
    pub winner: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct EngineReport {
    pub name: String,
    pub command: Vec<String>,
    pub limit: String,
    #[serde(flatten)]
    pub overall: Standing,
    /// On one scale for all engines, unlike the overall Elo, which is against its own opponents.
    pub rating: Option<Elo>,
    /// A row of the cross table: against each engine in order, or `None` where they don't meet.
    pub against: Vec<Option<Standing>>,
    pub forfeits: BTreeMap<Cause, u64>,
    pub moves: u64,
    pub time_ms: f64,
    pub longest_move_ms: f64,
}

/// A score and what follows from it.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Standing {
    pub games: u64,
    pub points: f64,
    #[serde(flatten)]
    pub score: Score,
    pub elo: Option<Elo>,
}

impl Report {
    /// The engines with their places on the command line, best first: by their ratings, or until
    /// there are any, by their shares of the points.
    pub fn ranking(&self) -> Vec<(usize, &EngineReport)> {
        let mut engines: Vec<_> = self.engines.iter().enumerate().collect();
        // Rounded, so that equal engines keep their order despite the fit's last digits.
        let rank_by = |engine: &EngineReport| {
            let strength = engine.rating.map_or(engine.overall.share(), |rating| rating.estimate);
            (strength * 1e4).round() as i64
        };
        engines.sort_by_key(|&(_, engine)| Reverse(rank_by(engine)));
        engines
    }

    /// The share that is done of what was left at an `earlier`, incomplete, stage.
    pub fn progress_since(&self, earlier: &Self) -> f64 {
        ((self.progress() - earlier.progress()) / (1.0 - earlier.progress())).max(0.0)
    }

    /// How near the match is to its last game, or its test to a bound: from 0 to 1.
    fn progress(&self) -> f64 {
        let played = self.games as f64 / self.planned_games as f64;
        played.max(self.sprt.map_or(0.0, |sprt| sprt.progress())).min(1.0)
    }

    /// The N of a best-of-N that can have a winner, which a sum of several runs can't.
    pub fn single_best_of(&self) -> Option<u16> {
        self.best_of.filter(|_| self.seeds.len() == 1)
    }
}

impl EngineReport {
    pub fn mean_move_ms(&self) -> f64 {
        self.time_ms / self.moves.max(1) as f64
    }
}

impl Standing {
    /// The share of the points, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.points / self.games.max(1) as f64
    }
}

impl From<Score> for Standing {
    fn from(score: Score) -> Self {
        Self { games: score.games(), points: score.points(), score, elo: score.pentanomial.elo() }
    }
}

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

    fn plus(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
            pentanomial: self.pentanomial + other.pentanomial,
        }
    }
}

/// All that the report needs of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct GameSummary {
    pub fixture: Fixture,
    pub winner: Option<Side>,
    pub cause: Cause,
    pub time_used: BySide<TimeUsed>,
    /// The moves that the engines chose, after the opening.
    pub moves: Vec<Move>,
    pub end: Position,
}

/// The running totals.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    settings: Settings,
    names: Vec<String>,
    schedule: Schedule,
    /// One for each run.
    pub seeds: Vec<u64>,
    planned_games: u64,
    /// By pairing, for its first engine.
    scores: Vec<Score>,
    /// By engine.
    time_used: Vec<TimeUsed>,
    forfeits: Vec<BTreeMap<Cause, u64>>,
    endings: BTreeMap<Cause, u64>,
    /// The games that wait for the other of their pair, by round and pairing: the half points that
    /// the pairing's first engine took, or `None` for a copy.
    open_pairs: HashMap<(u64, usize), Option<usize>>,
    originals: Originals,
    pub copies: u64,
    copied_pairs_in_a_row: u64,
    /// Each engine's wins in games that are no copies.
    original_wins: Vec<u64>,
}

impl Tally {
    pub fn new(settings: &Settings, names: &[String], results: &[GameSummary]) -> Self {
        let schedule = Schedule::new(settings);
        let mut tally = Self {
            settings: settings.clone(),
            names: names.to_vec(),
            seeds: vec![settings.seed],
            planned_games: schedule.games(),
            scores: vec![Score::default(); schedule.pairings().len()],
            time_used: vec![TimeUsed::default(); names.len()],
            forfeits: vec![BTreeMap::new(); names.len()],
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
    pub fn add_run(&mut self, settings: &Settings, results: &[GameSummary]) {
        self.seeds.push(settings.seed);
        self.planned_games += Schedule::new(settings).games();
        self.open_pairs.clear();
        results.iter().for_each(|result| self.add(result));
    }

    pub fn add(&mut self, result: &GameSummary) {
        self.add_score(result);
        *self.endings.entry(result.cause).or_default() += 1;
        for side in SIDES {
            let EngineId(engine) = result.fixture.engine(side);
            self.time_used[engine] += result.time_used[side];
            if result.cause.is_forfeit() && result.winner != Some(side) {
                *self.forfeits[engine].entry(result.cause).or_default() += 1;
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

    fn games(&self) -> u64 {
        self.endings.values().sum()
    }

    /// `None` if the two don't meet.
    fn score(&self, engine: EngineId, opponent: EngineId) -> Option<Score> {
        let find = |pairing| self.schedule.pairings().iter().position(|&known| known == pairing);
        let reversed = || Some(self.scores[find([opponent, engine])?].reversed());
        find([engine, opponent]).map(|pairing| self.scores[pairing]).or_else(reversed)
    }

    fn ratings(&self) -> Option<Ratings> {
        let encounter = |(pairing, score): (&[EngineId; 2], &Score)| Encounter {
            engines: pairing.map(|engine| engine.0),
            pairs: score.pentanomial,
        };
        let encounters = self.schedule.pairings().iter().zip(&self.scores).map(encounter);
        Ratings::fit(self.names.len(), &encounters.collect::<Vec<_>>())
    }

    fn sprt(&self) -> Option<SprtState> {
        Some(self.settings.sprt?.state(self.scores[0].pentanomial))
    }

    /// The engine that has the wins that a single best-of match asks for.
    fn winner(&self) -> Option<EngineId> {
        let (Format::BestOf(games), [_]) = (self.settings.format, &self.seeds[..]) else {
            return None;
        };
        self.original_wins.iter().position(|&wins| wins > u64::from(games / 2)).map(EngineId)
    }

    fn is_decided(&self) -> bool {
        self.winner().is_some() || self.sprt().is_some_and(|sprt| sprt.accepted.is_some())
    }

    /// Whether the match has given up on a verdict, since its engines only repeat their games.
    fn is_exhausted(&self) -> bool {
        self.settings.seeks_verdict()
            && self.copied_pairs_in_a_row >= MAX_COPIED_PAIRS
            && !self.is_decided()
    }

    pub fn is_complete(&self) -> bool {
        self.games() == self.planned_games || self.is_decided() || self.is_exhausted()
    }

    pub fn report(&self) -> Report {
        let (format, best_of) = match self.settings.format {
            Format::RoundRobin => ("round_robin", None),
            Format::Gauntlet => ("gauntlet", None),
            Format::BestOf(games) => ("best_of", Some(games)),
        };
        let ratings = self.ratings();
        let rating = |engine: EngineId| ratings.as_ref().map(|ratings| ratings.elos[engine.0]);
        Report {
            version: VERSION,
            rules: self.settings.rules.name(),
            format,
            best_of,
            seeds: self.seeds.clone(),
            games: self.games(),
            planned_games: self.planned_games,
            complete: self.is_complete(),
            engines: self
                .engines()
                .map(|engine| self.engine_report(engine, rating(engine)))
                .collect(),
            swept: ratings.is_some_and(|ratings| ratings.swept),
            endings: self.endings.clone(),
            repeated_games: self.copies,
            exhausted: self.is_exhausted(),
            sprt: self.sprt(),
            winner: self.winner().map(|engine| self.names[engine.0].clone()),
        }
    }

    fn engines(&self) -> impl Iterator<Item = EngineId> {
        (0..self.names.len()).map(EngineId)
    }

    fn engine_report(&self, engine: EngineId, rating: Option<Elo>) -> EngineReport {
        let (config, time_used) = (&self.settings.engines[engine.0], self.time_used[engine.0]);
        let scores: Vec<_> = self.engines().map(|other| self.score(engine, other)).collect();
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        EngineReport {
            name: self.names[engine.0].clone(),
            command: config.command.clone(),
            limit: config.limit.to_string(),
            overall: scores.iter().flatten().copied().fold(Score::default(), Score::plus).into(),
            rating,
            against: scores.iter().map(|score| score.map(Standing::from)).collect(),
            forfeits: self.forfeits[engine.0].clone(),
            moves: time_used.moves,
            time_ms: milliseconds(time_used.total),
            longest_move_ms: milliseconds(time_used.longest),
        }
    }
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
