//! `bonduc tb build`

use std::{
    io::{self, Write},
    time::Instant,
};

use anyhow::Context;
use indicatif::{DecimalBytes, HumanCount};

use super::{flags::TableFlags, layers::layer_by_layer};
use crate::{
    cli::{
        progress::{Progress, note},
        shared::ThreadsFlag,
    },
    control::Control,
    endgame::index::board_count,
    game::ALL_SEEDS,
    retrograde::{Base, Build},
};

/// Build the tables for up to N seeds, going on from those already there
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The most seeds left on the board
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(ALL_SEEDS)))]
    seeds: u8,
    /// Build the layers that are built into the program too, instead of using them
    #[arg(long)]
    no_built_in: bool,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (directory, rules) = (arguments.tables.directory()?, arguments.tables.rules.rules);
    let base = if arguments.no_built_in { Base::Nothing } else { Base::BuiltIn };
    let pool = arguments.threads.pool()?;
    let mut build = Build::begin(&directory, rules, base)?;
    let checking = Progress::new("checking the tables");
    let layers = build.lacking(arguments.seeds, &checking.follow(Control::new()), |error| {
        checking.suspend(|| note(format_args!("{error}; building it again")));
    })?;
    drop(checking);
    if layers.is_empty() {
        note("Nothing to build: every layer is built in or in the folder.");
    } else {
        let (needs, folder) = (build.needs(&layers), directory.display());
        let (disk, memory) = (DecimalBytes(needs.disk), DecimalBytes(needs.memory));
        note(format_args!("This needs {disk} of disk in {folder} and {memory} of memory."));
        build.check_room(needs)?;
    }
    let progress = Progress::new("building");
    for (seeds, control) in layer_by_layer(layers, &progress)? {
        let started = Instant::now();
        let loop_boards = pool.install(|| build.add(seeds, &control)).with_context(|| {
            format!("stopped at {seeds} seeds; the same command goes on from there")
        })?;
        progress.suspend(|| note(layer_report(seeds, loop_boards, started)));
    }
    let (seeds, directory) = (arguments.seeds, directory.display());
    Ok(writeln!(io::stdout(), "The {rules} tables to {seeds} seeds are ready in {directory}")?)
}

fn layer_report(seeds: u8, loop_boards: u64, started: Instant) -> String {
    let (boards, seconds) = (board_count(seeds), started.elapsed().as_secs_f64());
    format!(
        "{seeds:>2} seeds: {} boards, {} in loops, {seconds:.1} s, {:.1} million a second",
        HumanCount(boards),
        HumanCount(loop_boards),
        boards as f64 / seconds / 1e6,
    )
}
