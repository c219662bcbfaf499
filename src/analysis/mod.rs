//! Answers about positions and games, for people: typed, and each with its JSON.

mod analyse;
mod quiet;
mod review;
mod solve;

pub use analyse::PositionAnalysis;
pub(crate) use quiet::no_capture_can_happen;
pub use review::{Judgement, PlayerSummary, Review, ReviewedMove};
pub use solve::{Problem, Solution};
