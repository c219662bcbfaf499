//! Runs one search on several threads. Each deepens the whole tree by itself, but leaves for last
//! the moves that another is busy with, whose results it then finds in the transposition table.

use std::{sync::atomic::Ordering::Relaxed, thread, time::Duration};

use super::{
    Control, Info, Limits, Table,
    busy::Busy,
    clock::Timer,
    report::describe,
    root::Root,
    units::Depth,
    worker::{Shared, Tally, Worker},
};
use crate::{
    endgame::Tables,
    eval::Network,
    game::{Game, Move, PitSet},
};

/// The settings that shape a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub threads: usize,
    /// How many first moves get a line and a score.
    pub lines: usize,
    /// Kept in hand on a clock, for the time that a move takes to arrive.
    pub move_overhead: Duration,
    /// Whether the client lets the engine think on the opponent's time.
    pub ponder: bool,
}

impl Tuning {
    pub const DEFAULT: Self =
        Self { threads: 1, lines: 1, move_overhead: Duration::from_millis(10), ponder: false };
}

/// One search, ready to run.
pub(crate) struct Search<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub tuning: &'a Tuning,
    pub control: &'a Control,
    pub network: &'a Network,
    /// For the game's rules.
    pub endgames: &'a Tables,
}

impl Search<'_> {
    /// Returns the best lines, best first: none if there is no move to search.
    /// `on_progress` hears of the lines of each earlier iteration.
    pub fn run(
        &self,
        table: &mut Table,
        mut on_progress: Option<&mut dyn FnMut(&Info)>,
    ) -> Vec<Info> {
        let Self { game, limits, tuning, control, network, endgames } = *self;
        let is_wanted =
            |m: &Move| limits.search_moves.is_empty() || limits.search_moves.contains(m);
        let moves: PitSet = game.legal_moves().filter(is_wanted).map(Move::pit).collect();
        if moves.is_empty() {
            return Vec::new();
        }
        let timer = Timer::start(limits, game.position().board(), tuning, control);
        if let Some(lines) = self.solve(moves, &timer) {
            return lines;
        }

        let mut root = Root::new(moves, tuning.lines);
        let shared = Shared {
            game,
            control,
            network,
            endgames,
            table: table.share(),
            busy: Busy::new(tuning.threads),
            timer,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            tally: Tally::default(),
        };
        let max_plies = limits.depth.unwrap_or(u32::MAX).clamp(1, Depth::MAX_PLIES);

        let mut main = Worker::new(&shared);
        thread::scope(|scope| {
            for _ in 1..tuning.threads {
                let (shared, root) = (&shared, root.clone());
                let helper = thread::Builder::new().spawn_scoped(scope, move || help(shared, root));
                // The search is sound with however many threads the system and the clock allow.
                if helper.is_err() || control.is_stopped() || shared.timer.is_out_of_time() {
                    break;
                }
            }
            main.deepen(&mut root, max_plies, |main, root| {
                let carry_on = !shared.timer.is_too_late_to_deepen(root.patience());
                if let Some(report) = &mut on_progress
                    && carry_on
                    && !shared.timer.is_brief()
                {
                    describe(main, root).iter().for_each(report);
                }
                carry_on
            });
            shared.tally.is_finished.store(true, Relaxed);
        });
        describe(&mut main, &root)
    }
}

fn help(shared: &Shared<'_>, mut root: Root) {
    let mut worker = Worker::new(shared);
    worker.may_abort = true;
    worker.deepen(&mut root, Depth::MAX_PLIES, |_, _| true);
    worker.report_counts();
}
