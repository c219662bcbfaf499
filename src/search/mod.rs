//! Parallel alpha-beta search. It reads no input and prints nothing: it reports through a callback.
//!
//! Every thread deepens the whole tree by itself, and they share what they find through the
//! transposition table. The answer is that of the thread that has got furthest.

mod abdada;
mod clock;
mod deepening;
mod info;
mod limits;
mod node;
mod options;
mod ordering;
mod params;
mod path;
mod report;
mod root;
mod root_probe;
mod score;
mod selectivity;
mod transposition;
mod tunable;
mod units;
mod visit;
mod worker;

use std::{
    panic::resume_unwind,
    sync::{atomic::Ordering::Relaxed, mpsc},
    thread::{self, Scope, ScopedJoinHandle},
    time::Duration,
};

use abdada::Abdada;
use clock::Timer;
use deepening::Deepening;
pub use info::Info;
pub use limits::{Clock, Limits};
pub(crate) use options::{LeadEffort, SearchOptions};
#[cfg(feature = "tune")]
pub(crate) use params::TUNABLES;
use report::describe;
pub(crate) use report::forecast_along;
use root::Root;
use root_probe::RootProbe;
pub use transposition::exercise::TableExercise;
pub(crate) use transposition::{OutOfMemory, TranspositionTable};
use units::Depth;
use worker::{Shared, Tally, Worker};

use crate::{
    control::Control,
    endgame::Tables,
    eval::Network,
    game::{Game, Move, PitSet},
};

/// The longest that the main thread waits for its helpers to start.
const START_WAIT: Duration = Duration::from_millis(1);

/// One search, ready to run.
pub(crate) struct Search<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub options: &'a SearchOptions,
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
        tt: &mut TranspositionTable,
        mut on_progress: Option<&mut dyn FnMut(&Info)>,
    ) -> Vec<Info> {
        let Self { game, limits, options, control, network, endgames } = *self;
        let is_wanted =
            |m: &Move| limits.search_moves.is_empty() || limits.search_moves.contains(m);
        let moves: PitSet = game.legal_moves().filter(is_wanted).map(Move::pit).collect();
        if moves.is_empty() {
            return Vec::new();
        }
        let timer =
            Timer::start(limits, game.position().board(), endgames.max_seeds(), options, control);
        let probe = RootProbe { game, endgames, limits, control, timer: &timer };
        if let Some(lines) = probe.solve(moves, options.multi_pv) {
            return lines;
        }

        let mut deepening = Deepening::new(Root::new(moves, options.multi_pv), options.lead_effort);
        let shared = Shared {
            game,
            control,
            network,
            endgames,
            tt: tt.share(),
            abdada: Abdada::new(options.threads),
            timer,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            tally: Tally::default(),
        };
        let max_plies = limits.depth.unwrap_or(u32::MAX).clamp(1, Depth::MAX_PLIES);

        let mut main = Worker::new(&shared);
        thread::scope(|scope| {
            let helpers = start_helpers(scope, options.threads - 1, &shared, &deepening, max_plies);
            let ending = deepening.run(&mut main, max_plies, |main, so_far| {
                let carry_on = !shared.timer.is_too_late_to_deepen(so_far.root.time_scale());
                if let Some(report) = &mut on_progress
                    && carry_on
                    && !shared.timer.is_brief()
                {
                    describe(main, so_far).iter().for_each(report);
                }
                carry_on
            });
            shared.tally.is_finished.store(true, Relaxed);
            let own = deepening.root.clone();
            for helper in helpers {
                let found = helper.join().unwrap_or_else(|panic| resume_unwind(panic));
                let is_ahead = [&own, &deepening.root].iter().all(|it| found.root.is_ahead_of(it));
                // A whole iteration is better than any part of one.
                if is_ahead && ending.is_err() {
                    deepening = found;
                }
            }
        });
        describe(&mut main, &deepening)
    }
}

/// The search is sound with however many of them the system and the clock allow.
fn start_helpers<'scope>(
    scope: &'scope Scope<'scope, '_>,
    wanted: usize,
    shared: &'scope Shared<'_>,
    deepening: &Deepening,
    max_plies: u32,
) -> Vec<ScopedJoinHandle<'scope, Deepening>> {
    if wanted == 0 {
        return Vec::new();
    }
    // The wait below ends when the last sender is dropped: each helper's, and the one in `start`.
    let (starting, all_started) = mpsc::channel::<()>();
    let start = move |_| {
        let (starting, own) = (starting.clone(), deepening.clone());
        let work = move || {
            drop(starting);
            help(shared, own, max_plies)
        };
        thread::Builder::new().spawn_scoped(scope, work).ok()
    };
    let has_time = |_: &usize| !shared.control.is_stopped() && !shared.timer.is_out_of_time();
    let helpers = (0..wanted).take_while(has_time).map_while(start).collect();
    // Linux may put a new thread on its parent's core, and leave both there for a whole short move.
    // A thread that wakes from sleep gets an idle core.
    let _ = all_started.recv_timeout(START_WAIT);
    helpers
}

fn help(shared: &Shared<'_>, mut deepening: Deepening, max_plies: u32) -> Deepening {
    let mut worker = Worker::new(shared);
    worker.may_abort = true;
    let _ = deepening.run(&mut worker, max_plies, |_, _| true);
    worker.report_counts();
    deepening
}
