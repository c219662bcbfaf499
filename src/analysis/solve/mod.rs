//! The result of a position with best play: exact inside the tables, and bounded beyond them.

mod problem;
mod prover;

use std::{
    cmp::Reverse,
    time::{Duration, Instant},
};

pub(crate) use problem::Problem;

use crate::{
    endgame::{self, Lead, Question, Root, Span, Tables},
    engine::Engine,
    game::{Move, Pit, ROW_PITS},
    search::{Control, Limits},
};

/// What a position or a move is worth, as the mover's lead from the pits.
#[derive(Clone, Debug)]
pub(crate) struct Appraisal {
    pub proven: Span,
    /// Exact if `proven` is, and otherwise an estimate within it.
    pub lead: Lead,
    /// Best play, as far as it is known. It plays on past a majority.
    pub line: Vec<Move>,
}

#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub position: Appraisal,
    /// Every legal move, best first. Each line starts with its move.
    pub moves: Vec<Appraisal>,
}

pub(crate) struct Solver {
    pub tables: Tables,
    /// For estimates. It should have the same tables, and give a line for every move.
    pub engine: Engine,
}

impl Solver {
    pub fn solve(&mut self, problem: &Problem, time: Duration) -> Answer {
        let (root, deadline) = (problem.root(), Instant::now() + time);
        let entry = self.tables.probe(root.board);
        let known = root.ending().or(entry.filter(|_| root.earlier.is_empty()));
        let moves = match self.by_tables(&root, deadline) {
            Some(moves) => moves,
            None => self.by_search(problem, &root, deadline),
        };
        let proven = moves.iter().map(|appraisal| appraisal.proven).reduce(Span::best);
        let proven = known.map(Span::exactly).or(proven).expect("play has ended, or has a move");
        let best = moves.first();
        let lead = best.map_or(proven.low, |best| best.lead.clamp(proven.low, proven.high));
        let line = best.map(|best| best.line.clone()).unwrap_or_default();
        Answer { position: Appraisal { proven, lead, line }, moves }
    }

    fn by_tables(&self, root: &Root, deadline: Instant) -> Option<Vec<Appraisal>> {
        let question = Question { moves: root.moves(), lines: ROW_PITS };
        let should_stop = |_| Instant::now() >= deadline;
        let stores = Lead::in_stores(root.board);
        let moves = endgame::solve(&self.tables, root, question, should_stop)?.moves.into_iter();
        let appraisals = moves.map(|solved| Appraisal {
            proven: solved.proven + -stores,
            lead: solved.lead - stores,
            line: solved.line,
        });
        Some(appraisals.collect())
    }

    /// Half of the time goes to proofs, and the rest to the engine.
    fn by_search(&mut self, problem: &Problem, root: &Root, deadline: Instant) -> Vec<Appraisal> {
        let halfway = deadline - deadline.saturating_duration_since(Instant::now()) / 2;
        let bounds = prover::prove(&self.tables, root, || Instant::now() >= halfway);
        let is_open = |(_, span): &(Pit, Span)| !span.is_exact();
        let estimates =
            if bounds.iter().any(is_open) { self.estimates(problem, deadline) } else { Vec::new() };
        let appraise = |(pit, proven): (Pit, Span)| {
            let first = Move::new(root.board.mover(), pit);
            let estimate = estimates.iter().find(|(_, line)| line.first() == Some(&first));
            let (hundredths, line) = estimate.cloned().unwrap_or((0, vec![first]));
            let lead = nearest_lead(hundredths, proven, Lead::step(root.board.rules()));
            let line =
                if proven.is_exact() { self.exact_line(root, pit, lead, deadline) } else { line };
            (Reverse((lead, proven.is_exact(), hundredths)), Appraisal { proven, lead, line })
        };
        let mut moves: Vec<_> = bounds.into_iter().map(appraise).collect();
        moves.sort_by_key(|(rank, _)| *rank);
        moves.into_iter().map(|(_, appraisal)| appraisal).collect()
    }

    /// Follows a move that is proven to be worth `lead`, while the replies can be proven too.
    fn exact_line(&self, root: &Root, first: Pit, lead: Lead, deadline: Instant) -> Vec<Move> {
        let (mut root, mut line) = (root.clone(), Vec::new());
        let (mut next, mut final_lead) = (Some(first), lead + Lead::in_stores(root.board));
        while let Some(pit) = next {
            line.push(Move::new(root.board.mover(), pit));
            root.play(pit);
            final_lead = -final_lead;
            let question = Question { moves: root.moves(), lines: 1 };
            let should_stop = || Instant::now() >= deadline;
            if let Some(rest) = endgame::solve(&self.tables, &root, question, |_| should_stop()) {
                let best = rest.moves.into_iter().find(|best| best.proven.low == final_lead);
                line.extend(best.into_iter().flat_map(|best| best.line));
                break;
            }
            next = prover::keeping_move(&self.tables, &root, final_lead, should_stop);
        }
        line
    }

    /// The engine's lines, each with its lead from the pits in hundredths of a seed.
    fn estimates(&mut self, problem: &Problem, deadline: Instant) -> Vec<(i32, Vec<Move>)> {
        let game = problem.running_game();
        let stores = 100 * i32::from(Lead::in_stores(game.position().board()).0);
        self.engine.new_game();
        let limits = Limits::move_time(deadline.saturating_duration_since(Instant::now()));
        let analysis = self.engine.search(&game, &limits, &Control::new(), |_| {});
        analysis.lines.into_iter().map(|info| (info.lead - stores, info.line)).collect()
    }
}

/// The possible lead within `span` that is nearest to an estimate.
fn nearest_lead(hundredths: i32, span: Span, step: Lead) -> Lead {
    let leads = (span.low.0..=span.high.0).step_by(step.0.unsigned_abs().into());
    leads.min_by_key(|&lead| (100 * i32::from(lead) - hundredths).abs()).map_or(span.low, Lead)
}
