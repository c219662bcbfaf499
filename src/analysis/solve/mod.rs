//! The result of a position with best play: exact inside the tables, and bounded beyond them.

mod problem;
mod prover;
mod solution;
mod solver;

pub use problem::Problem;
pub(super) use prover::prove_reaches;
pub use solution::Solution;
