//! Exact endgame tables: their layout, looking boards up, and playing from them.

pub(crate) mod contents;
mod fingerprints;
pub(crate) mod index;
pub(crate) mod layer;
pub(crate) mod loops;
pub(crate) mod packed;
mod solver;
mod tables;

pub(crate) use solver::{LineLength, Meter, Question, Root, RootSolver, solve, solve_game};
pub use tables::Tables;
pub(crate) use tables::UNREACHED_SEEDS;
