//! Solving beyond the tables: the prover's bounds, filled in with the engine's estimates.

use std::cmp::Reverse;

use super::{Aim, SolveEvent, Task, budget::Budget};
use crate::{
    control::Control,
    endgame::{self, Question, Root, Tables},
    engine::Engine,
    game::{Lead, Move, Pit, Source, Span, Value, ValuedMove},
    proof::{Claim, Proof, Prover, Subject},
    search::Limits,
};

/// The share of the budget that the result may take. The rest is enough for some bounds and estimates.
const RESULT_SHARE: f64 = 0.96;
/// The nodes for the estimates: a glance when nothing is left or only the result matters, and at most.
const ESTIMATE_NODES: [u64; 2] = [4_000, 2_000_000];

pub(super) struct Beyond<'a> {
    pub task: Task<'a>,
    pub root: &'a Root,
    pub tables: &'a Tables,
    pub budget: Budget<'a>,
    pub prover: Prover<'a>,
}

impl Beyond<'_> {
    /// Proves the result, and then gives the score half of what is left.
    pub fn prove_position(&mut self, on_event: &mut dyn FnMut(SolveEvent<'_>)) {
        let results = self.task.problem.results();
        self.work(RESULT_SHARE, on_event, |it| it.step_to_one_of(Subject::Position, &results));
        if self.task.aim == Aim::Score {
            self.work(0.5, on_event, |prover| prover.step_to_lead(&[Subject::Position]));
        }
    }

    pub fn prove_moves(&mut self, on_event: &mut dyn FnMut(SolveEvent<'_>)) {
        if self.task.aim == Aim::Score {
            let moves: Vec<_> = self.root.moves().map(Subject::Move).collect();
            self.work(0.6, on_event, |prover| prover.step_to_lead(&moves));
        }
    }

    /// Takes steps until none is left, or `share` of the remaining budget is gone.
    fn work(
        &mut self,
        share: f64,
        on_event: &mut dyn FnMut(SolveEvent<'_>),
        step: impl Fn(&mut Prover<'_>) -> bool,
    ) {
        let used = self.budget.used(self.prover.nodes());
        let until = used + share * (1.0 - used);
        while self.budget.used(self.prover.nodes()) < until && step(&mut self.prover) {
            on_event(SolveEvent::Step(&self.prover));
            self.budget.control.report(self.budget.used(self.prover.nodes()));
        }
    }

    /// The proof of all that is known, or for [`Aim::Result`] of only that. `None` if the result is open.
    pub fn proof(&mut self) -> Option<Proof> {
        let bounds = self.prover.bounds(Subject::Position);
        let mut results = self.task.problem.results().into_iter();
        let result = results.find(|result| result.meet(bounds) == Some(bounds))?;
        let span = if self.task.aim == Aim::Result { result } else { bounds };
        // The memory has lost a little of the proof, which is worth some work even after a stop.
        let (control, grace) = (self.budget.control, self.prover.nodes() * 5 / 4);
        let should_stop = &mut |nodes| control.is_stopped() && nodes > grace;
        self.prover.record(self.task.problem.game(), span, should_stop)
    }

    /// The position's value, and its moves, best first.
    pub fn values(&mut self, engine: &mut Engine) -> (Value, Vec<ValuedMove>) {
        let position = self.prover.bounds(Subject::Position);
        let bounds = |pit| self.prover.bounds(Subject::Move(pit));
        let is_open = self.root.moves().any(|pit| !bounds(pit).is_exact());
        let estimates = if is_open { self.estimates(engine) } else { Vec::new() };
        let value_move = |pit: Pit| {
            let (first, proven) = (Move::new(self.root.board.mover(), pit), bounds(pit));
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
        let mut moves: Vec<_> = self.root.moves().map(value_move).collect();
        moves.sort_by_key(|(rank, _)| *rank);
        let moves: Vec<_> = moves.into_iter().map(|(_, valued)| valued).collect();
        let best = moves.iter().map(|valued| valued.value).max_by_key(|value| value.hundredths());
        (self.rounded(best.unwrap_or(Value::likely(position.low)), position), moves)
    }

    /// The possible lead within `proven` that is nearest to the estimate.
    fn rounded(&self, estimate: Value, proven: Span) -> Value {
        let step = Lead::step(self.root.board.rules()).0.unsigned_abs();
        let leads =
            (proven.low.0..=proven.high.0).step_by(step.into()).map(|it| 100 * i32::from(it));
        let nearest = leads.min_by_key(|lead| (lead - estimate.hundredths()).abs());
        let value = Value::estimate(nearest.unwrap_or(0), estimate.chances()).within(proven);
        value.with_source(if value.result().is_some() { Source::Proof } else { Source::Search })
    }

    /// The engine's value of each move, for the problem's own stores.
    fn estimates(&self, engine: &mut Engine) -> Vec<ValuedMove> {
        let game = self.task.problem.running_game();
        let shift = Lead::in_stores(self.root.board) - Lead::in_stores(game.position().board());
        let shifted = |valued: ValuedMove| {
            let hundredths = valued.value.hundredths() + 100 * i32::from(shift.0);
            ValuedMove { value: Value::estimate(hundredths, valued.value.chances()), ..valued }
        };
        let ([least, most], used) = (ESTIMATE_NODES, self.prover.nodes());
        let moves = if self.task.aim == Aim::Result || self.budget.is_spent(used) {
            engine.search_every_move(&game, &Limits::nodes(least), &Control::new())
        } else {
            let rest = self.budget.rest(used);
            let nodes = Some(rest.nodes.unwrap_or(most).clamp(least, most));
            engine.search_every_move(&game, &Limits { nodes, ..rest }, self.budget.control)
        };
        moves.into_iter().map(shifted).collect()
    }

    /// Follows a move that is proven to be worth `lead`: each side by its proof, and then by the tables.
    pub fn line(&mut self, first: Pit, lead: Lead) -> Vec<Move> {
        let budget = self.budget;
        let should_stop = &mut |nodes| budget.is_spent(nodes);
        let (mut root, mut line) = (self.root.clone(), Vec::new());
        let (mut next, mut lead) = (Some(first), lead);
        while let Some(pit) = next {
            line.push(Move::new(root.board.mover(), pit));
            root.play(pit);
            lead = -lead;
            let (question, used) =
                (Question { moves: root.moves(), multi_pv: 1 }, self.prover.nodes());
            if let Some(rest) =
                endgame::solve(self.tables, &root, question, |more| should_stop(used + more))
            {
                let best = rest.moves.into_iter().find(|best| best.value.proven().low == lead);
                line.extend(best.into_iter().flat_map(|best| best.pv));
                break;
            }
            let claim = Claim { claimant: root.board.mover(), lead };
            next = root
                .ending()
                .is_none()
                .then(|| self.prover.keeping_move(root.board, claim, should_stop))
                .flatten();
        }
        line
    }
}
