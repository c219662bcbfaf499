//! Puzzles: positions where one move alone wins or saves the game. docs/puzzles.md has the methods.

mod difficulty;
mod file;
mod find;
mod judge;
mod point;
mod puzzle;
mod theme;

pub use difficulty::Grade;
pub use file::PuzzleError;
pub use puzzle::{Puzzle, PuzzleLine};
pub use theme::Theme;
