//! Solving: by the tables where they reach, and otherwise by proofs and the engine's estimates.

use std::time::Duration;

use super::{Aim, Problem, Solution, SolveEvent, Task, beyond::Beyond, budget::Budget};
use crate::{
    control::Control,
    endgame::{Root, Solver, Tables},
    engine::Engine,
    game::{Certainty, Lead, Move, Pit, Source, Value, ValuedMove},
    proof::{Prover, Subject},
    search::Limits,
};

/// Inside the tables the work ends by itself, so this is only a guard against the largest loops.
const TIME_INSIDE_TABLES: Duration = Duration::from_secs(60);
const TIME_BEYOND_TABLES: Duration = Duration::from_secs(2);

impl Engine {
    /// Proves what it can of a position and of each move, and estimates the rest.
    ///
    /// It proves the result first, and then narrows the score, within the options `Hash` and `Threads`.
    /// Of `limits` it heeds the time for the move, the nodes and `infinite`. With none it takes up to a
    /// minute inside the tables, where it mostly needs a moment, and two seconds beyond them.
    ///
    /// ```
    /// use bonduc::{Certainty, Control, Engine, Game, Limits, Side};
    ///
    /// let game = Game::new("0-0-1-0-2-1-1-1-0-2-1-0-20-19-S".parse()?);
    /// let solution = Engine::new()?.solve(&game.into(), &Limits::default(), &Control::new());
    /// assert_eq!(solution.value().certainty(), Certainty::Exact);
    /// assert_eq!(solution.total(solution.value(), Side::North).to_string(), "26");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self, problem: &Problem, limits: &Limits, control: &Control) -> Solution {
        self.solve_task(Task::new(problem, limits, self.prover_resources()), control, &mut |_| {})
    }

    /// [`solve`](Self::solve), but it ends once it has proven a win, a draw or a loss, and proves no line.
    pub fn solve_result(
        &mut self,
        problem: &Problem,
        limits: &Limits,
        control: &Control,
    ) -> Solution {
        let task = Task {
            aim: Aim::Result,
            lines: 0,
            ..Task::new(problem, limits, self.prover_resources())
        };
        self.solve_task(task, control, &mut |_| {})
    }

    pub(crate) fn solve_task(
        &mut self,
        mut task: Task<'_>,
        control: &Control,
        on_event: &mut dyn FnMut(SolveEvent<'_>),
    ) -> Solution {
        let root = Root::of(task.problem.game());
        let solution = self.tables(root.board.rules()).with_sound_layers(|tables| {
            let entry = tables.probe(root.board);
            let usual = if entry.is_some() { TIME_INSIDE_TABLES } else { TIME_BEYOND_TABLES };
            let job =
                Job { task, root: &root, tables, budget: Budget::new(task.limits, usual, control) };
            let solution = match entry {
                Some(entry) => job.inside_tables(entry, self, on_event),
                None => Some(job.beyond_tables(self, on_event)),
            };
            // Should a layer be lost, the next attempt must not go on from work that used it.
            task.checkpoint = None;
            solution
        });
        solution.expect("only damage keeps the tables from answering")
    }
}

/// One attempt at a task, with one set of tables.
#[derive(Clone, Copy)]
struct Job<'a> {
    task: Task<'a>,
    root: &'a Root,
    tables: &'a Tables,
    budget: Budget<'a>,
}

impl Job<'_> {
    /// `None` if the tables turn out to be damaged.
    fn inside_tables(
        self,
        entry: Lead,
        engine: &Engine,
        on_event: &mut dyn FnMut(SolveEvent<'_>),
    ) -> Option<Solution> {
        let Self { root, tables, budget, .. } = self;
        let should_stop = &mut |nodes| budget.is_spent(nodes);
        let mut solver = Solver::new(tables, root, root.moves(), should_stop)?;
        let moves = solver.value_moves()?;
        let exact = |from_pits| Value::exact(from_pits + Lead::in_stores(root.board));
        let value = match root.ending() {
            Some(lead) => exact(lead),
            None if root.earlier.is_empty() => exact(entry).with_source(Source::Tables),
            None => moves[0].value.among(moves.iter().map(|valued| Some(valued.value))),
        };
        let mut solution = Solution { is_inside_tables: true, ..self.solution(value, moves) };
        if self.task.wants_proof {
            self.add_proof(&mut solution, engine, on_event);
        }
        on_event(SolveEvent::Values(&solution));
        self.add_lines(&mut solution, |pit, _| solver.line(pit));
        Some(solution)
    }

    /// For a root inside the tables. Where their solver ran out of time, the prover may know more.
    fn add_proof(
        self,
        solution: &mut Solution,
        engine: &Engine,
        on_event: &mut dyn FnMut(SolveEvent<'_>),
    ) {
        let (Self { task, root, tables, budget }, network) = (self, engine.network());
        let prover = Prover::new(root, tables, &network, task.resources);
        let mut beyond = Beyond { task, root, tables, budget, prover };
        beyond.prove_position(on_event);
        solution.proof = beyond.proof();
        if let Some(proven) = beyond.prover.bounds(Subject::Position).meet(solution.value.proven())
        {
            solution.value = solution.value.within(proven);
        }
    }

    fn beyond_tables(
        self,
        engine: &mut Engine,
        on_event: &mut dyn FnMut(SolveEvent<'_>),
    ) -> Solution {
        let (Self { task, root, tables, budget }, network) = (self, engine.network());
        let mut prover = Prover::new(root, tables, &network, task.resources);
        task.checkpoint.inspect(|checkpoint| prover.resume(checkpoint));
        let mut beyond = Beyond { task, root, tables, budget, prover };
        beyond.prove_position(on_event);
        let proof = task.wants_proof.then(|| beyond.proof()).flatten();
        beyond.prove_moves(on_event);
        on_event(SolveEvent::Rest(&beyond.prover));
        let (value, moves) = beyond.values(engine);
        let mut solution =
            Solution { nodes: beyond.prover.nodes(), proof, ..self.solution(value, moves) };
        on_event(SolveEvent::Values(&solution));
        self.add_lines(&mut solution, |pit, lead| beyond.line(pit, lead));
        solution
    }

    fn solution(self, value: Value, moves: Vec<ValuedMove>) -> Solution {
        let bad_table = self.tables.bad_file_for(self.root.board.seeds()).cloned();
        let problem = self.task.problem.clone();
        Solution {
            problem,
            value,
            moves,
            is_inside_tables: false,
            bad_table,
            nodes: 0,
            proof: None,
        }
    }

    /// `line` gives best play from an exact move with its lead.
    fn add_lines(self, solution: &mut Solution, mut line: impl FnMut(Pit, Lead) -> Vec<Move>) {
        let wanted = solution.moves.iter_mut().take(self.task.lines);
        for valued in wanted.filter(|valued| valued.value.certainty() == Certainty::Exact) {
            let pv = line(valued.first().pit(), valued.value.proven().low);
            *valued = ValuedMove::new(valued.value, pv);
        }
    }
}
