//! One player over many games: the results in time, the errors that recur, and the worst moves.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::{Results, Review, ReviewedMove, move_label, name_key, player_name};
use crate::{
    analysis::puzzles::{Theme, theme_of_error},
    control::Control,
    engine::Engine,
    game::{Game, GameResult, Position, Side},
    notation::{Record, joined},
    search::Limits,
};

const WORST_MOVES: usize = 10;
/// For the search that tells whether a better move rests on the opponent's having to move.
const TEMPO_NODES: u64 = 3000;

/// What a [`Career`] needs of a review. It is small enough for a browser to keep of every game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Digest {
    /// The moves that were reviewed.
    line: String,
    /// South's and North's.
    accuracy: [Option<f64>; 2],
    errors: Vec<MarkedMove>,
}

/// A move that a review has marked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarkedMove {
    /// Counted from 1.
    pub ply: usize,
    /// `?!`, `?` or `??`.
    pub mark: String,
    /// The letter of the best move.
    pub better: char,
    /// The expected score that it gave up, from 0 to 1.
    pub lost_score: f64,
    /// The seeds of final lead that it gave up.
    pub lost_seeds: f64,
    /// What was overlooked. `None` if the better move has no point that a short line shows.
    pub theme: Option<Theme>,
}

impl Digest {
    /// The engine only makes a few short searches, for the themes.
    pub fn of(review: &Review, engine: &mut Engine, control: &Control) -> Self {
        let game = review.record.game();
        let errors = review.reviewed().filter_map(|(ply, chosen, reviewed)| {
            let (mark, before) = (reviewed.judgement()?.mark().to_owned(), game.positions()[ply]);
            let is_tempo = || rests_on_tempo(engine, before, reviewed, control);
            Some(MarkedMove {
                ply: ply + 1,
                mark,
                better: reviewed.best().first().letter(),
                lost_score: reviewed.lost_score(),
                lost_seeds: reviewed.lost_seeds(),
                theme: theme_of_error(before, chosen, reviewed.best().pv(), is_tempo),
            })
        });
        Self {
            line: joined(game.moves()),
            accuracy: [Side::South, Side::North].map(|it| review.summary(it).play.all.accuracy()),
            errors: errors.collect(),
        }
    }
}

/// Whether the better move would be worth no more than the played one, if the opponent could pass.
fn rests_on_tempo(
    engine: &mut Engine,
    before: Position,
    reviewed: &ReviewedMove,
    control: &Control,
) -> bool {
    let Ok(after) = before.play(reviewed.best().first()) else { return false };
    let passed = Game::new(Position::from_board(after.board().passed()));
    engine.new_game();
    let found = engine.search(&passed, &Limits::nodes(TEMPO_NODES), &control.silent(), |_| {});
    let played = reviewed.played();
    found.lines.first().is_some_and(|best| {
        best.value().score() <= played.score() && best.value().lead() <= played.lead()
    })
}

/// The side on which someone played a game, if they did.
pub(crate) fn side_of(player: &str, record: &Record) -> Option<Side> {
    let is_theirs = |&side: &Side| name_key(&player_name(record, side)) == name_key(player);
    [Side::South, Side::North].into_iter().find(is_theirs)
}

/// Everyone who played in some games, those with the most games first.
pub(crate) fn players_of<'a>(records: impl Iterator<Item = &'a Record>) -> Vec<String> {
    let mut players = BTreeMap::new();
    for name in records.flat_map(|it| [Side::South, Side::North].map(|side| player_name(it, side)))
    {
        players.entry(name_key(&name)).or_insert((Reverse(0_usize), name)).0.0 += 1;
    }
    let mut players: Vec<_> = players.into_values().collect();
    players.sort();
    players.into_iter().map(|(_, name)| name).collect()
}

/// Such as `Ama v Kofi, 2026.05.01`.
pub(crate) fn game_title(record: &Record) -> String {
    let [south, north] = [Side::South, Side::North].map(|side| player_name(record, side));
    let date = date_of(record).map_or(String::new(), |date| format!(", {date}"));
    format!("{south} v {north}{date}")
}

/// Only a date that begins with its year, as OGN's and PGN's do, can be put in order.
fn date_of(record: &Record) -> Option<String> {
    let date = record.tags().get("Date")?.trim();
    let has_year = date.get(..4)?.bytes().all(|digit| digit.is_ascii_digit());
    has_year.then(|| date.replace(['-', '/'], ".").replace(char::is_control, " "))
}

