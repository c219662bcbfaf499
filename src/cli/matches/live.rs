//! A running match on stderr.

use super::text;
use crate::{
    arena::{Event, Match, Run},
    cli::progress::{Progress, note},
    control::Control,
};

pub(super) fn play(contest: &Match, control: Control) -> Run {
    let progress = Progress::new("");
    let say = |line: String| progress.suspend(|| note(line));
    contest.run(&progress.follow(control), &mut |event| match event {
        Event::Start(report) => {
            let verb = if report.games == 0 { "Starting" } else { "Resuming" };
            let (title, games, planned) = (text::title(report), report.games, report.planned_games);
            say(format!("{verb} {title}: {games} of {planned} games played"));
            progress.set_label(text::summary(report));
        }
        Event::Standings(report) => progress.set_label(text::summary(report)),
        Event::Warning(text) => say(format!("warning: {text}")),
    })
}
