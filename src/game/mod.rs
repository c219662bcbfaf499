//! The rules of Oware: the packed board, positions, games, how they end, and what they are worth.

mod board;
mod ending;
mod history;
mod lead;
mod moves;
mod outcome;
#[cfg(feature = "cli")]
mod perft;
mod position;
mod row;
mod rules;
mod sizes;
mod sowing;
mod value;
mod valued_move;
mod wdl;

pub(crate) use board::{Board, Key};
pub use ending::Ending;
pub use history::Game;
pub(crate) use lead::{Lead, Span};
pub use moves::{IllegalMove, Move, Side};
pub(crate) use moves::{Pit, PitSet};
pub use outcome::{Outcome, Total};
#[cfg(feature = "cli")]
pub use perft::{divide, perft};
pub use position::{Position, WrongSeedCount};
pub(crate) use row::Row;
pub use rules::{Rules, UnknownRules};
pub(crate) use sizes::{ALL_SEEDS, HALF_SEEDS, ROW_PITS};
pub use value::{Certainty, Source, Value};
pub use valued_move::ValuedMove;
pub use wdl::{GameResult, Wdl};
