//! Exact endgame tables: looking boards up, building and checking the tables, and playing from them.

mod build;
mod index;
mod layer;
mod lead;
mod loops;
mod solver;
mod stats;
mod tables;
mod verify;

pub(crate) use build::{Base, Build, BuildError, Needs, Watcher};
pub(crate) use index::board_count;
pub(crate) use lead::{Lead, Span};
pub(crate) use solver::{Question, Root, SolvedMove, solve, solve_game};
pub(crate) use stats::histogram;
pub use tables::{Tables, default_directory};
pub(crate) use verify::verify;

/// A table file that can't be used. It displays as the path and what is wrong.
pub type TableError = crate::storage::FileError;
