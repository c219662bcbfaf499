//! Puzzles as JSON. A puzzle file has one a line, each with the version of the format.

use serde::{Deserialize, Serialize, Serializer};

use super::{
    difficulty::Grade,
    puzzle::{Origin, Puzzle, PuzzleLine},
    theme::Theme,
};
use crate::{
    game::{Game, GameResult, Move, Position, Rules},
    notation::{joined, parse_moves, quoted},
};

const FORMAT: u32 = 1;
static BUILT_IN: &str = include_str!("../../../assets/puzzles.jsonl");

/// A line of a puzzle file that can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct PuzzleError {
    line: usize,
    reason: String,
}

/// What is wrong, in words.
type Reason = Box<dyn std::error::Error>;

impl Puzzle {
    /// The puzzles that are part of the program, easiest first. They are for Abapa.
    pub fn built_in() -> Vec<Self> {
        Self::read_all(BUILT_IN).expect("the tests check the built-in puzzles")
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
}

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
    goal: String,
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
            goal: self.goal.to_string(),
            solution: line(&self.solution),
            turns: self.accepted.iter().map(turn).collect(),
            wrong: self.wrong.iter().map(line).collect(),
            theme: self.theme,
            difficulty: self.difficulty,
            grade: Some(self.grade()),
            game: self.origin.game.clone(),
            ply: self.origin.ply,
            played: self.origin.played.map(Move::letter),
        };
        fields.serialize(serializer)
    }
}

impl Fields {
    fn into_puzzle(self) -> Result<Puzzle, Reason> {
        let position = self.position.parse::<Position>()?.with_rules(self.rules.parse::<Rules>()?);
        let goals = [GameResult::Win, GameResult::Draw];
        let goal = goals.into_iter().find(|goal| goal.to_string() == self.goal);
        let turns = self.turns.iter().map(|turn| parse_moves(&turn.accepted));
        let wrong = self.wrong.iter().map(|line| line.played_from(position));
        let played = self.played.and_then(Move::from_letter);
        let puzzle = Puzzle {
            position,
            goal: goal.ok_or("the goal must be win or draw")?,
            solution: self.solution.played_from(position)?,
            accepted: turns.collect::<Result<_, _>>()?,
            wrong: wrong.collect::<Result<_, _>>()?,
            theme: self.theme,
            difficulty: self.difficulty,
            origin: Origin { game: self.game, ply: self.ply, played },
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
