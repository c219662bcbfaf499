//! Answers about positions and games, for people.

mod quiet;
mod review;
mod solve;
mod worth;

pub(crate) use quiet::no_capture_can_happen;
pub(crate) use review::{Judgement, Review, Summary};
pub(crate) use solve::{Answer, Appraisal, Problem, Solver};
pub(crate) use worth::Worth;
