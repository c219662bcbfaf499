//! Puzzles, where one move alone wins or saves the game, and their files: one JSON object a line.

mod find;
mod theme;

use std::{cmp::Reverse, collections::BTreeMap};

pub(super) use find::{find_puzzles, theme_of_error};
use serde::{Deserialize, Serialize, Serializer};
use strum::Display;
pub use theme::Theme;

use crate::{
    game::{Game, GameResult, Move, Position, Rules},
    notation::{Record, joined, parse_moves, quoted},
};

const FORMAT: u32 = 1;
pub(crate) static BUILT_IN_PUZZLES: &str = include_str!("../../../assets/puzzles.jsonl");

/// A position where one move alone wins or saves the game, by the tables or by a sound proof. That
/// holds for the bare position, with no earlier board that could recur.
///
/// Its JSON is a line of `bonduc puzzles --json`, and of a puzzle file.
///
/// ```
/// use bonduc::Puzzle;
///
/// let puzzle = &Puzzle::built_in()[0];
/// println!("{}: {} plays for a {}", puzzle.position(), puzzle.position().mover(), puzzle.goal());
/// assert_eq!(puzzle.accepted()[0], [puzzle.solution().moves()[0]]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Puzzle {
    position: Position,
    goal: GameResult,
    solution: PuzzleLine,
    accepted: Vec<Vec<Move>>,
    wrong: Vec<PuzzleLine>,
    theme: Theme,
    difficulty: f64,
    game: Option<String>,
    ply: usize,
    move_number: Option<usize>,
    played: Option<Move>,
}

/// A first move in a [`Puzzle`], and as much of best play as shows what comes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleLine {
    moves: Vec<Move>,
    lead: Option<i32>,
}

/// The [difficulty](Puzzle::difficulty) of a puzzle in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// Below 4.
    Easy,
    /// From 4.
    Medium,
    /// From 6.5.
    Hard,
}

/// A line of a puzzle file that can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct PuzzleError {
    line: usize,
    reason: String,
}

impl PuzzleError {
    /// The line's number, counted from 1.
    pub const fn line(&self) -> usize {
        self.line
    }
}

impl Puzzle {
    /// The puzzles that are part of the program, easiest first. They are for Abapa.
    pub fn built_in() -> Vec<Self> {
        Self::read_all(BUILT_IN_PUZZLES).expect("the tests check the built-in puzzles")
    }

    /// Reads the text of a puzzle file. It checks that each puzzle can be played as it is written,
    /// and doesn't prove it again.
    pub fn read_all(text: &str) -> Result<Vec<Self>, PuzzleError> {
        let lines = (1..).zip(text.trim_start_matches('\u{FEFF}').lines());
        let read = |(line, text)| {
            read(text).map_err(|reason| PuzzleError { line, reason: reason.to_string() })
        };
        lines.filter(|(_, text)| !text.trim().is_empty()).map(read).collect()
    }

    /// The text of a puzzle file.
    pub fn write_all<'a>(puzzles: impl IntoIterator<Item = &'a Self>) -> String {
        let line = |puzzle| serde_json::to_string(puzzle).expect("all keys are text") + "\n";
        puzzles.into_iter().map(line).collect()
    }

    /// At most `count` of the numbered `puzzles`, easiest first. It takes one of each theme and grade in
    /// turn, and those that a guess solves half the time last.
    pub(crate) fn spread(mut puzzles: Vec<(usize, Self)>, count: usize) -> Vec<(usize, Self)> {
        puzzles.sort_by_key(|(_, puzzle)| Reverse(puzzle.wrong().len() > 1));
        let mut taken = BTreeMap::new();
        let mut round = |puzzle: &Self| {
            *taken
                .entry((puzzle.theme(), puzzle.grade()))
                .and_modify(|n| *n += 1)
                .or_insert(0_usize)
        };
        let mut rounds: Vec<_> = puzzles.into_iter().map(|it| (round(&it.1), it)).collect();
        rounds.sort_by_key(|(round, _)| *round);
        let mut chosen: Vec<_> = rounds.into_iter().take(count).map(|(_, it)| it).collect();
        chosen.sort_by(|(m, a), (n, b)| a.difficulty().total_cmp(&b.difficulty()).then(m.cmp(n)));
        chosen
    }

    /// The position to solve, for its mover.
    pub const fn position(&self) -> Position {
        self.position
    }

    /// A win, or a draw at least where every other move loses.
    pub const fn goal(&self) -> GameResult {
        self.goal
    }

    /// The one move that reaches the goal, and the line that shows why.
    pub const fn solution(&self) -> &PuzzleLine {
        &self.solution
    }

    /// For each of the solver's turns in the solution, every move that keeps the goal. Where there
    /// is only one, as at first, a trainer can ask for it.
    pub fn accepted(&self) -> &[Vec<Move>] {
        &self.accepted
    }

    /// Each move of the solution, and whether it is the solver's only right one among several.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Move, bool)> {
        let mut position = self.position;
        self.solution.moves.iter().enumerate().map(move |(ply, &chosen)| {
            let is_choice = ply % 2 == 0 && position.legal_moves().count() > 1;
            position = position.play(chosen).expect("a solution is legal");
            (chosen, is_choice && self.accepted[ply / 2].len() == 1)
        })
    }

    /// Each other first move, with the answer to it.
    pub fn wrong(&self) -> &[PuzzleLine] {
        &self.wrong
    }

    /// What the solution is about.
    pub const fn theme(&self) -> Theme {
        self.theme
    }

    /// How many of the ten skill levels below full strength fail it, on average: from 0 to 10.
    pub const fn difficulty(&self) -> f64 {
        self.difficulty
    }

    /// The difficulty in a word.
    pub fn grade(&self) -> Grade {
        match self.difficulty {
            ..4.0 => Grade::Easy,
            ..6.5 => Grade::Medium,
            _ => Grade::Hard,
        }
    }

    /// The name of the game that it is from, if it was given one.
    pub fn game(&self) -> Option<&str> {
        self.game.as_deref()
    }

    /// The same puzzle, with a name for the game that it is from.
    #[must_use]
    pub fn with_game(mut self, name: impl Into<String>) -> Self {
        self.game = Some(name.into());
        self
    }

    /// The plies that had been played in that game.
    pub const fn ply(&self) -> usize {
        self.ply
    }

    /// The number of the move there, as players count, if it is one that a player missed.
    pub const fn move_number(&self) -> Option<usize> {
        self.move_number
    }

    pub(super) fn numbered_as_in(self, record: &Record) -> Self {
        Self { move_number: Some(record.move_number(self.ply)), ..self }
    }

    /// The move that was played there, unless the record ends.
    pub const fn played(&self) -> Option<Move> {
        self.played
    }
}

