//! A game gone through move by move: what each was worth, what was better, and where it turned.

mod annotate;
mod career;
mod judgement;
mod scorecard;
mod search;

use annotate::{annotate, forget_review};
pub use career::{Career, CareerGame, Digest, MarkedMove, ThemeCount, WorstMove};
pub(crate) use career::{game_title, players_of, side_of};
pub use judgement::{Judgement, MoveCounts, PlayCounts, ReviewedMove};
pub use scorecard::{OpeningScore, PlayerScore, Results, Scorecard};
use serde::{Serialize, Serializer};

use crate::{
    control::Control,
    engine::Engine,
    game::{GameResult, Move, Side, Value, ValuedMove},
    notation::{Record, joined},
    search::Limits,
};

/// A game with a verdict on each move. Its JSON is that of `bonduc review`.
#[derive(Clone, Debug)]
pub struct Review {
    record: Record,
    moves: Vec<Option<ReviewedMove>>,
}

/// One player of a [`Review`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// As the record gives it, or else the side's.
    pub name: String,
    /// Its moves, counted.
    #[serde(flatten)]
    pub play: PlayCounts,
}

/// [`Engine::review`].
pub(super) fn review(
    engine: &mut Engine,
    mut record: Record,
    limits: &Limits,
    control: &Control,
) -> Review {
    forget_review(&mut record);
    let mut moves = search::review_moves(engine, record.game(), limits, control);
    for reviewed in moves.iter_mut().take(imposed_plies(&record)).flatten() {
        reviewed.is_imposed = true;
    }
    Review { record, moves }
}

/// How many of a game's first moves a match dictated to its players. In people's own files an
/// `Opening` tag only names moves that they chose.
pub(super) fn imposed_plies(record: &Record) -> usize {
    let tags = record.tags();
    let is_match = tags.get("Event") == Some("Bonduc match") || tags.get("SouthThinking").is_some();
    let opening = tags.get("Opening").filter(|_| is_match).unwrap_or("");
    if joined(record.game().moves()).starts_with(opening) { opening.len() } else { 0 }
}

/// As the record gives it, or else the side's.
fn player_name(record: &Record, side: Side) -> String {
    let name = record.tags.get(&side.to_string()).map(str::trim);
    let name = name.filter(|name| !matches!(*name, "" | "?"));
    name.map_or_else(|| side.to_string(), |name| name.replace(char::is_control, " "))
}

/// A player's name as it is compared: in any case of letters, and with any spaces.
fn name_key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// A move as players number it: `12. E` or `12... e`.
fn move_label(record: &Record, ply: usize) -> String {
    let chosen = record.game().moves()[ply];
    let dots = if chosen.side() == Side::South { "." } else { "..." };
    format!("{}{dots} {chosen}", record.move_number(ply))
}

impl Review {
    /// The game, without the remarks of any earlier review.
    pub const fn record(&self) -> &Record {
        &self.record
    }

    /// One for each move of the game: `None` if the review was stopped before it.
    pub fn moves(&self) -> &[Option<ReviewedMove>] {
        &self.moves
    }

