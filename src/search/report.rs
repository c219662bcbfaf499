//! What a search reports: the root's best moves, turned into lines with values.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use super::{
    deepening::{Deepening, RootMove},
    worker::{Shared, Worker},
};
use crate::{
    endgame::Tables,
    eval::{Forecast, InverseTemperature, Network},
    game::{Board, Game, GameResult, Lead, Move, Source, Span, Value, ValuedMove},
};

/// The weight of the search for the lead in the chances. Its errors partly cancel the other's.
const LEAD_SEARCH_WEIGHT: f32 = 0.3;
/// A line may end in a sure draw, but either side may find better on the way. This is the chance of
/// that, in thousandths for each seed that the root has above the tables.
const DRAW_RISK_PER_SEED: u32 = 3;

/// One line of play that a search has found, with the work done so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// Plies searched.
    pub depth: u32,
    /// The longest line looked at, in plies.
    pub selective_depth: u32,
    /// 1 for the best line, 2 for the next, and so on.
    pub rank: u32,
    /// Nodes visited by all threads.
    pub nodes: u64,
    /// Boards looked up in the endgame tables.
    pub table_hits: u64,
    /// Time since the search began.
    pub time: Duration,
    /// Thousandths of the transposition table that this search has written.
    pub hash_full: u32,
    /// Best play by both sides. It never passes the end of the game.
    pub line: Vec<Move>,
    /// With the network's own chances if `seeds_to_tables` is given, and else as it is shown.
    pub(crate) found: Value,
    /// The seeds that a searched board has beyond what the tables hold.
    pub(crate) seeds_to_tables: Option<u8>,
}

impl Info {
    /// What the line is worth to the mover: its lead, its chances, and what is proven of them.
    pub fn value(&self) -> Value {
        self.seeds_to_tables.map_or(self.found, |seeds| self.found.calibrated(self.depth, seeds))
    }

    /// The value with the network's own chances, which is what a book stores.
    pub(crate) const fn uncalibrated(&self) -> Value {
        self.found
    }

    /// The first move, with its value and the line, which must not be empty. None of a search's is.
    pub fn valued_move(&self) -> ValuedMove {
        ValuedMove { value: self.value(), pv: self.line.clone(), depth: self.depth }
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

/// The best line, found with no work.
impl From<ValuedMove> for Info {
    fn from(ValuedMove { value, pv, depth }: ValuedMove) -> Self {
        Self { depth, selective_depth: depth, rank: 1, found: value, line: pv, ..Self::default() }
    }
}

pub(super) fn describe(worker: &mut Worker<'_>, found: &Deepening) -> Vec<Info> {
    let shared = worker.shared;
    let (selective_depth, nodes) = (worker.deepest.index() as u32, worker.report_counts());
    let (table_hits, hash_full) = (shared.tally.table_hits.load(Relaxed), shared.tt.fullness());
    let time = shared.timer.elapsed();
    let seeds_to_tables = Some(seeds_to_tables(shared));
    let describe = |(rank, best): (u32, &RootMove)| {
        let line = valued_move(shared, best, found.lead_of(best.pv[0])).into();
        Info { rank, selective_depth, nodes, table_hits, time, hash_full, seeds_to_tables, ..line }
    };
    (1..).zip(found.root.best_moves()).map(describe).collect()
}

/// `for_lead` is what the search for the lead found of the same move.
fn valued_move(shared: &Shared<'_>, best: &RootMove, for_lead: Option<&RootMove>) -> ValuedMove {
    let (game, pv) = (shared.game, moves_of(shared.game, best));
    let mut next = game.clone();
    next.play(pv[0]).expect("the search plays legal moves");
    let (root, after) = (game.position().board(), next.position().board());
    let is_entry_exact = after.captured_since(root) > 0;

    let value = match known_lead(&next, shared.endgames) {
        Some(lead) if is_entry_exact || next.outcome().is_some() => {
            Value::exact(-lead - Lead::in_stores(after))
        }
        _ => {
            // A decisive score rests on the transposition table, so it is no proof.
            let believed = best.score.decisive_result().map(|result| result.leads(root.rules()));
            let value = estimate(shared, best, for_lead).within(believed.unwrap_or(Span::ANY));
            let value = value.unproven().within(-possible_results(after));
            value.with_source(if after.is_decided() { Source::Proof } else { Source::Search })
        }
    };
    ValuedMove { value, pv, depth: best.plies }
}

fn estimate(shared: &Shared<'_>, best: &RootMove, for_lead: Option<&RootMove>) -> Value {
    let Shared { game, network, endgames, .. } = *shared;
    let root = game.position().board();
    let at_end = |found| {
        forecast_along(
            game,
            &moves_of(game, found),
            network,
            endgames,
            InverseTemperature::SEARCHED,
        )
    };
    let mut forecast = at_end(best);
    let mut lead = forecast.expected_lead(root);
    if let Some(found) = for_lead {
        let searched = found.score.lead();
        lead = if best.score.is_one_sided() { searched } else { searched.midpoint(lead) };
        forecast = forecast.blend(&at_end(found), LEAD_SEARCH_WEIGHT);
    }
    let most_draws = 1000 - DRAW_RISK_PER_SEED * u32::from(seeds_to_tables(shared));
    Value::estimate((100.0 * lead).round() as i32, forecast.wdl(root).with_draws_up_to(most_draws))
}

fn seeds_to_tables(shared: &Shared<'_>) -> u8 {
    shared.game.position().board().seeds().saturating_sub(shared.endgames.max_seeds())
}

/// The mover's leads under the results that the stores still allow: with 24 seeds it can't lose.
fn possible_results(board: Board) -> Span {
    let Span { low, high } = Span::any(board.seeds()) + Lead::in_stores(board);
    let [worst, best] = [low, high].map(|end| GameResult::of(end).leads(board.rules()));
    worst.join(best)
}

fn moves_of(game: &Game, found: &RootMove) -> Vec<Move> {
    let mover = game.position().mover();
    [mover, !mover]
        .into_iter()
        .cycle()
        .zip(&found.pv)
        .map(|(side, &pit)| Move::new(side, pit))
        .collect()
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
