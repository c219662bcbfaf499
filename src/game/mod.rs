//! The rules of Oware: the packed board, positions, games and perft.

mod board;
mod history;
mod moves;
mod outcome;
mod perft;
mod position;
mod row;
mod rules;
mod sowing;

pub(crate) use board::{Board, Key};
pub use history::Game;
pub use moves::{IllegalMove, Move, Side};
pub(crate) use moves::{Pit, PitSet};
pub use outcome::{Ending, Outcome, Total};
pub use perft::{divide, perft};
pub use position::{Position, WrongSeedCount};
pub(crate) use row::Row;
pub use rules::{Rules, UnknownRules};

/// Pits in one player's row.
pub(crate) const ROW_PITS: usize = 6;
/// Seeds in a game.
pub(crate) const ALL_SEEDS: u8 = 48;
/// A store that passes this has won.
pub(crate) const HALF_SEEDS: u8 = ALL_SEEDS / 2;
