//! One attempt at a problem, with one set of tables.
//!
//! Two methods take turns, and share the bounds that they prove. The *root solver* follows every
//! repetition, and inside the tables it settles most roots at once, but it explores blindly. The
//! *prover* heads for small proofs, but can't prove what holds only by a repetition below the root.

use std::{cmp::Reverse, time::Duration};

use web_time::Instant;

use super::{Problem, Solution};
use crate::{
    analysis::search_every_move,
    control::Control,
    endgame::{self, LineLength, Meter, Question, Root, RootSolver, Tables},
    engine::Engine,
    eval::Network,
    game::{Certainty, Lead, Move, Pit, Rules, Source, Span, Value, ValuedMove},
    proof::{Checkpoint, Gathering, Proof, Prover, Resources, Subject},
    search::Limits,
};

const TIME_INSIDE_TABLES: Duration = Duration::from_secs(60);
const TIME_BEYOND_TABLES: Duration = Duration::from_secs(2);
/// The nodes of one turn of the root solver. Most roots inside the tables need less than its first.
const SOLVER_TURN_NODES: u64 = 1 << 16;
/// How far beyond the tables the root solver may still be of use.
const SOLVER_SEEDS_BEYOND_TABLES: u8 = 4;
/// Beyond the tables, the prover's nodes before the root solver is tried.
const PROVER_HEAD_START: u64 = 1 << 19;
/// The nodes for the estimates when nothing is left of the budget, or only the result matters.
const LEAST_ESTIMATE_NODES: u64 = 4_000;
const MOST_ESTIMATE_NODES: u64 = 2_000_000;

/// How much a [`Solver`](crate::Solver) is to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A win, a draw or a loss, and no line.
    Result,
    /// The result, then the score, then that of each move, with a line for each.
    Score,
    /// The result, then that of each move, and no line. A proof has them all.
    MoveResults,
}

/// What a caller hears on the way.
pub(crate) enum SolveEvent<'a> {
    /// A moment's work has been done, on the answer or on its proof.
    Step(&'a Prover<'a>),
    /// Nothing more will be proven.
    Proven(&'a Prover<'a>),
    /// The values are final. The lines and the proof are still to come.
    Values(&'a Solution),
    /// So many boards of the proof are gathered.
    Gathered(usize),
}

/// What is asked, and what may be used for it.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub problem: &'a Problem,
    pub root: &'a Root,
    pub tables: &'a Tables,
    pub network: &'a Network,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub aim: Aim,
    pub resources: Resources,
}

impl Task<'_> {
    fn is_inside_tables(&self) -> bool {
        self.tables.hold(self.root.board.seeds())
    }
}

/// What is being proven. The stages come in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Result,
    MoveResults,
    Score,
    Moves,
}

pub(super) struct Attempt<'a> {
    task: Task<'a>,
    budget: Budget<'a>,
    listener: &'a mut dyn FnMut(SolveEvent<'_>),
    /// It keeps the bounds, whichever method has proven them.
    prover: Prover<'a>,
    solver: RootSolver<'a>,
    solver_nodes: u64,
    /// Whether both methods gave up on something, with some of the budget left.
    is_out_of_memory: bool,
}

