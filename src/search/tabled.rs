//! A root inside the endgame tables is solved instead of searched.

use super::{
    Info, Search,
    clock::{Patience, Timer},
};
use crate::{
    endgame::{Question, SolvedMove, solve_game},
    eval::Wdl,
    game::PitSet,
};

/// A proof has no depth, so a limit on depth stands for one on nodes, doubled for each two plies.
const NODES_AT_DEPTH_ZERO: u64 = 1 << 14;

impl Search<'_> {
    /// The best lines, or `None` if the root is beyond the tables.
    pub(super) fn solve(&self, moves: PitSet, timer: &Timer<'_>) -> Option<Vec<Info>> {
        let question = Question { moves, lines: self.tuning.lines };
        let for_depth = self.limits.depth.map(|plies| NODES_AT_DEPTH_ZERO << (plies / 2).min(32));
        let most_nodes = self.limits.nodes.into_iter().chain(for_depth).min();
        let solution = solve_game(self.endgames, self.game, question, |nodes| {
            self.control.is_stopped()
                || most_nodes.is_some_and(|limit| nodes >= limit)
                || timer.is_too_late_to_deepen(Patience::USUAL)
        })?;
        let describe = |(rank, solved): (u32, SolvedMove)| {
            let signs = [solved.proven.low, solved.proven.high].map(|lead| lead.0.signum());
            let likely = Wdl::certain(solved.lead.0.signum().into());
            Info {
                depth: solved.line.len() as u32,
                selective_depth: solved.line.len() as u32,
                rank,
                lead: 100 * i32::from(solved.lead.0),
                wdl: Some(if signs[0] == signs[1] { likely } else { likely.short_of_certain() }),
                nodes: solution.nodes,
                table_hits: solution.probes,
                time: timer.elapsed(),
                hash_full: 0,
                line: solved.line,
            }
        };
        Some((1..).zip(solution.moves).take(self.tuning.lines).map(describe).collect())
    }
}
