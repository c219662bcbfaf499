//! Turns the root's best moves into what users are shown.

use std::sync::atomic::Ordering::Relaxed;

use super::{
    Info,
    root::{Root, RootMove},
    worker::{Shared, Worker},
};
use crate::{
    endgame::Tables,
    eval::{Forecast, InverseTemperature, Network},
    game::{Game, Lead, Move, Span, Value, ValuedMove},
};

/// Set by the calibration example.
const SHARPENING: InverseTemperature = InverseTemperature(16);
/// A line may end in a sure draw, but either side may find better on the way. This is the chance of
/// that, in thousandths for each seed that the root has above the tables.
const DRAW_RISK_PER_SEED: u32 = 3;

pub(super) fn describe(worker: &mut Worker<'_>, root: &Root) -> Vec<Info> {
    let shared = worker.shared;
    let (selective_depth, nodes) = (worker.deepest.index() as u32, worker.report_counts());
    let (table_hits, hash_full) = (shared.tally.table_hits.load(Relaxed), shared.tt.fullness());
    let time = shared.timer.elapsed();
    let describe = |(rank, best)| Info {
        rank,
        selective_depth,
        nodes,
        table_hits,
        time,
        hash_full,
        ..valued_move(shared, best).into()
    };
    (1..).zip(root.best_moves()).map(describe).collect()
}

fn valued_move(shared: &Shared<'_>, best: &RootMove) -> ValuedMove {
    let (game, root) = (shared.game, shared.game.position().board());
    let sides = [root.mover(), !root.mover()].into_iter().cycle();
    let pv: Vec<Move> = sides.zip(&best.pv).map(|(side, &pit)| Move::new(side, pit)).collect();
    let forecast = forecast_along(game, &pv, shared.network, shared.endgames, SHARPENING);
    let seeds_to_go = root.seeds().saturating_sub(shared.endgames.max_seeds());
    let most_draws = 1000 - DRAW_RISK_PER_SEED * u32::from(seeds_to_go);
    let lead = (100.0 * forecast.expected_lead(root)).round() as i32;
    let estimate = Value::estimate(lead, forecast.wdl(root).with_draws_up_to(most_draws));
    let proven = best.score.proven_result().map_or(Span::ANY, |result| result.leads(root.rules()));
    ValuedMove { value: estimate.within(proven), pv, depth: best.plies }
}

/// What the game's mover can expect of the seeds on the board if both sides follow `pv`.
pub(crate) fn forecast_along(
    game: &Game,
    pv: &[Move],
    network: &Network,
    endgames: &Tables,
    sharpening: InverseTemperature,
) -> Forecast {
    let mut end = game.clone();
    let mut seeds_before = Vec::with_capacity(pv.len());
    for &next in pv {
        let seeds = end.position().board().seeds();
        if end.play(next).is_err() {
            break;
        }
        seeds_before.push(seeds);
    }
    let last = end.position().board();
    let forecast = match known_lead(&end, endgames) {
        Some(lead) => Forecast::certain(last.seeds(), lead),
        None => network.forecast(last, sharpening),
    };
    seeds_before.iter().rfold(forecast, |later, &seeds| later.before(seeds))
}

/// The lead from the pits alone. Once a store has passed 24, they are counted as if play went on.
fn known_lead(game: &Game, endgames: &Tables) -> Option<Lead> {
    let last = game.position().board();
    match game.outcome().filter(|_| !last.is_decided()) {
        Some(outcome) => Some(outcome.ending().lead_from_pits(last)),
        None => endgames.probe(last),
    }
}
