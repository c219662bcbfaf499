//! Bonduc is an Oware engine.
//!
//! A [`Position`] is a board with its stores, and a [`Game`] adds the history that the repetition
//! rule needs. An [`Engine`] searches a game within [`Limits`].

mod analysis;
mod arena;
mod book;
mod endgame;
mod engine;
mod eval;
mod game;
mod notation;
mod protocol;
mod search;
mod storage;
mod training;

#[doc(hidden)]
pub mod cli;

pub use book::BookError;
pub use endgame::{TableError, Tables, default_directory};
pub use engine::{Analysis, Engine, Event, OptionError};
pub use eval::Wdl;
pub use game::{
    Ending, Game, IllegalMove, Move, Outcome, Position, Rules, Side, Total, UnknownRules,
    WrongSeedCount,
};
pub use notation::PositionError;
pub use search::{Clock, Control, Info, Limits};

/// Compiles and runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// What the benchmarks and the fuzzer need. It is no part of the stable interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::eval::NetworkExercise;
    pub use crate::game::perft;
    pub use crate::notation::exercise_reader;
    pub use crate::search::TableExercise;
}
