//! A puzzle, with its solution and the answer to each wrong move.

use super::{difficulty::Grade, theme::Theme};
use crate::game::{GameResult, Move, Position};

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
    pub(super) position: Position,
    pub(super) goal: GameResult,
    pub(super) solution: PuzzleLine,
    pub(super) accepted: Vec<Vec<Move>>,
    pub(super) wrong: Vec<PuzzleLine>,
    pub(super) theme: Theme,
    pub(super) difficulty: f64,
    pub(super) origin: Origin,
}

/// Where a puzzle was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    pub game: Option<String>,
    pub ply: usize,
    pub played: Option<Move>,
}

/// A first move in a [`Puzzle`], and as much of best play as shows what comes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleLine {
    pub(super) moves: Vec<Move>,
    pub(super) lead: Option<i32>,
}

impl Puzzle {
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
        Grade::of(self.difficulty)
    }

    /// The name of the game that it is from, if it was given one.
    pub fn game(&self) -> Option<&str> {
        self.origin.game.as_deref()
    }

    /// The same puzzle, with a name for the game that it is from.
    #[must_use]
    pub fn with_game(mut self, name: impl Into<String>) -> Self {
        self.origin.game = Some(name.into());
        self
    }

    /// The plies that had been played in that game.
    pub const fn ply(&self) -> usize {
        self.origin.ply
    }

    /// The move that was played there, unless the record ends.
    pub const fn played(&self) -> Option<Move> {
        self.origin.played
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
