//! Bonduc is an Oware engine.
//!
//! A [`Position`] is a board with its stores, and a [`Game`] adds the history that the repetition
//! rule needs.

mod game;
mod notation;

#[doc(hidden)]
pub mod cli;

pub use game::{
    Ending, Game, IllegalMove, Move, Outcome, Position, Rules, Side, Total, UnknownRules,
    WrongSeedCount,
};
pub use notation::PositionError;

/// What the benchmarks need. It is no part of the stable interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::game::perft;
}
