//! The board's "Prove it".

use std::time::Duration;

use serde::Serialize;

use super::values::Thought;
use crate::{
    analysis::{Aim, Solver},
    control::Control,
    engine::Engine,
    game::Game,
    search::Limits,
};

const MEGABYTES: usize = 128;
/// For the estimates that go with a proof.
const ANALYSIS_TIME: Duration = Duration::from_millis(300);

#[derive(Serialize)]
pub(super) struct Attempt {
    nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<Success>,
}

#[derive(Serialize)]
struct Success {
    result: &'static str,
    analysis: Thought,
}

impl Engine {
    pub(super) fn attempt_proof(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Attempt {
        let solver = Solver::new(self).aim(Aim::Result).megabytes(MEGABYTES);
        let solution = solver.solve(&game.clone().into(), limits, control);
        let proven = solution.proven(solution.value());
        let proof = proven.result.map(|_| {
            let analysis = self.analyse_on(
                game,
                &Limits::move_time(ANALYSIS_TIME),
                &control.silent(),
                &mut |_| {},
            );
            let tables = self.tables(game.position().rules());
            let analysis = Thought::new(game, &analysis.within(solution.moves()), &tables);
            Success { result: proven.result_in_words(), analysis }
        });
        Attempt { nodes: solution.nodes(), proof }
    }
}
