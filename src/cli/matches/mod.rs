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

use anyhow::{Context, ensure};
pub(super) use flags::Arguments;

use super::games::{Notes, choice};
use super::interruption;
use crate::{
    arena::{Match, Openings, Report, Run, sum_runs},
    system::FileId,
};

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let openings = openings(arguments)?;
    let [input, log] = [&arguments.openings, &arguments.log].map(|it| FileId::of(it.as_ref()?));
    ensure!(log.is_none() || log != input, "--log names the file of openings");
    let settings = arguments.settings(&openings)?;
    let contest = Match {
        settings: &settings,
        openings: &openings.shuffled(settings.seed),
        directory: &arguments.out,
        concurrency: arguments.concurrency,
        log: arguments.log.as_deref(),
    };
    // A second signal must not end the runner, which has engines to kill first.
    let Run { report, error } = live::play(&contest, interruption::catch_patiently()?);
    let printed = report.map_or(Ok(()), |report| print(&report, arguments.json));
    error.map_or(printed, |error| Err(error.into()))
}

fn openings(arguments: &Arguments) -> anyhow::Result<Openings> {
    let rules = arguments.rules.rules;
    let Some(path) = &arguments.openings else { return Ok(Openings::built_in(rules)) };
    let (options, mut notes) = (arguments.numbering.options(rules), Notes::default());
    Openings::read(path, options, |note, numberings| notes.add(note + &choice(numberings)))
        .map_err(|error| anyhow::anyhow!("{error}{}", choice(error.numberings())))
        .with_context(|| format!("openings {}", path.display()))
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
    print(&sum_runs(first, others)?, arguments.json)
}

fn print(report: &Report, as_json: bool) -> anyhow::Result<()> {
    let text = if as_json { serde_json::to_string_pretty(report)? } else { text::report(report) };
    Ok(writeln!(io::stdout(), "{text}")?)
}
