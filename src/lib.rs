//! Bonduc is an Oware engine.
//!
//! A [`Position`] is a board with its stores, and a [`Game`] adds the history that the repetition
//! rule needs. Every answer about them is a [`Value`], which knows how sure it is.
//!
//! | To | Call |
//! | --- | --- |
//! | Choose a move | [`Engine::search`] |
//! | Value every move | [`Engine::analyse`] |
//! | Read and write game files | [`read_games`], [`Record`] |
//! | Go through a game | [`Engine::review`] |
//! | Prove the result | [`Engine::solve`] |
//! | Make and check a proof | [`Solver`], [`Proof`] |
//! | Find puzzles in a game | [`Engine::puzzles`] |
//! | Play many games at once | [`Games`] |
//! | Label positions | [`Position::sample`], [`Engine::solve_moves`] |
//! | Look a position up | [`Book::look_up`], [`Tables::final_lead`] |
//!
//! A [`Control`] stops any of them and hears of their progress. [`serve`] speaks UCI and UGI.
//!
//! # Features
//!
//! With no features the library needs no operating system, and runs as WebAssembly. `system` adds
//! opening tables, networks and books from paths. `cli`, the default, adds the program.

// The default build still finds what is really unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "used by the program"))]

mod analysis;
mod api;
mod book;
mod control;
mod endgame;
mod engine;
mod eval;
mod format;
mod game;
mod notation;
mod play;
mod prefetch;
mod proof;
mod protocol;
mod search;

#[cfg(feature = "system")]
mod system;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
mod book_builder;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod gui;
#[cfg(feature = "cli")]
mod retrograde;
#[cfg(feature = "cli")]
mod training;

pub use analysis::{
    Aim, Career, CareerGame, Digest, Grade, Judgement, MarkedMove, MoveCounts, OpeningScore,
    PlayCounts, PlayerScore, PlayerSummary, PositionAnalysis, Problem, Puzzle, PuzzleError,
    PuzzleLine, Results, Review, ReviewedMove, Scorecard, Solution, Solver, Theme, ThemeCount,
    WorstMove,
};
pub use api::answer_board;
pub use book::{Book, BookMove, BookPage};
pub use control::Control;
pub use endgame::Tables;
pub use engine::{Analysis, BENCH_DEPTH, Engine, Event, OptionError, bench};
pub use eval::{Evaluation, Network};
pub use format::FileError;
pub use game::{
    Certainty, Ending, Game, GameResult, Games, IllegalMove, Move, Outcome, Position, Rules, Side,
    Source, StepError, Total, UnknownRules, Value, ValuedMove, Wdl, WrongSeedCount,
};
pub use notation::{
    Annotation, GameReader, Mark, Node, NodeId, Note, Numbering, PositionError, ReadError,
    ReadGame, ReadOptions, Record, Tags, UnknownNumbering, read_games,
};
pub use proof::{Proof, ProofError};
pub use protocol::serve;
pub use search::{Clock, Info, Limits};
#[cfg(feature = "system")]
pub use system::{default_directory, game_files, write_games, write_puzzles};

/// Compiles and runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
