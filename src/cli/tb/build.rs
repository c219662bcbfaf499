//! `bonduc tb build`

use std::{
    io::{self, Write},
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Context;
use indicatif::{DecimalBytes, HumanCount, HumanDuration};

use super::{
    flags::{RoomFlags, TableFlags},
    layers::layer_by_layer,
};
#[cfg(feature = "mpi")]
use crate::retrograde::World;
use crate::{
    cli::progress::{Progress, note},
    control::Control,
    endgame::index::board_count,
    game::ALL_SEEDS,
    retrograde::{Alone, Base, Build, Needs, Room, Team},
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
    /// Save the layer in hand this often, unless saving would take over a tenth of the time
    #[arg(long, value_name = "SECONDS", default_value_t = 180)]
    save_every: u32,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    #[cfg(feature = "mpi")]
    if World::is_launched() {
        return World::join(|team| build(arguments, team));
    }
    build(arguments, &Alone)
}

/// Every rank runs this, and the leader speaks for all.
fn build(arguments: &Arguments, team: &dyn Team) -> anyhow::Result<()> {
    let (directory, rules) = (arguments.tables.directory()?, arguments.tables.rules.rules);
    let base = if arguments.no_built_in { Base::Nothing } else { Base::BuiltIn };
    let (room, pool) = arguments.room.take(&arguments.tables, team)?;
    let progress = |label| if team.is_leader() { Progress::new(label) } else { Progress::hidden() };
    let mut build = Build::begin(&directory, rules, base, &room, team)?;
    let checking = progress("checking the tables");
    let layers = build.lacking(arguments.seeds, &checking.follow(Control::new()), |error| {
        checking.suspend(|| note(format_args!("{error}; building it again")));
    })?;
    drop(checking);
    if team.is_leader() && layers.is_empty() {
        note("Nothing to build: every layer is built in or in the folder.");
    } else if team.is_leader() {
        let needs = room.needs(rules, &layers);
        room.check_memory(needs.memory)?;
        note(needs_report(needs, &directory, &room, team.size()));
        room.check_disks(needs, &directory)?;
    }
    // No rank starts on what the leader refuses.
    team.barrier();
    let (progress, save_every) =
        (progress("building"), Duration::from_secs(arguments.save_every.into()));
    for (seeds, control) in layer_by_layer(layers, &progress)? {
        let started = Instant::now();
        let loop_boards =
            pool.install(|| build.add(seeds, save_every, &control)).with_context(|| {
                format!("stopped at {seeds} seeds; the same command goes on from there")
            })?;
        if team.is_leader() {
            progress.suspend(|| note(layer_report(seeds, loop_boards, started)));
        }
    }
    if team.is_leader() {
        let (seeds, directory) = (arguments.seeds, directory.display());
        writeln!(io::stdout(), "The {rules} tables to {seeds} seeds are ready in {directory}")?;
    }
    Ok(())
}

fn needs_report(needs: Needs, directory: &Path, room: &Room, ranks: usize) -> String {
    let [disk, memory, scratch] = [needs.disk, needs.memory, needs.scratch].map(DecimalBytes);
    let each = if ranks > 1 { format!(" in each of {ranks} ranks") } else { String::new() };
    let streaming = needs.streams_from.map_or(String::new(), |seeds| {
        format!(" From {seeds} seeds on, a layer doesn't fit in memory, and streams from there.")
    });
    format!(
        "This needs {disk} of disk in {} and {memory} of memory{each}, and roughly {}.\n\
         Work files may take {scratch} in {}.{streaming}",
        directory.display(),
        HumanDuration(needs.time),
        room.scratch.display(),
    )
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
