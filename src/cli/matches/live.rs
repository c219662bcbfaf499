//! A running match on stderr.

use super::text;
use crate::{
    arena::{Event, Report},
    cli::progress::{Progress, note},
};

const STEPS: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct Live(Option<Shown>);

struct Shown {
    progress: Progress,
    /// Where a resumed match began, since the time left goes by this run's pace.
    first_step: u64,
}

impl Live {
    pub fn show(&mut self, event: Event) {
        match (event, &mut self.0) {
            (Event::Warning(text), Some(shown)) => shown.progress.suspend(|| warn(&text)),
            (Event::Warning(text), None) => warn(&text),
            (Event::Standings(report), None) => self.0 = Some(Shown::new(report)),
            (Event::Standings(report), Some(shown)) => shown.refresh(report),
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
        let shown = Self { progress, first_step };
        shown.refresh(report);
        shown
    }

    fn refresh(&self, report: &Report) {
        self.progress.set_label(text::summary(report));
        self.progress.set_done(step(report).saturating_sub(self.first_step));
    }
}

fn step(report: &Report) -> u64 {
    (report.progress() * STEPS as f64) as u64
}

fn warn(text: &str) {
    note(format_args!("warning: {text}"));
}
