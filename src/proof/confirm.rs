//! Proves what a search only believes.

use super::{Prover, Subject, cost::Cost};
use crate::game::{GameResult, Pit, Span, Value, Wdl};

const RESULTS: [GameResult; 3] = [GameResult::Win, GameResult::Draw, GameResult::Loss];
/// The chance of a result, in thousandths, from which a proof is worth a try.
const BELIEF: u32 = 970;

/// Whether an estimate all but says what the result is.
pub(crate) fn is_belief(value: Value) -> bool {
    let Wdl { win, draw, loss } = value.chances();
    value.result().is_none() && win.max(draw).max(loss) >= BELIEF
}

impl Prover<'_> {
    /// Works on the result for up to `nodes`, unless those seem far too few or `should_stop`.
    pub fn try_for_result(&mut self, subject: Subject, nodes: u64, should_stop: impl Fn() -> bool) {
        let (rules, until) = (self.leaves.root.board.rules(), self.nodes + nodes);
        let results = RESULTS.map(|result| result.leads(rules));
        while self.nodes < until
            && !should_stop()
            && self.step_within(subject, &results, (until - self.nodes) as Cost)
        {}
    }

    /// The result, if it is proven.
    pub fn result(&self, subject: Subject) -> Option<GameResult> {
        let Span { low, high } = self.bounds(subject);
        Some(GameResult::of(low)).filter(|&worst| worst == GameResult::of(high))
    }

    /// The estimate of a move, made to agree with its result if that is proven.
    pub fn confirmed(&self, pit: Pit, estimate: Value) -> Value {
        let leads =
            self.result(Subject::Move(pit)).map(|it| it.leads(self.leaves.root.board.rules()));
        leads.and_then(|it| it.meet(estimate.proven())).map_or(estimate, |it| estimate.within(it))
    }
}
