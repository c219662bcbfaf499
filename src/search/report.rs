//! Turns the root's best moves into what users are shown.

use std::sync::atomic::Ordering::Relaxed;

use super::{
    Info,
    root::{Root, RootMove},
    worker::{Shared, Worker},
};
use crate::{
    endgame::{Lead, Tables},
    eval::{Boldness, Forecast, Network, Wdl},
    game::{Board, Game, Move},
};

/// Set by the calibration benchmark.
const BOLDNESS: Boldness = Boldness(16);
/// A line may end in a sure draw, but either side may find better on the way. This is the chance of
/// that, in thousandths for each seed that the root has above the tables.
const DRAW_DOUBT_PER_SEED: u32 = 3;

pub(super) fn describe(worker: &mut Worker<'_>, root: &Root) -> Vec<Info> {
    let shared = worker.shared;
    let work = Info {
        selective_depth: worker.deepest.index() as u32,
        nodes: worker.report_counts(),
        table_hits: shared.tally.table_hits.load(Relaxed),
        time: shared.timer.elapsed(),
        hash_full: shared.table.fullness(),
        ..Info::default()
    };
    let ranked = (1..).zip(root.best_moves());
    ranked.map(|(rank, best)| Info { rank, ..describe_move(shared, best, &work) }).collect()
}

fn describe_move(shared: &Shared<'_>, best: &RootMove, work: &Info) -> Info {
    let (game, root) = (shared.game, shared.game.position());
    let sides = [root.mover(), !root.mover()].into_iter().cycle();
    let line: Vec<Move> = sides.zip(&best.line).map(|(side, &pit)| Move::new(side, pit)).collect();
    let forecast = forecast_along(game, &line, shared.network, shared.endgames, BOLDNESS);
    let seeds_to_go = root.board().seeds().saturating_sub(shared.endgames.max_seeds());
    let most_draws = 1000 - DRAW_DOUBT_PER_SEED * u32::from(seeds_to_go);
    let wdl = match best.score.proven_sign() {
        Some(sign) => Wdl::certain(sign),
        None => forecast.wdl(root.board()).with_draws_up_to(most_draws).short_of_certain(),
    };
    let lead = (100.0 * forecast.expected_lead(root.board())).round() as i32;
    Info { depth: best.plies, lead, wdl: Some(wdl), line, ..work.clone() }
}

/// What the game's mover can expect of the seeds on the board if both sides follow `line`.
pub(crate) fn forecast_along(
    game: &Game,
    line: &[Move],
    network: &Network,
    endgames: &Tables,
    boldness: Boldness,
) -> Forecast {
    let mut end = game.clone();
    let mut seeds_before = Vec::with_capacity(line.len());
    for &next in line {
        let seeds = end.position().board().seeds();
        if end.play(next).is_err() {
            break;
        }
        seeds_before.push(seeds);
    }
    let last = end.position().board();
    let forecast = match known_lead(&end, last, endgames) {
        Some(lead) => Forecast::certain(last.seeds(), lead),
        None => network.forecast(last, boldness),
    };
    seeds_before.iter().rfold(forecast, |later, &seeds| later.before(seeds))
}

/// The lead from the pits alone. Once a store has passed 24, they are counted as if play went on.
fn known_lead(game: &Game, last: Board, endgames: &Tables) -> Option<Lead> {
    match game.outcome().filter(|_| !last.is_decided()) {
        Some(outcome) => Some(Lead(outcome.lead(last.mover())) - Lead::in_stores(last)),
        None => endgames.probe(last),
    }
}
