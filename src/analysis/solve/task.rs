//! What a caller may ask of solving, and what it hears on the way.

use super::{Problem, Solution};
use crate::{
    game::ROW_PITS,
    proof::{Checkpoint, Prover, Resources},
    search::Limits,
};

/// How much to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// A win, a draw or a loss.
    Result,
    /// The result, then the score, then that of each move.
    Score,
}

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub problem: &'a Problem,
    pub limits: &'a Limits,
    pub aim: Aim,
    /// How many of the best moves get a line.
    pub lines: usize,
    pub resources: Resources,
    /// Whether the solution is to come with a proof, if its result has one.
    pub wants_proof: bool,
    /// Of an earlier run on the same problem. Its nodes count towards the limit.
    pub checkpoint: Option<&'a Checkpoint>,
}

impl<'a> Task<'a> {
    /// Every value and line, with no files.
    pub const fn new(problem: &'a Problem, limits: &'a Limits, resources: Resources) -> Self {
        let (aim, lines) = (Aim::Score, ROW_PITS);
        Self { problem, limits, aim, lines, resources, wants_proof: false, checkpoint: None }
    }
}

pub(crate) enum SolveEvent<'a> {
    /// The prover has worked for a moment.
    Step(&'a Prover<'a>),
    /// The prover has done all that it will.
    Rest(&'a Prover<'a>),
    /// The values are final, and the lines are still to come.
    Values(&'a Solution),
}