    /// The game with a value for each move, and a mark and the better line for each error. The
    /// user's tags, comments and marks stay, and our remarks come after them in brackets.
    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        annotate(&mut record, &self.moves);
        record
    }

    /// The reviewed moves, each with its index.
    fn reviewed(&self) -> impl DoubleEndedIterator<Item = (usize, Move, &ReviewedMove)> + Clone {
        let moves = self.record.game().moves().iter().zip(&self.moves).enumerate();
        moves.filter_map(|(ply, (&chosen, reviewed))| Some((ply, chosen, reviewed.as_ref()?)))
    }

    /// The symbols with which the record marks the move with this index.
    pub(crate) fn own_marks(&self, ply: usize) -> Vec<String> {
        self.record.annotation_at(ply).marks.iter().map(ToString::to_string).collect()
    }

    /// How `side` played.
    pub fn summary(&self, side: Side) -> PlayerSummary {
        let mut play = PlayCounts::default();
        self.count_moves(side, &mut play);
        PlayerSummary { name: player_name(&self.record, side), play }
    }

    fn count_moves(&self, side: Side, counts: &mut PlayCounts) {
        for (ply, chosen, reviewed) in self.reviewed() {
            if chosen.side() == side && !reviewed.is_imposed() {
                counts.add(self.record.game().positions()[ply], reviewed);
            }
        }
    }

    /// The index of the last marked move that changed the likeliest result, or else of the costliest.
    pub fn turning_point(&self) -> Option<usize> {
        let likeliest = |value: Value| value.chances().likeliest();
        let marked = self.reviewed().filter(|(.., reviewed)| reviewed.judgement().is_some());
        let decisive =
            marked.clone().rfind(|(.., r)| likeliest(r.best().value) != likeliest(r.played()));
        let costliest = || marked.max_by(|a, b| a.2.lost_score().total_cmp(&b.2.lost_score()));
        decisive.or_else(costliest).map(|(ply, ..)| ply)
    }

    /// The index of the first move after which the result is proven and stays the same, and what
    /// that move is worth to South.
    pub(crate) fn proven_from(&self) -> Option<(usize, Value)> {
        let for_south = self.reviewed().rev().map(|(ply, chosen, reviewed)| {
            (ply, if chosen.side() == Side::South { reviewed.played() } else { -reviewed.played() })
        });
        let result = for_south.clone().next()?.1.result()?;
        for_south.take_while(|(_, value)| value.result() == Some(result)).last()
    }

    pub(crate) fn label(&self, ply: usize) -> String {
        move_label(&self.record, ply)
    }

    pub(crate) fn ending(&self) -> String {
        let (game, tags) = (self.record.game(), self.record.tags());
        if let Some(dispute) = self.record.dispute() {
            return format!("{}{}.", dispute[..1].to_uppercase(), &dispute[1..]);
        }
        if let Some((plies, end)) = game.first_end() {
            let more = if plies < game.moves().len() { ", though play went on" } else { "" };
            return format!("The game ended {end} by {}{more}.", end.ending().cause());
        }
        let winner = tags.get("Winner").map(|winner| match winner {
            "-" => "a draw".to_owned(),
            _ => format!("a win for {winner}"),
        });
        let recorded = [tags.get("Result").or(winner.as_deref()), tags.get("Termination")];
        match recorded.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            recorded if recorded.is_empty() => "The game was not played to its end.".to_owned(),
            recorded => format!("The record gives {}.", recorded.replace(char::is_control, " ")),
        }
    }

    /// The result, where the game turned, and from where it is proven, a sentence each.
    pub(crate) fn story(&self) -> Vec<String> {
        let turn = match self.turning_point() {
            Some(ply) => format!("It turned at {}.", self.label(ply)),
            None => "No move was marked.".to_owned(),
        };
        let proof = self.proven_from().map(|(ply, south)| {
            let result = match south.result() {
                Some(GameResult::Win) => "South's win",
                Some(GameResult::Loss) => "North's win",
                _ => "The draw",
            };
            format!("{result} is proven from {} on.", self.label(ply))
        });
        [self.ending(), turn].into_iter().chain(proof).collect()
    }
}

/// Plies are counted from 1.
impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let game = self.record.game();
        let rows = self.moves.iter().enumerate().map(|(ply, reviewed)| Row {
            ply: ply + 1,
            r#move: game.moves()[ply].letter(),
            captured: game.captured_at(ply),
            own_marks: self.own_marks(ply),
            reviewed: reviewed.is_some(),
            comparison: reviewed.as_ref().map(|reviewed| Comparison {
                played: reviewed.played(),
                best: reviewed.best(),
                lost_seeds: reviewed.lost_seeds(),
                lost_score: reviewed.lost_score(),
                mark: reviewed.judgement(),
                imposed: reviewed.is_imposed(),
            }),
        });
        Fields {
            start: game.start().to_string(),
            rules: game.start().rules().name(),
            result: game.first_end().map(|(_, outcome)| outcome.to_string()),
            recorded: self.record.recorded_result().map(|recorded| Recorded {
                winner: recorded.winner.map(|side| side.to_string()),
                score: recorded.score.map(|[south, north]| format!("{south}-{north}")),
                dispute: self.record.dispute(),
            }),
            south: self.summary(Side::South),
            north: self.summary(Side::North),
            turning_point: self.turning_point().map(|ply| ply + 1),
            proven_from: self.proven_from().map(|(ply, _)| ply + 1),
            moves: rows.collect(),
        }
        .serialize(serializer)
    }
}

#[derive(Serialize)]
struct Fields<'a> {
    start: String,
    rules: &'static str,
    result: Option<String>,
    recorded: Option<Recorded>,
    south: PlayerSummary,
    north: PlayerSummary,
    turning_point: Option<usize>,
    proven_from: Option<usize>,
    moves: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Recorded {
    winner: Option<String>,
    score: Option<String>,
    dispute: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    ply: usize,
    r#move: char,
    captured: u8,
    own_marks: Vec<String>,
    reviewed: bool,
    #[serde(flatten)]
    comparison: Option<Comparison<'a>>,
}

#[derive(Serialize)]
struct Comparison<'a> {
    #[serde(flatten)]
    played: Value,
    best: &'a ValuedMove,
    lost_seeds: f64,
    lost_score: f64,
    mark: Option<Judgement>,
    imposed: bool,
}