impl<'a> Attempt<'a> {
    pub fn new(
        task: Task<'a>,
        checkpoint: Option<&Checkpoint>,
        listener: &'a mut dyn FnMut(SolveEvent<'_>),
    ) -> Self {
        let Task { root, tables, network, resources, .. } = task;
        let mut prover = Prover::new(root, tables, network, resources);
        checkpoint.inspect(|checkpoint| prover.resume(checkpoint));
        let mut solver =
            RootSolver::new(root, root.moves(), &mut Meter::new(tables, &mut |_| false));
        solver.lift_limits(resources.megabytes / 2);
        let budget = Budget::new(task);
        Self { task, budget, listener, prover, solver, solver_nodes: 0, is_out_of_memory: false }
    }

    /// The best `lines` moves get a line. The proof comes last, so that it changes nothing else.
    pub fn run(mut self, engine: &mut Engine, lines: usize, wants_proof: bool) -> Solution {
        if self.task.is_inside_tables() {
            // With no history, the root's entry is its value.
            let Task { root, tables, .. } = self.task;
            if let Some(entry) = tables.probe(root.board).filter(|_| root.earlier.is_empty()) {
                let lead = entry + Lead::in_stores(root.board);
                self.prover.assume(Subject::Position, Span::exactly(lead));
            }
            self.step_solver();
        }
        // No stage takes all that is left, since later stages, estimates and lines need some.
        self.prove(Stage::Result, 0.96);
        if self.task.aim == Aim::MoveResults {
            self.prove(Stage::MoveResults, 0.96);
        }
        if self.task.aim == Aim::Score {
            self.prove(Stage::Score, 0.5);
            self.prove(Stage::Moves, 0.6);
        }
        (self.listener)(SolveEvent::Proven(&self.prover));

        let mut solution = self.solution(engine);
        (self.listener)(SolveEvent::Values(&solution));
        for valued in solution.moves.iter_mut().take(lines) {
            if valued.value.certainty() == Certainty::Exact {
                let line = self.line(valued.first().pit(), valued.value.proven().low);
                *valued = ValuedMove::new(valued.value, line);
            }
        }
        solution.proof = wants_proof.then(|| self.proof()).flatten();
        solution
    }

    /// Works until the stage is done, or has taken that `share` of the remaining budget.
    fn prove(&mut self, stage: Stage, share: f64) {
        let until = self.used() + share * (1.0 - self.used());
        while !self.is_done(stage) && self.used() < until {
            let has_worked = match self.is_solvers_turn() {
                true => self.step_solver() || self.step_prover(stage),
                false => self.step_prover(stage) || self.step_solver(),
            };
            if !has_worked {
                self.is_out_of_memory |= self.used() < until;
                break;
            }
            (self.listener)(SolveEvent::Step(&self.prover));
            self.task.control.report(self.used());
        }
    }

    /// Where both methods are of use, each gets as many nodes as the other. Under Abapa, no value
    /// beyond the built-in tables is known to rest on a repetition, but under Awari many do.
    fn is_solvers_turn(&self) -> bool {
        let board = self.task.root.board;
        let nodes_behind = self.prover.nodes().checked_sub(self.solver_nodes);
        if self.task.is_inside_tables() {
            return nodes_behind.is_some();
        }
        board.rules() == Rules::Awari
            && board.seeds() <= self.task.tables.max_seeds() + SOLVER_SEEDS_BEYOND_TABLES
            && nodes_behind >= Some(PROVER_HEAD_START)
    }

    fn is_done(&self, stage: Stage) -> bool {
        let position = self.prover.bounds(Subject::Position);
        match stage {
            Stage::Result => self.result_within(position).is_some(),
            Stage::MoveResults => self.move_results().is_some(),
            Stage::Score => position.is_exact(),
            Stage::Moves => self.task.root.moves().all(|pit| self.bounds(pit).is_exact()),
        }
    }

    /// Returns false if the prover has nothing left to try.
    fn step_prover(&mut self, stage: Stage) -> bool {
        let has_worked = match stage {
            _ if self.task.is_inside_tables() => self.step_open_moves(stage),
            Stage::Result => {
                self.prover.step_to_one_of(Subject::Position, &self.task.problem.results())
            }
            Stage::MoveResults => {
                let (mut moves, results) = (self.task.root.moves(), self.task.problem.results());
                moves.any(|pit| self.prover.step_to_one_of(Subject::Move(pit), &results))
            }
            Stage::Score => self.prover.step_to_lead(&[Subject::Position]),
            Stage::Moves => false,
        };
        let moves = self.task.root.moves().map(Subject::Move);
        has_worked || self.prover.step_to_lead(&Vec::from_iter(moves))
    }

    /// Takes a step on each move that keeps the stage open. Inside the tables the prover sees which
    /// answer is likely, so it goes straight for that, and doesn't move a bound a seed at a time.
    fn step_open_moves(&mut self, stage: Stage) -> bool {
        let position = self.prover.bounds(Subject::Position);
        let (floor, mut has_worked) = (Span::exactly(position.low), false);
        for pit in self.task.root.moves() {
            let bounds = self.bounds(pit);
            let (answers, is_open) = match stage {
                Stage::Result => {
                    (self.task.problem.results(), self.result_within(bounds.best(floor)).is_none())
                }
                Stage::MoveResults => (self.task.problem.results(), true),
                Stage::Score => (self.each_lead(bounds), bounds.high > position.low),
                Stage::Moves => (self.each_lead(bounds), true),
            };
            has_worked |= is_open && self.prover.step_to_one_of(Subject::Move(pit), &answers);
        }
        has_worked
    }

    /// Returns false if the root solver has nothing left to try.
    fn step_solver(&mut self) -> bool {
        if self.task.tables.has_damaged_layer() {
            return false;
        }
        self.tell_solver();
        let has_worked = self.with_solver(|solver, meter| solver.work(SOLVER_TURN_NODES, meter));
        for valued in self.solver.valued_moves() {
            self.prover.assume(Subject::Move(valued.first().pit()), valued.value.proven());
        }
        has_worked
    }

    /// Passes the prover's bounds on to the root solver.
    fn tell_solver(&mut self) {
        for pit in self.task.root.moves() {
            self.solver.assume(pit, self.bounds(pit));
        }
    }

    /// Runs the root solver within the budget, and counts its nodes.
    fn with_solver<T>(&mut self, work: impl FnOnce(&mut RootSolver, &mut Meter) -> T) -> T {
        let (budget, before) = (self.budget, self.nodes());
        let should_stop = &mut |nodes| budget.is_spent(before + nodes);
        let meter = &mut Meter::new(self.task.tables, should_stop);
        let found = work(&mut self.solver, meter);
        self.solver_nodes += meter.nodes;
        found
    }

    /// The values, with no lines and no proof yet.
    fn solution(&mut self, engine: &mut Engine) -> Solution {
        let Task { problem, root, tables, .. } = self.task;
        let position = self.prover.bounds(Subject::Position);
        self.tell_solver();
        let moves = match self.task.is_inside_tables() {
            true => self.solver.valued_moves(),
            false => self.moves_by_search(engine),
        };
        let best = moves.iter().map(|valued| valued.value).max_by_key(|value| value.hundredths());
        let is_final = self.task.is_inside_tables() || position.is_exact();
        let tables_needed = (!is_final).then(|| root.board.seeds());
        Solution {
            problem: problem.clone(),
            value: self.rounded(best.unwrap_or(Value::likely(position.low)), position),
            moves,
            tables_needed,
            is_out_of_memory: self.is_out_of_memory,
            bad_table: tables_needed.and_then(|seeds| tables.bad_file_for(seeds)).cloned(),
            nodes: self.prover.nodes(),
            proof: None,
        }
    }

    /// The moves, best first. Those that are open get the engine's estimate.
    fn moves_by_search(&self, engine: &mut Engine) -> Vec<ValuedMove> {
        let (root, position) = (self.task.root, self.prover.bounds(Subject::Position));
        let estimates =
            if self.is_done(Stage::Moves) { Vec::new() } else { self.estimates(engine) };
        let value_move = |pit: Pit| {
            let (first, proven) = (Move::new(root.board.mover(), pit), self.bounds(pit));
            let estimate = estimates.iter().find(|it| it.first() == first && !proven.is_exact());
            let (value, pv) = estimate.map_or_else(
                || (Value::likely(proven.low), vec![first]),
                |estimate| (estimate.value, estimate.pv.clone()),
            );
            let rounded = self.rounded(value, proven);
            // A move that is proven to keep what the position is goes before any guess.
            let keeps = proven.low == position.low && rounded.result().is_some();
            let rank = (keeps, rounded.hundredths(), proven.is_exact(), value.hundredths());
            (Reverse(rank), ValuedMove::new(rounded, pv))
        };
        let mut moves: Vec<_> = root.moves().map(value_move).collect();
        moves.sort_by_key(|(rank, _)| *rank);
        moves.into_iter().map(|(_, valued)| valued).collect()
    }

    /// The possible lead within `proven` that is nearest to the estimate.
    fn rounded(&self, estimate: Value, proven: Span) -> Value {
        let leads = self.each_lead(proven).into_iter().map(|lead| 100 * i32::from(lead.low.0));
        let nearest = leads.min_by_key(|lead| (lead - estimate.hundredths()).abs());
        let value = Value::estimate(nearest.unwrap_or(0), estimate.chances()).within(proven);
        value.with_source(match self.result_within(proven) {
            _ if self.task.is_inside_tables() && !self.task.root.moves().is_empty() => {
                Source::Tables
            }
            Some(_) => Source::Proof,
            None => Source::Search,
        })
    }

    /// The engine's value of each move, for the problem's own stores.
    fn estimates(&self, engine: &mut Engine) -> Vec<ValuedMove> {
        let Task { problem, root, control, aim, .. } = self.task;
        let game = problem.running_game();
        let shift = Lead::in_stores(root.board) - Lead::in_stores(game.position().board());
        let shifted = |valued: ValuedMove| {
            let hundredths = valued.value.hundredths() + 100 * i32::from(shift.0);
            ValuedMove { value: Value::estimate(hundredths, valued.value.chances()), ..valued }
        };
        let moves = if aim != Aim::Score || self.budget.is_spent(self.nodes()) {
            search_every_move(engine, &game, &Limits::nodes(LEAST_ESTIMATE_NODES), &Control::new())
        } else {
            let rest = self.budget.rest(self.nodes());
            let nodes = rest.nodes.unwrap_or(u64::MAX);
            let nodes = Some(nodes.clamp(LEAST_ESTIMATE_NODES, MOST_ESTIMATE_NODES));
            search_every_move(engine, &game, &Limits { nodes, ..rest }, control)
        };
        moves.into_iter().map(shifted).collect()
    }

    /// Best play from a move that is worth exactly `lead`. Down to the tables, each side follows its
    /// proof.
    fn line(&mut self, first: Pit, mut lead: Lead) -> Vec<Move> {
        // The prover could search for ever for what the root solver has found.
        if self.task.is_inside_tables() || self.solver_nodes > 0 {
            return self
                .with_solver(|solver, meter| solver.line(first, lead, LineLength::Whole, meter));
        }
        let should_stop = &mut |nodes| self.budget.is_spent(nodes);
        let (mut root, mut line, mut next) = (self.task.root.clone(), Vec::new(), Some(first));
        while let Some(pit) = next {
            line.push(Move::new(root.board.mover(), pit));
            root.play(pit);
            lead = -lead;
            let (question, used) =
                (Question { moves: root.moves(), multi_pv: 1 }, self.prover.nodes());
            let should_stop_tables = |more| should_stop(used + more);
            if let Some(rest) =
                endgame::solve(self.task.tables, &root, question, should_stop_tables)
            {
                let best = rest.moves.into_iter().find(|best| best.value.proven().low == lead);
                line.extend(best.into_iter().flat_map(|best| best.pv));
                break;
            }
            if root.ending().is_some() {
                break;
            }
            next = self.prover.keeping_move(root.board, lead, should_stop);
        }
        line
    }

    /// The proof of the position's bounds, or of only the results if those are the aim.
    fn proof(&mut self) -> Option<Proof> {
        let known = self.prover.bounds(Subject::Position);
        let result = self.result_within(known)?;
        let wanted = if self.task.aim == Aim::Score { known } else { result };
        let moves =
            if self.task.aim == Aim::MoveResults { self.move_results()? } else { Vec::new() };
        let span =
            if self.solver_nodes > 0 { self.prove_again(result, wanted, &moves)? } else { wanted };
        // The table may have lost parts of the proof. They are worth a quarter more work, even after a stop.
        let (control, grace) = (self.task.control, self.prover.nodes() + self.prover.nodes() / 4);
        let should_stop = &mut |nodes| control.is_stopped() && nodes > grace;
        let mut boards = 0;
        let on_boards = &mut |more| {
            boards += more;
            (self.listener)(SolveEvent::Gathered(boards));
        };
        let gathering = &mut Gathering { should_stop, on_boards };
        self.prover.gather_proof(self.task.problem.game(), span, &moves, gathering)
    }

    /// What the root solver finds can't be written as a proof, so the prover must find it too, on a
    /// new budget. Gives as much of `wanted` as it has proven, if that includes the `result` and the `moves`.
    fn prove_again(&mut self, result: Span, wanted: Span, moves: &[(Pit, Span)]) -> Option<Span> {
        let (budget, before) = (Budget::new(self.task), self.prover.nodes());
        self.prover.forget_bounds();
        let of_moves = moves.iter().map(|&(pit, span)| (Subject::Move(pit), span));
        for (subject, span) in
            [result, wanted].map(|it| (Subject::Position, it)).into_iter().chain(of_moves)
        {
            while !budget.is_spent(self.prover.nodes() - before)
                && self.prover.step_to_one_of(subject, &[span])
            {
                (self.listener)(SolveEvent::Step(&self.prover));
            }
        }
        let proven = self.prover.bounds(Subject::Position).join(wanted);
        let has_moves = moves.is_empty() || self.is_done(Stage::MoveResults);
        self.result_within(proven).filter(|_| has_moves).map(|_| proven)
    }

    /// The leads of each move's result, if all are proven.
    fn move_results(&self) -> Option<Vec<(Pit, Span)>> {
        self.task
            .root
            .moves()
            .map(|pit| Some((pit, self.result_within(self.bounds(pit))?)))
            .collect()
    }

    fn bounds(&self, pit: Pit) -> Span {
        self.prover.bounds(Subject::Move(pit))
    }

    /// The leads of the one result that `bounds` allow, if they settle it.
    fn result_within(&self, bounds: Span) -> Option<Span> {
        self.task.problem.results().into_iter().find(|result| result.meet(bounds) == Some(bounds))
    }

    /// Each lead that is possible within `bounds`, as a span of its own.
    fn each_lead(&self, bounds: Span) -> Vec<Span> {
        let step = Lead::step(self.task.root.board.rules()).0.unsigned_abs();
        (bounds.low.0..=bounds.high.0).step_by(step.into()).map(Lead).map(Span::exactly).collect()
    }

    fn nodes(&self) -> u64 {
        self.prover.nodes() + self.solver_nodes
    }

    fn used(&self) -> f64 {
        self.budget.used(self.nodes())
    }
}

