//! Long work: showing how far it has come on stderr, and letting Ctrl-C end it in good order.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use anyhow::Context;
use indicatif::{FormattedDuration, ProgressBar, ProgressState, ProgressStyle};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::control::Control;

/// How often a line is written when stderr is no terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// The bar counts in whole steps.
const STEPS: u64 = 1_000_000;

/// A bar with the time left on a terminal, and a line now and then anywhere else. Threads share it.
pub(super) struct Progress(Arc<Shown>);

struct Shown {
    bar: ProgressBar,
    /// When the last line was written, unless there is a bar to see.
    last_line: Option<Mutex<Instant>>,
}

impl Progress {
    /// `label` says what is being done.
    pub fn new(label: impl Display) -> Self {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {status}")
            .expect("the template is fixed")
            .progress_chars("=> ")
            .with_key("status", |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                let _ = out.write_str(&status(state.fraction().into(), state.elapsed()));
            });
        let bar = ProgressBar::new(STEPS).with_style(style).with_message(label.to_string());
        let is_drawn = io::stderr().is_terminal() && !bar.is_hidden();
        Self(Arc::new(Shown { bar, last_line: (!is_drawn).then(|| Mutex::new(Instant::now())) }))
    }

    /// Shows nothing.
    pub fn hidden() -> Self {
        Self(Arc::new(Shown { bar: ProgressBar::hidden(), last_line: None }))
    }

    /// The same control, with its progress shown here.
    pub fn follow(&self, control: Control) -> Control {
        let shown = Arc::clone(&self.0);
        control.on_progress(move |share| shown.reach(share))
    }

    pub fn set_label(&self, label: impl Display) {
        self.0.bar.set_message(label.to_string());
    }

    /// Runs `write`, which may use stdout or stderr, with the bar out of its way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.0.bar.suspend(write)
    }
}

impl Shown {
    fn reach(&self, share: f64) {
        self.bar.set_position((share * STEPS as f64) as u64);
        let Some(last_line) = &self.last_line else { return };
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if last_line.elapsed() >= LOG_INTERVAL {
            *last_line = Instant::now();
            note(format_args!("{}: {}", self.bar.message(), status(share, self.bar.elapsed())));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.bar.finish_and_clear();
    }
}

/// Goes by the average rate so far, which is steady for work that advances in bursts.
fn status(share: f64, elapsed: Duration) -> String {
    match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - share) / share) {
        Ok(left) => format!("{:.0}%, {} left", 100.0 * share, FormattedDuration(left)),
        Err(_) => "0%".to_owned(),
    }
}

/// Writes a line on stderr. Work goes on if nobody is reading.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A control that Ctrl-C, or a request to terminate, stops. A second one exits at once.
pub(super) fn catch_ctrl_c() -> anyhow::Result<Control> {
    let control = Control::new();
    for signal in signals() {
        // First, so that it sees the flag as it was before this signal.
        flag::register_conditional_shutdown(signal, 128 + signal, control.stop_flag())
            .context("catching Ctrl-C")?;
    }
    stopped_by_signals(control)
}

/// A control that a signal stops, however many come. For work that must save itself first: `timeout`
/// and job schedulers may send two at once.
pub(super) fn catch_ctrl_c_patiently() -> anyhow::Result<Control> {
    stopped_by_signals(Control::new())
}

fn stopped_by_signals(control: Control) -> anyhow::Result<Control> {
    for signal in signals() {
        flag::register(signal, control.stop_flag()).context("catching Ctrl-C")?;
    }
    Ok(control)
}

fn signals() -> impl Iterator<Item = i32> {
    let signals = [SIGINT, SIGTERM].into_iter();
    // Catching a hang-up away from a terminal would undo `nohup`.
    #[cfg(unix)]
    let signals = signals.chain(io::stderr().is_terminal().then_some(signal_hook::consts::SIGHUP));
    signals
}
