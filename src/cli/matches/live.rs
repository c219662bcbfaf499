//! A running match on stderr.

use std::time::{Duration, Instant};

use super::text;
use crate::{
    arena::{Event, Report},
    cli::progress::{Progress, note},
};

/// Games can end by the thousand each second, which is more often than anyone can read.
const REFRESH: Duration = Duration::from_millis(100);
const STEPS: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct Live(Option<Shown>);

struct Shown {
    progress: Progress,
    /// Where a resumed match began, since the time left goes by this run's pace.
    first_step: u64,
    refreshed: Instant,
}

impl Live {
    pub fn show(&mut self, event: Event) {
        match (event, &mut self.0) {
            (Event::Warning(text), Some(shown)) => shown.progress.suspend(|| warn(&text)),
            (Event::Warning(text), None) => warn(&text),
            (Event::Progress(tally), None) => self.0 = Some(Shown::new(&tally.report())),
            (Event::Progress(tally), Some(shown)) if shown.refreshed.elapsed() >= REFRESH => {
                shown.refresh(&tally.report());
            }
            (Event::Progress(_), Some(_)) => {}
        }
    }
}

impl Shown {
    fn new(report: &Report) -> Self {
        let verb = if report.games == 0 { "Starting" } else { "Resuming" };
        let (title, games, planned) = (text::title(report), report.games, report.planned_games);
        note(format_args!("{verb} {title}: {games} of {planned} games played"));
        let first_step = step(report);
        let progress = Progress::new(STEPS - first_step);
        let mut shown = Self { progress, first_step, refreshed: Instant::now() };
        shown.refresh(report);
        shown
    }

    fn refresh(&mut self, report: &Report) {
        self.refreshed = Instant::now();
        self.progress.set_label(text::summary(report));
        self.progress.set_done(step(report).saturating_sub(self.first_step));
    }
}

/// How near the match is to its last game, or its test to a bound.
fn step(report: &Report) -> u64 {
    let played = report.games as f64 / report.planned_games as f64;
    let decided = |llr: f64, [lower, upper]: [f64; 2]| (llr / lower).max(llr / upper);
    let decided = report.sprt.map_or(0.0, |s| decided(s.llr, [s.lower_bound, s.upper_bound]));
    (played.max(decided).min(1.0) * STEPS as f64) as u64
}

fn warn(text: &str) {
    note(format_args!("warning: {text}"));
}
