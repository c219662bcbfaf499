//! `bonduc match`, and `bonduc tally`, which reports on saved matches.

mod engines;
mod flags;
#[cfg(target_os = "linux")]
pub(super) mod keep;
mod live;
mod text;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, bail};
pub(super) use flags::Arguments;

use super::{interruption::Interruption, progress::note};
use crate::arena::{Log, Match, Openings, Report, Run, Tally, sum_runs};

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let openings = openings(arguments)?;
    let settings = arguments.settings(&openings)?;
    let log = arguments.log.as_ref().map(|path| {
        Log::open(path).with_context(|| format!("can't open the log {}", path.display()))
    });
    let contest = Match {
        settings: &settings,
        openings: &openings.shuffled(settings.seed),
        directory: &arguments.out,
        concurrency: arguments.concurrency,
        log: log.transpose()?,
        // A second signal must not end the runner, which has engines to kill first.
        stop: Interruption::catch_patiently()?.flag(),
    };
    let Run { tally, error } = {
        let mut live = live::Live::default();
        contest.run(&mut |event| live.show(event))
    };
    if let Some(error) = contest.log.as_ref().and_then(|log| log.failure()) {
        note(format_args!("warning: the log is incomplete: {error}"));
    }
    let worth_showing = tally.as_ref().filter(|tally| tally.games() > 0 || error.is_none());
    let printed = worth_showing.map_or(Ok(()), |tally| print(&tally.report(), arguments.json));
    match error {
        Some(error) => Err(error.into()),
        None if tally.as_ref().is_some_and(Tally::is_complete) => printed,
        None => bail!("interrupted; run the same command again to resume"),
    }
}

fn openings(arguments: &Arguments) -> anyhow::Result<Openings> {
    let rules = arguments.rules.rules;
    let Some(path) = &arguments.openings else { return Ok(Openings::built_in(rules)) };
    Openings::read(path, rules).with_context(|| format!("openings {}", path.display()))
}

/// Report on a saved match, or sum its runs with different seeds
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc tally runs/seed-*")]
pub(super) struct TallyArguments {
    /// Each run's --out directory
    #[arg(value_name = "DIR", required = true)]
    directories: Vec<PathBuf>,
    /// Give the report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn tally(arguments: &TallyArguments) -> anyhow::Result<()> {
    let (first, others) = arguments.directories.split_first().context("no directory")?;
    print(&sum_runs(first, others)?.report(), arguments.json)
}

fn print(report: &Report, as_json: bool) -> anyhow::Result<()> {
    let text = if as_json { serde_json::to_string_pretty(report)? } else { text::report(report) };
    Ok(writeln!(io::stdout(), "{text}")?)
}