/// The time and the nodes that solving may take.
#[derive(Clone, Copy)]
struct Budget<'a> {
    task: Task<'a>,
    started: Instant,
    time: Option<Duration>,
    nodes: Option<u64>,
}

impl<'a> Budget<'a> {
    fn new(task: Task<'a>) -> Self {
        let usual = if task.is_inside_tables() { TIME_INSIDE_TABLES } else { TIME_BEYOND_TABLES };
        let (time, nodes) = match *task.limits {
            Limits { infinite: true, .. } => (None, None),
            Limits { move_time: None, nodes: None, .. } => (Some(usual), None),
            Limits { move_time, nodes, .. } => (move_time, nodes),
        };
        Self { task, started: Instant::now(), time, nodes }
    }

    /// The share that is gone after so many nodes: all of it after a stop, or after damage to the
    /// tables, which makes further work worthless.
    fn used(&self, nodes: u64) -> f64 {
        if self.task.control.is_stopped() || self.task.tables.has_damaged_layer() {
            return 1.0;
        }
        let by_time = self.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        let by_nodes = self.nodes.map_or(0.0, |limit| nodes as f64 / limit as f64);
        by_time.min(1.0).max(by_nodes.min(1.0))
    }

    fn is_spent(&self, nodes: u64) -> bool {
        self.used(nodes) >= 1.0
    }

    /// What is left after so many nodes, for a search.
    fn rest(&self, nodes: u64) -> Limits {
        Limits {
            move_time: self.time.map(|time| time.saturating_sub(self.started.elapsed())),
            nodes: self.nodes.map(|limit| limit.saturating_sub(nodes)),
            ..Limits::default()
        }
    }
}
