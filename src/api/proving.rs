//! The board's "Prove it".

use std::time::Duration;

use serde::Serialize;

use super::values::Thought;
use crate::{
    analysis::{Aim, Task},
    control::Control,
    engine::Engine,
    game::Game,
    proof::Resources,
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
        let (problem, resources) =
            (game.clone().into(), Resources { megabytes: MEGABYTES, ..self.prover_resources() });
        let task = Task { aim: Aim::Result, lines: 0, ..Task::new(&problem, limits, resources) };
        let solution = self.solve_task(task, control, &mut |_| {});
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
