//! Answers about positions and games, for people: typed, and each with its JSON.

mod analyse;
mod probe;
mod puzzles;
mod quiet;
mod review;
mod solve;

pub use analyse::PositionAnalysis;
pub(crate) use probe::Probe;
pub use puzzles::{Grade, Puzzle, PuzzleError, PuzzleLine, Theme};
pub(crate) use quiet::no_capture_can_happen;
pub use review::{
    Judgement, MoveCounts, OpeningScore, PlayCounts, PlayerScore, PlayerSummary, Results, Review,
    ReviewedMove, Scorecard,
};
pub(crate) use solve::{Aim, Proven, SolveEvent, Task};
pub use solve::{Problem, Solution};
