//! Alpha-beta search. It reads no input and prints nothing: it reports through a callback.
//!
//! This file starts a search and its threads. From the root down, the work is in `deepening`, `node`
//! and `movepick`, and `report` turns the result into what users see.
//!
//! The threads use ABDADA. All deepen the same tree through one transposition table, and each defers
//! the moves that another is searching. The answer is that of the thread that has got furthest.

mod deepening;
mod limits;
mod movepick;
mod node;
mod params;
mod report;
mod score;
mod scout;
mod time;
mod transposition;
mod worker;

use std::{
    panic::resume_unwind,
    sync::{atomic::Ordering::Relaxed, mpsc},
    thread::{self, Scope, ScopedJoinHandle},
    time::Duration,
};

use deepening::{Deepening, Root};
pub use limits::{Clock, Limits};
pub(crate) use limits::{LeadEffort, SearchOptions};
#[cfg(feature = "tune")]
pub(crate) use params::TUNABLES;
pub use report::Info;
use report::describe;
pub(crate) use report::forecast_along;
use score::Depth;
pub(crate) use scout::{Finding, Scout};
use time::{TimeScale, Timer};
pub(crate) use transposition::{OutOfMemory, TranspositionTable};
use worker::{Abdada, Shared, Tally, Worker};

use crate::{
    control::Control,
    endgame::{Question, Tables, solve_game},
    eval::Network,
    game::{Game, Move, PitSet, ValuedMove},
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
        if let Some(lines) = self.solve_from_tables(moves, &timer) {
            return lines;
        }

        let mut deepening = Deepening::new(Root::new(moves, options.multi_pv), options.lead_effort);
        let shared = Shared {
            game,
            control,
            network,
            endgames,
            tt: tt.share(timer.likely_nodes().saturating_mul(options.threads as u64)),
            abdada: Abdada::new(options.threads),
            timer,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            tally: Tally::default(),
        };
        let max_plies = limits.depth.unwrap_or(u32::MAX).clamp(1, Depth::MAX_PLIES);

        let mut main = Worker::new(&shared);
        thread::scope(|scope| {
            let helpers = start_helpers(scope, options.threads - 1, &shared, &deepening, max_plies);
            let outcome = deepening.run(&mut main, max_plies, |main, so_far| {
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
                // If the main thread finished its last iteration, no helper's unfinished one beats it.
                if is_ahead && outcome.is_err() {
                    deepening = found;
                }
            }
        });
        describe(&mut main, &deepening)
    }

    /// A root inside the endgame tables is solved instead of searched. `None` if it is above them.
    fn solve_from_tables(&self, moves: PitSet, timer: &Timer<'_>) -> Option<Vec<Info>> {
        /// A proof has no depth, so a depth limit becomes a node limit: this, doubled for every two plies.
        const NODES_AT_DEPTH_ZERO: u64 = 1 << 14;
        let lines = self.options.multi_pv;
        let for_depth = self.limits.depth.map(|plies| NODES_AT_DEPTH_ZERO << (plies / 2).min(32));
        let most_nodes = self.limits.nodes.into_iter().chain(for_depth).min();
        let solved =
            solve_game(self.endgames, self.game, Question { moves, multi_pv: lines }, |nodes| {
                self.control.is_stopped()
                    || most_nodes.is_some_and(|limit| nodes >= limit)
                    || timer.is_too_late_to_deepen(TimeScale::USUAL)
            })?;
        let describe = |(rank, valued): (u32, ValuedMove)| Info {
            rank,
            nodes: solved.nodes,
            table_hits: solved.probes,
            time: timer.elapsed(),
            ..valued.into()
        };
        Some((1..).zip(solved.moves).take(lines).map(describe).collect())
    }
}

/// Starts up to `wanted` more threads: as many as the system and the clock allow.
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
        let (starting, mut own) = (starting.clone(), deepening.clone());
        let work = move || {
            drop(starting);
            let mut worker = Worker::new(shared);
            worker.may_abort = true;
            let _ = own.run(&mut worker, max_plies, |_, _| true);
            worker.report_counts();
            own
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
