//! Hands the results that a search believes to the prover, since only that may call them proven.

use web_time::Instant;

use crate::{
    control::Control,
    game::GameResult,
    proof::{Prover, Resources, Subject, is_belief},
    search::{Info, Limits},
};

/// The prover gets one node for so many of the search's.
const SEARCH_NODES_A_NODE: u64 = 4;
/// A line may have so many more, even when the time is up: under a millisecond.
const FREE_NODES: u64 = 500;

/// For the lines of one search.
pub(super) struct Confirmer<'a> {
    pub prover: Prover<'a>,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub started: Instant,
    /// Whether a line's value will be taken for the position's, so that a draw or a loss must hold of
    /// every move.
    pub speaks_for_position: bool,
}

impl Confirmer<'_> {
    /// One thread, so that a repeatable search stays so.
    pub const RESOURCES: Resources = Resources { megabytes: 16, threads: 1 };

    /// A line of an earlier iteration. What a repeatable search finds must not depend on who listens.
    pub fn on_the_way(&mut self, line: &Info) -> Info {
        let mut line = line.clone();
        if !self.limits.is_repeatable() {
            self.confirm(&mut line);
        }
        line
    }

    pub fn confirm(&mut self, line: &mut Info) {
        let (pit, belief) = (line.line[0].pit(), line.uncalibrated());
        let subject = |result| match self.speaks_for_position && result != GameResult::Win {
            true => Subject::Position,
            false => Subject::Move(pit),
        };
        if is_belief(belief) {
            let (subject, is_stopped) =
                (subject(belief.chances().likeliest()), || self.control.is_stopped());
            let time = self.limits.move_time.filter(|_| !self.limits.infinite);
            let is_late = || time.is_some_and(|time| self.started.elapsed() >= time);
            // Half of what is left, so that a hard line doesn't starve the next.
            let nodes = (line.nodes / SEARCH_NODES_A_NODE).saturating_sub(self.prover.nodes()) / 2;
            self.prover.try_for_result(subject, nodes, || is_stopped() || is_late());
            self.prover.try_for_result(subject, FREE_NODES, is_stopped);
        }
        let value = self.prover.confirmed(pit, belief);
        if value.result().is_some_and(|result| self.prover.result(subject(result)) == Some(result))
        {
            line.set_proven(value);
        }
    }
}
