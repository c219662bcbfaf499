//! Shows long work on stderr.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{FormattedDuration, ProgressBar, ProgressState, ProgressStyle};

/// How often a line is written when stderr is no terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// A bar with the time left on a terminal, and a line now and then anywhere else. Threads share it.
pub(super) struct Progress {
    bar: ProgressBar,
    /// When the last line was written, unless there is a bar to see.
    last_line: Option<Mutex<Instant>>,
}

impl Progress {
    /// Work of `total` units, of any kind.
    pub fn new(total: u64) -> Self {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {status}")
            .expect("the template is fixed")
            .progress_chars("=> ")
            .with_key("status", |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                let _ = out.write_str(&status(state.pos(), state.len(), state.elapsed()));
            });
        let bar = ProgressBar::new(total).with_style(style);
        let is_drawn = io::stderr().is_terminal() && !bar.is_hidden();
        Self { bar, last_line: (!is_drawn).then(|| Mutex::new(Instant::now())) }
    }

    /// Says what is being done now.
    pub fn set_label(&self, label: impl Display) {
        self.bar.set_message(label.to_string());
    }

    /// Sets the units done so far.
    pub fn set_done(&self, done: u64) {
        self.bar.set_position(done);
        let Some(last_line) = &self.last_line else { return };
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if last_line.elapsed() >= LOG_INTERVAL {
            *last_line = Instant::now();
            let status = status(done, self.bar.length(), self.bar.elapsed());
            note(format_args!("{}: {status}", self.bar.message()));
        }
    }

    /// Runs `write`, which may use stdout or stderr, with the bar out of its way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Goes by the average rate so far, which is steady for work that advances in bursts.
fn status(done: u64, total: Option<u64>, elapsed: Duration) -> String {
    let share = (done as f64 / total.unwrap_or(0).max(1) as f64).min(1.0);
    match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - share) / share) {
        Ok(left) => format!("{:.0}%, {} left", 100.0 * share, FormattedDuration(left)),
        Err(_) => "0%".to_owned(),
    }
}

/// Writes a line on stderr. Work goes on if nobody is reading.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
