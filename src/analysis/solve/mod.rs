//! Solves a position: proves its result and its score as far as it can, and estimates the rest.

mod attempt;
mod problem;
mod solution;

pub use attempt::Aim;
pub(crate) use attempt::SolveEvent;
use attempt::{Attempt, Task};
pub use problem::Problem;
pub(crate) use solution::Proven;
pub use solution::Solution;

use crate::{
    control::Control,
    endgame::Root,
    engine::Engine,
    game::ROW_PITS,
    proof::{Checkpoint, Resources},
    search::Limits,
};

/// Solves a position with an engine's tables and network, and can keep a [`Proof`](crate::Proof).
///
/// It proves the result first, then the score, and then the score of each move. What is left open
/// when the limits are reached, it estimates. [`Engine::solve`] is short for the usual case.
///
/// ```
/// use bonduc::{Certainty, Control, Engine, Game, Limits, Side, Solver};
///
/// let mut engine = Engine::new()?;
/// let game = Game::new("0-0-1-0-2-1-1-1-0-2-1-0-20-19-S".parse()?);
/// let solution = Solver::new(&mut engine).solve(&game.into(), &Limits::default(), &Control::new());
/// assert_eq!(solution.value().certainty(), Certainty::Exact);
/// assert_eq!(solution.total(solution.value(), Side::North).to_string(), "26");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Solver<'a> {
    engine: &'a mut Engine,
    aim: Aim,
    wants_proof: bool,
    pub(crate) resources: Resources,
    /// How many of the best moves get a line.
    pub(crate) lines: usize,
    /// The work of an earlier run on the same problem. Its nodes count towards the limit.
    pub(crate) checkpoint: Option<&'a Checkpoint>,
    pub(crate) listener: Box<dyn FnMut(SolveEvent<'_>) + 'a>,
}

impl<'a> Solver<'a> {
    /// Aims at the score, with the memory and the threads of the engine's options `Hash` and `Threads`.
    pub fn new(engine: &'a mut Engine) -> Self {
        Self {
            resources: engine.prover_resources(),
            engine,
            aim: Aim::Score,
            wants_proof: false,
            lines: ROW_PITS,
            checkpoint: None,
            listener: Box::new(|_| {}),
        }
    }

    /// Sets how much to prove.
    pub fn aim(self, aim: Aim) -> Self {
        Self { aim, ..self }
    }

    /// Sets whether the solution is to come with its [proof](Solution::proof). That changes nothing
    /// else in it, and may take as long again.
    pub fn with_proof(self, wants_proof: bool) -> Self {
        Self { wants_proof, ..self }
    }

    /// Sets the most memory for the prover, in place of the option `Hash`. It is taken as needed.
    pub fn megabytes(self, megabytes: usize) -> Self {
        Self { resources: Resources { megabytes, ..self.resources }, ..self }
    }

    /// Of `limits` it heeds the time for the move, the nodes and `infinite`. With none it takes up to a
    /// minute inside the tables, where it mostly needs a moment, and two seconds beyond them.
    pub fn solve(self, problem: &Problem, limits: &Limits, control: &Control) -> Solution {
        let Self { engine, aim, wants_proof, resources, lines, mut checkpoint, mut listener } =
            self;
        let lines = if aim == Aim::Score { lines } else { 0 };
        let (root, network) = (&Root::of(problem.game()), &engine.network());
        engine.tables(root.board.rules()).with_sound_layers(|tables| {
            let task = Task { problem, root, tables, network, limits, control, aim, resources };
            // Should a layer be lost, the next attempt must not go on from work that used it.
            Attempt::new(task, checkpoint.take(), &mut *listener).run(engine, lines, wants_proof)
        })
    }
}
