//! The results of a match. As JSON, their fields are a promise to scripts.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use serde::Serialize;

use super::{
    result::Cause,
    schedule::EngineId,
    settings::Format,
    stats::{Elo, SprtState},
    tally::{Score, Tally},
};

const VERSION: u32 = 1;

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
        let merit = |engine: &EngineReport| {
            let merit = engine.rating.map_or(engine.overall.share(), |rating| rating.estimate);
            (merit * 1e4).round() as i64
        };
        engines.sort_by_key(|&(_, engine)| Reverse(merit(engine)));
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

impl Tally {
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
        let (entrant, conduct) = (&self.settings.engines[engine.0], &self.conduct[engine.0]);
        let scores: Vec<_> = self.engines().map(|other| self.score(engine, other)).collect();
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        EngineReport {
            name: self.names[engine.0].clone(),
            command: entrant.command.clone(),
            limit: entrant.limit.to_string(),
            overall: scores.iter().flatten().copied().fold(Score::default(), Score::plus).into(),
            rating,
            against: scores.iter().map(|score| score.map(Standing::from)).collect(),
            forfeits: conduct.forfeits.clone(),
            moves: conduct.thinking.moves,
            time_ms: milliseconds(conduct.thinking.total),
            longest_move_ms: milliseconds(conduct.thinking.longest),
        }
    }
}
