//! The result of a position with best play: exact inside the tables, and proven as far as it can be
//! beyond them.

mod beyond;
mod budget;
mod problem;
mod proven;
mod solution;
mod solver;
mod task;

pub use problem::Problem;
pub(crate) use proven::Proven;
pub use solution::Solution;
pub(crate) use task::{Aim, SolveEvent, Task};
