//! `bonduc match`, and `bonduc tally`, which reports on saved matches.

mod flags;
mod text;

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};
pub(super) use flags::Arguments;

use super::{
    games::{Notes, choice},
    progress::{Progress, catch_ctrl_c_patiently, note},
};
use crate::{
    arena::{Event, Log, Match, Openings, Report, is_match_file, sum_runs},
    notation::ReadError,
    system::{FileId, Outputs},
};

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let openings = openings(arguments)?;
    let settings = arguments.settings(&openings)?;
    let (directory, log) = (&arguments.out, arguments.log.as_deref());
    ensure!(
        !log.is_some_and(|log| is_match_file(directory, log)),
        "--log names a file of the match"
    );
    let mut outputs =
        Outputs::beside(arguments.openings.as_deref().and_then(FileId::of)).with_stdout()?;
    let log = log.map(|path| Log::open(path, &mut outputs)).transpose()?;
    let progress = Progress::new("");
    let contest = Match {
        settings: &settings,
        openings: &openings.shuffled(settings.seed),
        directory,
        concurrency: arguments.concurrency,
        log,
        // A second signal must not end the runner, which has engines to kill first.
        control: &progress.follow(catch_ctrl_c_patiently()?),
    };
    let (report, result) = contest.run(&mut |event| show(event, &progress));
    drop(progress);
    let printed = report.map_or(Ok(()), |report| print(&report, arguments.json));
    result.and(printed)
}

fn show(event: Event, progress: &Progress) {
    let say = |line: String| progress.suspend(|| note(line));
    match event {
        Event::Start(report) => {
            let verb = if report.games == 0 { "Starting" } else { "Resuming" };
            let (title, games, planned) = (text::title(report), report.games, report.planned_games);
            say(format!("{verb} {title}: {games} of {planned} games played"));
            progress.set_label(text::summary(report));
        }
        Event::Standings(report) => progress.set_label(text::summary(report)),
        Event::Warning(text) => say(format!("warning: {text}")),
    }
}

fn openings(arguments: &Arguments) -> anyhow::Result<Openings> {
    let rules = arguments.rules.rules;
    let Some(path) = &arguments.openings else { return Ok(Openings::built_in(rules)) };
    let (options, mut notes) = (arguments.numbering.options(rules), Notes::default());
    let explain = |error: anyhow::Error| {
        format!("{error:#}{}", choice(error.downcast_ref().map_or(&[], ReadError::numberings)))
    };
    File::open(path)
        .map_err(anyhow::Error::from)
        .and_then(|file| Openings::read(file, options, |note| notes.add(explain(note))))
        .map_err(|error| anyhow::anyhow!(explain(error)))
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

/// The hidden subcommand that `bonduc match` runs each engine under.
#[cfg(target_os = "linux")]
pub(super) mod keep {
    use std::ffi::OsString;

    use crate::{arena::keeper, cli::progress::note};

    #[derive(clap::Args)]
    pub(in crate::cli) struct Arguments {
        program: OsString,
        arguments: Vec<OsString>,
    }

    pub(in crate::cli) fn run(Arguments { program, arguments }: &Arguments) -> ! {
        let code =
            keeper::keep(program, arguments, rustix::stdio::stdin()).unwrap_or_else(|error| {
                note(error);
                keeper::NOT_STARTED
            });
        std::process::exit(code)
    }
}
