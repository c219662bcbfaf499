//! The thread that owns the engine: the jobs that it does in order, and the lines that it writes.

use std::{
    collections::VecDeque,
    fmt::Display,
    io::{self, Write},
    sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError},
};

use super::wire::Dialect;
use crate::{
    control::Control,
    engine::{Engine, Event, Setting},
    game::{Game, Rules, Wdl},
    search::{Info, Limits},
};

/// Aualé shows the score after the line, and a longer line pushes it out of the window.
const MAX_UCI_PLIES: usize = 24;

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

/// Does jobs until the queue is closed and empty, or the output fails.
pub(super) fn work(engine: &mut Engine, queue: &Queue, output: &Output) -> io::Result<()> {
    let mut notes_sent = Vec::new();
    while let Some(job) = queue.current() {
        match job {
            Job::Set(setting) => {
                if matches!(setting, Setting::TablePath(_)) {
                    notes_sent.clear();
                }
                engine.apply(setting).unwrap_or_else(|error| output.error(&error));
            }
            Job::OpenTables(rules) => {
                let notes = open_tables(engine, rules, output);
                for note in notes.iter().filter(|note| !notes_sent.contains(*note)) {
                    output.send(&note_line(note));
                }
                notes_sent = notes;
            }
            Job::NewGame => engine.new_game(),
            Job::Go(go) => answer(engine, &go, output),
        }
        output.status()?;
        queue.change(|state| drop(state.jobs.pop_front()));
    }
    output.status()
}

/// Reports the files that can't be used, and returns what else the user should know of the tables.
fn open_tables(engine: &mut Engine, rules: Rules, output: &Output) -> Vec<String> {
    let tables = engine.tables(rules);
    tables.notice_changes();
    engine.take_bad_tables().iter().for_each(|error| output.error(error));
    let reach = engine.has_table_path().then(|| format!("{tables:?}"));
    reach.into_iter().chain(tables.upgrade_advice()).collect()
}

/// Searches, and ends with exactly one `bestmove`.
fn answer(engine: &mut Engine, go: &Go, output: &Output) {
    let Some(game) = &go.game else {
        go.control.wait_while(|| go.limits.holds_answer(&go.control));
        return output.send("bestmove 0000");
    };
    if let Some(outcome) = game.outcome() {
        let score = 100 * i32::from(outcome.lead(game.position().mover()).0);
        output.send(&format!(
            "info depth 0 seldepth 0 multipv 1 score cp {score} nodes 0 nps 0 hashfull 0 tbhits 0 time 0"
        ));
    }
    let mut score = 0;
    let found = engine.search(game, &go.limits, &go.control, |event| {
        match event {
            Event::Line(info) => {
                // Lines are ranked by their chances, but clients expect falling scores.
                let lead = info.value().hundredths();
                score = if info.rank == 1 { lead } else { lead.min(score) };
                output.send(&info_line(info, score, go));
            }
            Event::BadTable(error) | Event::BadBook(error) => output.error(error),
        }
        if output.status().is_err() {
            go.control.stop();
        }
    });
    output.send(&match (found.best_move(), found.expected_reply(), go.dialect) {
        // UGI has no `ponder` here, and cutegames hangs on it.
        (Some(best), Some(reply), Dialect::Uci) => format!("bestmove {best} ponder {reply}"),
        (Some(best), ..) => format!("bestmove {best}"),
        (None, ..) => "bestmove 0000".to_owned(),
    });
}

fn info_line(info: &Info, score: i32, go: &Go) -> String {
    let Info { depth, selective_depth, rank, nodes, table_hits, hash_full, line, .. } = info;
    let mut text =
        format!("info depth {depth} seldepth {selective_depth} multipv {rank} score cp {score}");
    if go.shows_wdl {
        let Wdl { win, draw, loss } = info.value().chances();
        text += &format!(" wdl {win} {draw} {loss}");
    }
    let (speed, time) = (info.nodes_per_second(), info.time.as_millis());
    text +=
        &format!(" nodes {nodes} nps {speed} hashfull {hash_full} tbhits {table_hits} time {time}");
    let shown = if go.dialect == Dialect::Uci { line.len().min(MAX_UCI_PLIES) } else { line.len() };
    if shown > 0 {
        text += &format!(" pv {}", go.dialect.format_moves(&line[..shown]));
    }
    text
}

/// An error on one line, whatever its message holds.
pub(crate) fn error_line(error: &impl Display) -> String {
    note_line(&format!("error: {error}"))
}

fn note_line(note: &str) -> String {
    format!("info string {}", note.replace(char::is_control, " "))
}

/// The jobs that the reading thread has left for the searching one.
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
    pub fn for_each_search(&self, visit: impl Fn(&Go)) {
        for job in &self.lock().jobs {
            if let Job::Go(go) = job {
                visit(go);
            }
        }
    }

    /// Waits until all jobs are done, or the current one is a search that has not been stopped.
    /// Replies then keep the order of their commands, and none waits for a long search.
    pub fn wait_for_earlier_jobs(&self) {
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

/// Where both threads write.
pub(super) struct Output {
    writer: Mutex<Box<dyn Write + Send>>,
    /// The first failure to write, after which there is nobody left to serve.
    failure: OnceLock<io::ErrorKind>,
}

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Mutex::new(Box::new(writer)), failure: OnceLock::new() }
    }

    pub fn error(&self, error: &impl Display) {
        self.send(&error_line(error));
    }

    /// Writes whole lines at once, so that those of two threads never mix.
    pub fn send(&self, lines: &str) {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let written = writer.write_all(format!("{lines}\n").as_bytes());
        if let Err(error) = written.and_then(|()| writer.flush()) {
            self.failure.get_or_init(|| error.kind());
        }
    }

    pub fn status(&self) -> io::Result<()> {
        self.failure.get().map_or(Ok(()), |&kind| Err(kind.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::parse_moves;

    #[test]
    fn a_long_line_is_cut_for_uci_alone() {
        let info = Info { line: parse_moves(&"Aa".repeat(20)).unwrap(), ..Info::default() };
        let line_in = |dialect| {
            let (limits, control) = (Limits::default(), Control::new());
            info_line(&info, 0, &Go { game: None, limits, dialect, shows_wdl: false, control })
        };
        assert!(line_in(Dialect::Uci).ends_with(&format!(" pv {}", "Aa".repeat(12))));
        assert!(line_in(Dialect::Ugi).ends_with(&format!(" pv{}", " A a".repeat(20))));
    }
}
