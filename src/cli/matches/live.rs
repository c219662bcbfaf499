//! A running match on stderr.

use super::text;
use crate::{
    arena::{Event, Report},
    cli::progress::{Progress, note},
};

#[derive(Default)]
pub(super) struct Live(Option<Shown>);

struct Shown {
    progress: Progress,
    /// Where a resumed match began, since the time left goes by this run's pace.
    first_share: f64,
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
        let shown = Self { progress: Progress::new(""), first_share: report.progress() };
        shown.refresh(report);
        shown
    }

    fn refresh(&self, report: &Report) {
        self.progress.set_label(text::summary(report));
        self.progress.reach((report.progress() - self.first_share) / (1.0 - self.first_share));
    }
}

fn warn(text: &str) {
    note(format_args!("warning: {text}"));
}
