//! The search that the prover asks whether a goal is likely to hold, before it spends much on it.

use super::{
    Limits, SearchOptions,
    score::{Depth, Ply, Score, Window},
    time::Timer,
    transposition::{SharedTable, TranspositionTable},
    worker::{Abdada, Objective, Shared, Tally, Worker},
};
use crate::{
    control::Control,
    endgame::Tables,
    eval::Network,
    game::{Board, Game, Lead, Pit, Position},
};

/// Longer odds, in 64ths of a log-odds, are not told apart. That spares the nodes that would.
const LONGEST_ODDS: i32 = 8 * 64;

/// What the search of one board has found so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finding {
    /// The log-odds that the mover reaches its target, in 64ths.
    pub odds: i32,
    pub best: Option<Pit>,
    pub nodes: u64,
    /// Whether the nodes ran out within an iteration.
    pub is_midway: bool,
    plies: u32,
}

/// Searches for the odds of a target. It knows nothing of a board's history. Threads share it.
#[derive(Clone, Copy)]
pub(crate) struct Scout<'a> {
    tt: SharedTable<'a>,
    network: &'a Network,
    endgames: &'a Tables,
}

impl<'a> Scout<'a> {
    pub fn new(tt: &'a mut TranspositionTable, network: &'a Network, endgames: &'a Tables) -> Self {
        Self { tt: tt.share_unaged(), network, endgames }
    }

    /// Goes on from `found` while it `wants_more`, for up to `most_nodes`. The question is whether the
    /// mover's final lead is at least `target`.
    pub fn deepen(
        self,
        board: Board,
        target: Lead,
        found: &mut Finding,
        most_nodes: u64,
        wants_more: impl Fn(&Finding) -> bool,
    ) {
        let Self { tt, network, endgames } = self;
        let (game, control) = (&Game::new(Position::from_board(board)), &Control::new());
        let timer = Timer::start(&Limits::default(), board, 0, &SearchOptions::DEFAULT, control);
        let (abdada, tally, node_limit) = (Abdada::new(1), Tally::default(), most_nodes);
        let shared =
            Shared { game, network, endgames, tt, abdada, control, timer, node_limit, tally };
        let mut worker = Worker::new(&shared);
        worker.objective = Objective::target(board, target);
        worker.path.pop();
        let Ok(root) = worker.visit(board, Ply::ROOT) else { return };
        worker.may_abort = true;

        let (before, sure) = (found.nodes, Score::of_odds(LONGEST_ODDS));
        while found.plies < Depth::MAX_PLIES && wants_more(found) {
            let (window, depth) =
                (Window { alpha: -sure, beta: sure }, Depth::from_plies(found.plies + 1));
            let score = worker.search::<true>(&root, window, depth, Ply::ROOT);
            (found.nodes, found.is_midway) = (before + worker.own_nodes(), score.is_err());
            let Ok(score) = score else { return };
            found.odds = score.odds().clamp(-LONGEST_ODDS, LONGEST_ODDS);
            found.best = worker.pvs[0].first().copied().or(found.best);
            found.plies += 1;
        }
    }
}
