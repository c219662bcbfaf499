//! The thread that owns the engine, and the queue of jobs that it does in order.

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
};

use super::{dialect::Dialect, output::Output, reply::Reply};
use crate::{
    control::Control,
    engine::{Analysis, Engine, Event, Setting},
    game::{Game, Rules},
    search::{Info, Limits},
};

#[derive(Clone)]
pub(super) enum Job {
    Set(Setting),
    /// Opens the endgame tables off the clock, and reports those that can't be used.
    OpenTables(Rules),
    NewGame,
    Go(Arc<Go>),
}

pub(super) struct Go {
    /// `None` if there is nothing valid to search.
    pub game: Option<Game>,
    pub limits: Limits,
    pub dialect: Dialect,
    pub shows_wdl: bool,
    pub control: Control,
}

impl Go {
    /// Whether only a further command could end it.
    pub fn is_unbounded(&self) -> bool {
        self.limits.holds_answer(&self.control) || !self.limits.has_bound()
    }
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The first is being done, and stays here until it is.
    jobs: VecDeque<Job>,
    is_closed: bool,
}

impl Queue {
    pub fn push(&self, job: Job) {
        self.change(|state| state.jobs.push_back(job));
    }

    /// Says that no more jobs will come.
    pub fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    /// Visits each `go` that has not been answered.
    pub fn each_go(&self, visit: impl Fn(&Go)) {
        for job in &self.lock().jobs {
            if let Job::Go(go) = job {
                visit(go);
            }
        }
    }

    /// Waits until all jobs are done, or the current one is a search that has not been stopped.
    /// Replies then keep the order of their commands, and none waits for a long search.
    pub fn settle(&self) {
        drop(self.wait_while(|state| match state.jobs.front() {
            Some(Job::Go(go)) => go.control.is_stopped(),
            job => job.is_some(),
        }));
    }

    fn current(&self) -> Option<Job> {
        self.wait_while(|state| state.jobs.is_empty() && !state.is_closed).jobs.front().cloned()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn wait_while(&self, condition: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.changed.wait_while(self.lock(), condition).unwrap_or_else(PoisonError::into_inner)
    }
}

/// Does jobs until the queue is closed and empty, or the output fails.
pub(super) fn work(engine: &mut Engine, queue: &Queue, output: &Output) -> io::Result<()> {
    let mut told = Vec::new();
    while let Some(job) = queue.current() {
        match job {
            Job::Set(setting) => {
                if matches!(setting, Setting::TablePath(_)) {
                    told.clear();
                }
                engine.apply(setting).unwrap_or_else(|error| output.error(&error));
            }
            Job::OpenTables(rules) => {
                let tables = engine.tables(rules);
                tables.notice_changes();
                engine.take_bad_tables().iter().for_each(|error| output.error(error));
                let reach = engine.has_table_path().then(|| format!("{tables:?}"));
                let notes = Vec::from_iter(reach.into_iter().chain(tables.upgrade_advice()));
                for note in notes.iter().filter(|note| !told.contains(*note)) {
                    output.send(
                        &Reply::Note(note.replace(char::is_control, " ")),
                        Dialect::default(),
                    );
                }
                told = notes;
            }
            Job::NewGame => engine.new_game(),
            Job::Go(go) => answer(engine, &go, output),
        }
        output.status()?;
        queue.change(|state| drop(state.jobs.pop_front()));
    }
    output.status()
}

fn answer(engine: &mut Engine, go: &Go, output: &Output) {
    let send = |reply: Reply| {
        output.send(&reply, go.dialect);
        if output.status().is_err() {
            go.control.stop();
        }
    };
    let analysis = if let Some(game) = &go.game {
        if let Some(outcome) = game.outcome() {
            let lead = 100 * i32::from(outcome.lead(game.position().mover()).0);
            send(Reply::Info(Info { rank: 1, lead, ..Info::default() }));
        }
        let mut lead = 0;
        engine.search(game, &go.limits, &go.control, |event| match event {
            Event::Line(info) => {
                // Lines are ranked by their chances, but clients expect falling scores.
                lead = if info.rank == 1 { info.lead } else { info.lead.min(lead) };
                let wdl = info.wdl.filter(|_| go.shows_wdl);
                send(Reply::Info(Info { lead, wdl, ..info.clone() }));
            }
            Event::BadTable(error) | Event::BadBook(error) => output.error(error),
        })
    } else {
        go.control.wait_while(|| go.limits.holds_answer(&go.control));
        Analysis::default()
    };
    send(Reply::BestMove { best: analysis.best_move(), ponder: analysis.expected_reply() });
}