/// One player's games. Its JSON is that of `bonduc review --player`.
///
/// ```
/// use bonduc::{Career, Control, Digest, Engine, Limits, ReadOptions, Theme, read_games};
///
/// let text = "[South \"Ama\"]\n[FEN \"0-0-0-0-1-1-1-0-0-0-0-1-22-22-S\"]\nE";
/// let game = read_games(text.as_bytes(), ReadOptions::default()).next().unwrap()?;
/// let (mut engine, control) = (Engine::new()?, Control::new());
/// let review = engine.review(game.record, &Limits::nodes(20_000), &control);
/// let digest = Digest::of(&review, &mut engine, &control);
///
/// let career = Career::new("ama", [(1, review.record(), Some(&digest))]);
/// assert_eq!(career.themes[0].theme, Some(Theme::Capture));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Career {
    /// As the first of the games spells it.
    pub name: String,
    /// How the games ended.
    #[serde(flatten)]
    pub results: Results,
    /// By date. A game without one stays behind the game that it came after.
    pub history: Vec<CareerGame>,
    /// The commonest first.
    pub themes: Vec<ThemeCount>,
    /// The ten that cost most, the costliest first.
    pub worst: Vec<WorstMove>,
}

/// One game of a [`Career`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CareerGame {
    /// The number that the game was given with.
    pub game: usize,
    /// Its `Date` tag, if that begins with the year.
    pub date: Option<String>,
    /// The player's: `South` or `North`.
    pub side: String,
    /// The other player's name.
    pub opponent: String,
    /// For the player, as recorded or else by the rules.
    pub result: Option<GameResult>,
    /// Whether it came with a digest of these very moves.
    pub reviewed: bool,
    /// As [`MoveCounts::accuracy`](super::MoveCounts::accuracy) gives it.
    pub accuracy: Option<f64>,
    /// The player's marked moves.
    pub errors: usize,
}

/// A player's errors of one kind.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ThemeCount {
    /// `None` stands for the errors that have no theme.
    pub theme: Option<Theme>,
    /// The marked moves.
    pub errors: usize,
    /// Those in which it came up.
    pub games: usize,
}

/// One of a player's costliest moves.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct WorstMove {
    /// The number that its game was given with.
    pub game: usize,
    /// As players number it: `12. E` or `12... e`.
    pub label: String,
    /// Before the move.
    pub position: String,
    /// `abapa` or `awari`.
    pub rules: &'static str,
    /// What the review says of it.
    #[serde(flatten)]
    pub marked: MarkedMove,
}

impl Career {
    /// Each game has a number, and a digest if it has been reviewed. Others' games are passed over.
    pub fn new<'a>(
        player: &str,
        games: impl IntoIterator<Item = (usize, &'a Record, Option<&'a Digest>)>,
    ) -> Self {
        let (results, history, themes, worst) = Default::default();
        let mut career = Self { name: player.to_owned(), results, history, themes, worst };
        for (number, record, digest) in games {
            if let Some(side) = side_of(player, record) {
                // A game may have been corrected since its review.
                let digest = digest.filter(|it| it.line == joined(record.game().moves()));
                career.add(number, record, side, digest);
            }
        }
        let mut date = None;
        let mut dated: Vec<_> = (career.history.drain(..))
            .map(|game| {
                date = game.date.clone().or(date.take());
                (date.clone(), game)
            })
            .collect();
        dated.sort_by(|a, b| a.0.cmp(&b.0));
        career.history = dated.into_iter().map(|(_, game)| game).collect();
        career.themes.sort_by_key(|count| (count.theme.is_none(), Reverse(count.errors)));
        career.worst.sort_by(|WorstMove { marked: a, .. }, WorstMove { marked: b, .. }| {
            b.lost_score.total_cmp(&a.lost_score).then(b.lost_seeds.total_cmp(&a.lost_seeds))
        });
        career.worst.truncate(WORST_MOVES);
        career
    }

    fn add(&mut self, number: usize, record: &Record, side: Side, digest: Option<&Digest>) {
        let game = record.game();
        if self.history.is_empty() {
            self.name = player_name(record, side);
        }
        let is_own = |marked: &&MarkedMove| {
            game.moves().get(marked.ply.wrapping_sub(1)).is_some_and(|it| it.side() == side)
        };
        let errors: Vec<_> = digest.iter().flat_map(|it| &it.errors).filter(is_own).collect();
        self.history.push(CareerGame {
            game: number,
            date: date_of(record),
            side: side.to_string(),
            opponent: player_name(record, !side),
            result: self.results.add(record, side),
            reviewed: digest.is_some(),
            accuracy: digest.and_then(|it| it.accuracy[side as usize]),
            errors: errors.len(),
        });
        for theme in Theme::ALL.iter().copied().map(Some).chain([None]) {
            let count = errors.iter().filter(|marked| marked.theme == theme).count();
            match self.themes.iter_mut().find(|known| known.theme == theme) {
                _ if count == 0 => {}
                Some(known) => {
                    (known.errors, known.games) = (known.errors + count, known.games + 1)
                }
                None => self.themes.push(ThemeCount { theme, errors: count, games: 1 }),
            }
        }
        self.worst.extend(errors.into_iter().map(|marked| WorstMove {
            game: number,
            label: move_label(record, marked.ply - 1),
            position: game.positions()[marked.ply - 1].to_string(),
            rules: game.start().rules().name(),
            marked: marked.clone(),
        }));
    }
}
