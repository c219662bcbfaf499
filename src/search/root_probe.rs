//! A root inside the endgame tables is solved instead of searched.

use super::{
    Info, Limits,
    clock::{TimeScale, Timer},
};
use crate::{
    control::Control,
    endgame::{Question, Tables, solve_game},
    game::{Game, PitSet, ValuedMove},
};

/// A proof has no depth, so a limit on depth stands for one on nodes, doubled for each two plies.
const NODES_AT_DEPTH_ZERO: u64 = 1 << 14;

pub(super) struct RootProbe<'a> {
    pub game: &'a Game,
    pub endgames: &'a Tables,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub timer: &'a Timer<'a>,
}

impl RootProbe<'_> {
    /// The best `lines` among `moves`, or `None` if the root is beyond the tables.
    pub fn solve(&self, moves: PitSet, lines: usize) -> Option<Vec<Info>> {
        let for_depth = self.limits.depth.map(|plies| NODES_AT_DEPTH_ZERO << (plies / 2).min(32));
        let most_nodes = self.limits.nodes.into_iter().chain(for_depth).min();
        let solved =
            solve_game(self.endgames, self.game, Question { moves, multi_pv: lines }, |nodes| {
                self.control.is_stopped()
                    || most_nodes.is_some_and(|limit| nodes >= limit)
                    || self.timer.is_too_late_to_deepen(TimeScale::USUAL)
            })?;
        let describe = |(rank, valued): (u32, ValuedMove)| Info {
            rank,
            nodes: solved.nodes,
            table_hits: solved.probes,
            time: self.timer.elapsed(),
            ..valued.into()
        };
        Some((1..).zip(solved.moves).take(lines).map(describe).collect())
    }
}