impl PuzzleLine {
    /// Never empty. It starts with the solver's move.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The solver's final lead in seeds with best play, as if play went on past 25, if it is exact.
    pub const fn lead(&self) -> Option<i32> {
        self.lead
    }
}

/// What is wrong, in words.
type Reason = Box<dyn std::error::Error>;

fn read(text: &str) -> Result<Puzzle, Reason> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    match serde_json::from_str(text).map_err(|_| "not a Bonduc puzzle, or cut short")? {
        Version { format: FORMAT } => serde_json::from_str::<Fields>(text)?.into_puzzle(),
        Version { format } => {
            Err(format!("format {format}, but this Bonduc reads {FORMAT}").into())
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Fields {
    format: u32,
    position: String,
    rules: String,
    goal: GameResult,
    #[serde(flatten)]
    solution: LineFields,
    turns: Vec<Turn>,
    wrong: Vec<LineFields>,
    theme: Theme,
    difficulty: f64,
    #[serde(skip_deserializing)]
    grade: Option<Grade>,
    game: Option<String>,
    ply: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    move_number: Option<usize>,
    played: Option<char>,
}

#[derive(Serialize, Deserialize)]
struct LineFields {
    r#move: char,
    line: String,
    lead: Option<i32>,
}

#[derive(Serialize, Deserialize)]
struct Turn {
    only: bool,
    accepted: String,
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line = |line: &PuzzleLine| LineFields {
            r#move: line.moves[0].letter(),
            line: joined(&line.moves),
            lead: line.lead,
        };
        let turn = |moves: &Vec<Move>| Turn { only: moves.len() == 1, accepted: joined(moves) };
        let fields = Fields {
            format: FORMAT,
            position: self.position.to_string(),
            rules: self.position.rules().to_string(),
            goal: self.goal,
            solution: line(&self.solution),
            turns: self.accepted.iter().map(turn).collect(),
            wrong: self.wrong.iter().map(line).collect(),
            theme: self.theme,
            difficulty: self.difficulty,
            grade: Some(self.grade()),
            game: self.game.clone(),
            ply: self.ply,
            move_number: self.move_number,
            played: self.played.map(Move::letter),
        };
        fields.serialize(serializer)
    }
}

impl Fields {
    fn into_puzzle(self) -> Result<Puzzle, Reason> {
        let position = self.position.parse::<Position>()?.with_rules(self.rules.parse::<Rules>()?);
        let turns = self.turns.iter().map(|turn| parse_moves(&turn.accepted));
        let wrong = self.wrong.iter().map(|line| line.played_from(position));
        let puzzle = Puzzle {
            position,
            goal: (self.goal != GameResult::Loss)
                .then_some(self.goal)
                .ok_or("the goal must be win or draw")?,
            solution: self.solution.played_from(position)?,
            accepted: turns.collect::<Result<_, _>>()?,
            wrong: wrong.collect::<Result<_, _>>()?,
            theme: self.theme,
            difficulty: self.difficulty,
            game: self.game,
            ply: self.ply,
            move_number: self.move_number,
            played: self.played.and_then(Move::from_letter),
        };
        let own_moves = puzzle.solution.moves.iter().step_by(2);
        let turns_fit = own_moves.len() == puzzle.accepted.len()
            && puzzle.accepted[0].len() == 1
            && own_moves.zip(&puzzle.accepted).all(|(own, accepted)| accepted.contains(own));
        turns_fit.then_some(puzzle).ok_or_else(|| "the turns don't fit the line".into())
    }
}

impl LineFields {
    fn played_from(&self, position: Position) -> Result<PuzzleLine, Reason> {
        let (moves, mut game) = (parse_moves(&self.line)?, Game::new(position));
        let is_playable = moves.iter().all(|&chosen| game.play(chosen).is_ok());
        if !is_playable || !self.line.starts_with(self.r#move) || moves.is_empty() {
            return Err(format!("{} is no line of play for its move", quoted(&self.line)).into());
        }
        Ok(PuzzleLine { moves, lead: self.lead })
    }
}
