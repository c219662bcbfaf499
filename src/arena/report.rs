//! The running totals of a match, or of several runs of it, and the report that is made of them.
//!
//! Copied games are counted in the score, but they are no new evidence. So no Elo, rating or verdict
//! rests on them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use serde::Serialize;

use super::{
    player::Cause,
    ratings::{Pairing, Ratings},
    referee::TimeUsed,
    settings::{EngineId, Fixture, Format, Schedule, Settings},
    statistics::{Elo, Pentanomial, Sprt, SprtState},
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
#[derive(Clone, Default, Serialize)]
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

#[derive(Clone, Default, Serialize)]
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
    #[serde(flatten)]
    pub time_used: TimeUsed,
    /// Its wins in games that are no copies.
    #[serde(skip)]
    original_wins: u64,
}

/// One engine's results against an opponent, or against several.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Standing {
    pub games: u64,
    pub points: f64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The complete pairs that hold no copy. Elo, ratings and the SPRT rest on these alone.
    pub pentanomial: Pentanomial,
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
        let tested =
            |sprt: SprtState| (sprt.llr / sprt.lower_bound).max(sprt.llr / sprt.upper_bound);
        played.max(self.sprt.map_or(0.0, tested)).min(1.0)
    }

    /// The N of a best-of-N that can have a winner, which a sum of several runs can't.
    pub fn single_best_of(&self) -> Option<u16> {
        self.best_of.filter(|_| self.seeds.len() == 1)
    }
}

impl Standing {
    /// The share of the points, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.points / self.games.max(1) as f64
    }

    /// Adds a game, and the pair that it completes if that counts. Both are in half points.
    fn add(&mut self, game: usize, pair: Option<usize>) {
        self.games += 1;
        self.points += game as f64 / 2.0;
        *[&mut self.losses, &mut self.draws, &mut self.wins][game] += 1;
        if let Some(pair) = pair {
            self.pentanomial.0[pair] += 1;
            self.elo = self.pentanomial.elo();
        }
    }
}

/// All that the report needs of a game.
pub(super) struct GameSummary {
    pub fixture: Fixture,
    pub winner: Option<Side>,
    pub cause: Cause,
    /// South's and North's.
    pub time_used: [TimeUsed; 2],
    /// The moves that the engines chose, after the opening.
    pub moves: Vec<Move>,
    pub end: Position,
}

/// Keeps a report up to date as games are added.
#[derive(Default)]
pub(super) struct Tally {
    /// All but the ratings, which are too slow to fit after every game.
    pub totals: Report,
    test: Option<Sprt>,
    /// The size of the suite.
    openings: u64,
    /// The games that wait for the other of their pair, by round and engines: South's half points,
    /// or `None` for a copy.
    open_pairs: HashMap<(u64, [EngineId; 2]), Option<usize>>,
    originals: Originals,
    copied_pairs_in_a_row: u64,
}

impl Tally {
    pub fn new(settings: &Settings, names: &[String], games: &[GameSummary]) -> Self {
        let engine_report = |engine: usize| {
            let meets = |other| {
                other != engine && (settings.format != Format::Gauntlet || engine.min(other) == 0)
            };
            EngineReport {
                name: names[engine].clone(),
                command: settings.engines[engine].command.clone(),
                limit: settings.engines[engine].limit.to_string(),
                against: (0..names.len())
                    .map(|other| meets(other).then(Standing::default))
                    .collect(),
                ..EngineReport::default()
            }
        };
        let totals = Report {
            version: VERSION,
            rules: settings.rules.name(),
            format: settings.format.into(),
            best_of: if let Format::BestOf(games) = settings.format { Some(games) } else { None },
            engines: (0..names.len()).map(engine_report).collect(),
            ..Report::default()
        };
        let (test, openings) = (settings.sprt, settings.opening_count());
        let mut tally = Self { totals, test, openings, ..Self::default() };
        tally.add_run(settings, games);
        tally
    }

    /// Adds a run of the match, whose games pair only with each other.
    pub fn add_run(&mut self, settings: &Settings, games: &[GameSummary]) {
        self.totals.seeds.push(settings.seed);
        self.totals.planned_games += Schedule::new(settings).games();
        self.open_pairs.clear();
        games.iter().for_each(|game| self.count(game));
        self.update_verdict();
    }

    pub fn add(&mut self, game: &GameSummary) {
        self.count(game);
        self.update_verdict();
    }

