//! Answers about positions and games, for people.

mod solve;

pub(crate) use solve::{Answer, Appraisal, Problem, Solver};
