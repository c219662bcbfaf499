//! The rules of Oware: the packed board, positions, games, how they end, and what they are worth.

mod board;
mod ending;
mod games;
mod history;
mod lead;
mod moves;
mod perft;
mod position;
mod rules;
mod sample;
mod value;

pub(crate) use board::{Board, Key, Row};
pub use ending::{Ending, Outcome, Total};
pub use games::{Games, StepError};
pub use history::Game;
pub(crate) use lead::{Lead, Span};
pub(crate) use moves::{ALL_SEEDS, HALF_SEEDS, LAP, PITS, Pit, PitSet, ROW_PITS, landing};
pub use moves::{IllegalMove, Move, Side};
#[cfg(feature = "cli")]
pub(crate) use perft::{divide, perft};
pub use position::{Position, WrongSeedCount};
pub use rules::{Rules, UnknownRules};
pub use value::{Certainty, GameResult, Source, Value, ValuedMove, Wdl};