    fn count(&mut self, game: &GameSummary) {
        let is_original = self.originals.insert(game);
        let halves = game.winner.map_or(1, |winner| if winner == Side::South { 2 } else { 0 });
        let pair = self.complete_pair(game.fixture, is_original.then_some(halves));
        self.totals.games += 1;
        self.totals.repeated_games += u64::from(!is_original);
        *self.totals.endings.entry(game.cause).or_default() += 1;

        let by_side = [(halves, pair), (2 - halves, pair.map(|pair| 4 - pair))];
        for (side, (halves, pair)) in by_side.into_iter().enumerate() {
            let [own, opponent] = [side, 1 - side].map(|side| game.fixture.engines[side].0);
            let engine = &mut self.totals.engines[own];
            engine.overall.add(halves, pair);
            engine.against[opponent].get_or_insert_default().add(halves, pair);
            engine.time_used += game.time_used[side];
            engine.original_wins += u64::from(is_original && halves == 2);
            if game.cause.is_forfeit() && halves == 0 {
                *engine.forfeits.entry(game.cause).or_default() += 1;
            }
        }
    }

    /// Takes South's half points in a game, or `None` for a copy. Gives that engine's half points in
    /// the pair, if it is now complete and holds no copy.
    fn complete_pair(&mut self, fixture: Fixture, halves: Option<usize>) -> Option<usize> {
        let Fixture { round, engines: [south, north], .. } = fixture;
        let Some(opponents) = self.open_pairs.remove(&(round, [north, south])) else {
            self.open_pairs.insert((round, [south, north]), halves);
            return None;
        };
        let pair = halves.zip(opponents).map(|(own, opponents)| own + 2 - opponents);
        if pair.is_some() {
            self.copied_pairs_in_a_row = 0;
        } else if round >= self.openings {
            self.copied_pairs_in_a_row += 1;
        }
        pair
    }

    fn update_verdict(&mut self) {
        let totals = &mut self.totals;
        totals.sprt = self.test.map(|test| test.state(totals.engines[0].overall.pentanomial));
        totals.winner = totals.single_best_of().and_then(|games| {
            let has_won = |engine: &&EngineReport| engine.original_wins > u64::from(games / 2);
            Some(totals.engines.iter().find(has_won)?.name.clone())
        });
        let seeks_verdict = totals.sprt.is_some() || totals.best_of.is_some();
        let is_decided =
            totals.winner.is_some() || totals.sprt.is_some_and(|sprt| sprt.accepted.is_some());
        totals.exhausted =
            seeks_verdict && !is_decided && self.copied_pairs_in_a_row >= MAX_COPIED_PAIRS;
        totals.complete = totals.games == totals.planned_games || is_decided || totals.exhausted;
    }

    /// The totals, with ratings.
    pub fn report(&self) -> Report {
        let (mut report, mut pairings) = (self.totals.clone(), Vec::new());
        for (first, engine) in report.engines.iter().enumerate() {
            for (second, standing) in engine.against.iter().enumerate().skip(first) {
                pairings.extend(standing.map(|met| Pairing::new([first, second], met.pentanomial)));
            }
        }
        if let Some(Ratings { elos, swept }) = Ratings::fit(report.engines.len(), pairings) {
            report.engines.iter_mut().zip(elos).for_each(|(engine, elo)| engine.rating = Some(elo));
            report.swept = swept;
        }
        report
    }
}

/// The games that copy no earlier one.
///
/// A copy has the same engines on the same sides, and ends in the same position after the same
/// moves. Openings may transpose or continue each other, so the moves are compared from the end,
/// back to where either game left its opening. Written backwards, one game then starts with the
/// other, which makes them neighbours in sorted order.
#[derive(Default)]
struct Originals(BTreeSet<String>);

impl Originals {
    /// Adds the game and returns `true`, unless it is a copy.
    fn insert(&mut self, GameSummary { fixture, end, moves, .. }: &GameSummary) -> bool {
        let mut key = format!("{:?} {end} ", fixture.engines.map(|engine| engine.0));
        key.extend(joined(moves).chars().rev());
        let before = self.0.range::<String, _>(..&key).next_back();
        let after = self.0.range::<String, _>(&key..).next();
        let is_copy = before.is_some_and(|shorter| key.starts_with(shorter))
            || after.is_some_and(|longer| longer.starts_with(&key));
        !is_copy && self.0.insert(key)
    }
}
