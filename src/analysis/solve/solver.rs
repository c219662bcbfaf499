//! Solving: by the tables where they reach, and otherwise by proofs and the engine's estimates.

use std::{cmp::Reverse, time::Duration};

use web_time::Instant;

use super::{Problem, Solution, prover};
use crate::{
    control::Control,
    endgame::{self, Question, Root, Tables},
    engine::Engine,
    game::{Lead, Move, Pit, ROW_PITS, Source, Span, Value, ValuedMove},
    search::Limits,
};

/// Inside the tables the work ends by itself, so this is only a guard against the largest loops.
const TIME_INSIDE_TABLES: Duration = Duration::from_secs(60);
const TIME_BEYOND_TABLES: Duration = Duration::from_secs(2);

impl Engine {
    /// Proves what it can of a position and of each move, and estimates the rest.
    ///
    /// Of `limits` it heeds the time for the move. Without one it takes up to a minute inside the
    /// tables, where it mostly needs a moment, and two seconds beyond them. Before that it
    /// waits until the tables of format 1 that it needs have been checked.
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
        let opened = self.wait_for_tables(problem.game(), control);
        loop {
            let tables = opened.for_search();
            let solution = self.solve_with(&tables, problem, limits, control);
            // If a layer was lost on the way, start again without it.
            tables.notice_changes();
            if !tables.has_damaged_layer()
                && let Some(solution) = solution
            {
                return solution;
            }
        }
    }

    /// `None` if the tables hold the root but turn out to be damaged.
    fn solve_with(
        &mut self,
        tables: &Tables,
        problem: &Problem,
        limits: &Limits,
        control: &Control,
    ) -> Option<Solution> {
        let root = Root::of(problem.game());
        let entry = tables.probe(root.board);
        let usual = if entry.is_some() { TIME_INSIDE_TABLES } else { TIME_BEYOND_TABLES };
        let time = limits.move_time.unwrap_or(usual);
        let solver = Solver { tables, root: &root, control, started: Instant::now(), time };

        let moves = match solver.by_tables() {
            Some(moves) => moves,
            None if tables.has_damaged_layer() => return None,
            None => solver.by_search(self, problem),
        };
        let exact = |from_pits| Value::exact(from_pits + Lead::in_stores(root.board));
        let value = match (root.ending(), entry) {
            (Some(lead), _) => exact(lead),
            (None, Some(lead)) if root.earlier.is_empty() => {
                exact(lead).with_source(Source::Tables)
            }
            _ => moves[0].value.among(moves.iter().map(|valued| Some(valued.value))),
        };
        let bad_table = tables.bad_file_for(root.board.seeds()).cloned();
        Some(Solution::new(problem.clone(), value, moves, entry.is_some(), bad_table))
    }
}

struct Solver<'a> {
    tables: &'a Tables,
    root: &'a Root,
    control: &'a Control,
    started: Instant,
    time: Duration,
}

impl Solver<'_> {
    fn is_past(&self, time: Duration) -> bool {
        self.control.is_stopped() || self.started.elapsed() >= time
    }

    fn by_tables(&self) -> Option<Vec<ValuedMove>> {
        let question = Question { moves: self.root.moves(), multi_pv: ROW_PITS };
        Some(endgame::solve(self.tables, self.root, question, |_| self.is_past(self.time))?.moves)
    }

    /// Half of the time goes to proofs, and the rest to the engine.
    fn by_search(&self, engine: &mut Engine, problem: &Problem) -> Vec<ValuedMove> {
        let board = self.root.board;
        let bounds = prover::prove(self.tables, self.root, || self.is_past(self.time / 2));
        let is_open = bounds.iter().any(|(_, proven)| !proven.is_exact());
        let estimates = if is_open { self.estimates(engine, problem) } else { Vec::new() };
        let value_move = |(pit, proven): (Pit, Span)| {
            let first = Move::new(board.mover(), pit);
            let estimate = estimates.iter().find(|estimate| estimate.first() == first).cloned();
            let ValuedMove { value, pv, .. } =
                estimate.unwrap_or_else(|| ValuedMove::new(Value::likely(proven.low), vec![first]));
            let lead = nearest_lead(value.hundredths(), proven, Lead::step(board.rules()));
            let rounded = Value::estimate(100 * i32::from(lead.0), value.chances()).within(proven);
            let (rounded, pv) = if proven.is_exact() {
                (Value::exact(lead), self.exact_pv(pit, lead))
            } else {
                (rounded, pv)
            };
            (Reverse((lead, proven.is_exact(), value.hundredths())), ValuedMove::new(rounded, pv))
        };
        let mut moves: Vec<_> = bounds.into_iter().map(value_move).collect();
        moves.sort_by_key(|(rank, _)| *rank);
        moves.into_iter().map(|(_, valued)| valued).collect()
    }

    /// Follows a move that is proven to be worth `lead`, while the replies can be proven too.
    fn exact_pv(&self, first: Pit, mut lead: Lead) -> Vec<Move> {
        let (mut root, mut pv, mut next) = (self.root.clone(), Vec::new(), Some(first));
        while let Some(pit) = next {
            pv.push(Move::new(root.board.mover(), pit));
            root.play(pit);
            lead = -lead;
            let question = Question { moves: root.moves(), multi_pv: 1 };
            let should_stop = || self.is_past(self.time);
            if let Some(rest) = endgame::solve(self.tables, &root, question, |_| should_stop()) {
                let best = rest.moves.into_iter().find(|best| best.value.proven().low == lead);
                pv.extend(best.into_iter().flat_map(|best| best.pv));
                break;
            }
            next = prover::keeping_move(self.tables, &root, lead, should_stop);
        }
        pv
    }

    /// The engine's value of each move, for the problem's own stores.
    fn estimates(&self, engine: &mut Engine, problem: &Problem) -> Vec<ValuedMove> {
        let game = problem.running_game();
        let shift = Lead::in_stores(self.root.board) - Lead::in_stores(game.position().board());
        let limits = Limits::move_time(self.time.saturating_sub(self.started.elapsed()));
        let shifted = |valued: &ValuedMove| {
            let hundredths = valued.value.hundredths() + 100 * i32::from(shift.0);
            ValuedMove {
                value: Value::estimate(hundredths, valued.value.chances()),
                ..valued.clone()
            }
        };
        engine.search_every_move(&game, &limits, self.control).iter().map(shifted).collect()
    }
}

/// The possible lead within `span` that is nearest to an estimate.
fn nearest_lead(hundredths: i32, span: Span, step: Lead) -> Lead {
    let leads = (span.low.0..=span.high.0).step_by(step.0.unsigned_abs().into());
    leads.min_by_key(|&lead| (100 * i32::from(lead) - hundredths).abs()).map_or(span.low, Lead)
}
