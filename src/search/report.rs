//! Turns the root's best moves into what users are shown.

use super::{Info, root::Root, worker::Worker};
use crate::{
    eval::evaluate,
    game::{Game, Move, Pit},
};

pub(super) fn describe(worker: &mut Worker<'_>, root: &Root) -> Vec<Info> {
    let shared = worker.shared;
    let work = Info {
        selective_depth: worker.deepest.index() as u32,
        nodes: worker.report_nodes(),
        time: shared.timer.elapsed(),
        hash_full: shared.table.fullness(),
        ..Info::default()
    };
    let mut ceiling = i32::MAX;
    (1..)
        .zip(root.best_moves())
        .map(|(rank, best)| {
            let (line, lead) = follow(shared.game, &best.line);
            // Lines are ranked by result, not by margin; a worse one is never shown as further ahead.
            ceiling = ceiling.min(lead);
            Info { depth: best.depth.0 as u32, rank, lead: ceiling, line, ..work.clone() }
        })
        .collect()
}

/// A line as moves, and the lead that its first mover can expect where it ends.
fn follow(game: &Game, pits: &[Pit]) -> (Vec<Move>, i32) {
    let mut end = game.clone();
    let line = pits
        .iter()
        .map_while(|&pit| {
            let next = Move::new(end.position().mover(), pit);
            end.play(next).ok().map(|()| next)
        })
        .collect();
    let (mover, board) = (game.position().mover(), end.position().board());
    let lead = match end.outcome() {
        Some(outcome) => 100 * i32::from(outcome.lead(mover)),
        None if board.mover() == mover => evaluate(board),
        None => -evaluate(board),
    };
    (line, lead)
}
