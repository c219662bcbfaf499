//! `bonduc tb verify`

use std::io::{self, Write};

use anyhow::ensure;
use indicatif::HumanCount;

use super::{
    flags::{RoomFlags, TableFlags},
    layers::{check_all, layer_by_layer},
};
use crate::{
    cli::progress::Progress,
    endgame::index::board_count,
    retrograde::{Alone, verify},
};

/// Check each table's checksums, and each value against its successors; solve loops again
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Take the layers with fewer seeds on trust
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u8,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (tables, bad_files) = arguments.tables.open();
    let (room, pool) = arguments.room.take(&arguments.tables, &Alone)?;
    room.check_for_reading(tables.max_seeds())?;
    // Checksums first: they take a moment, and one damaged layer makes those above look wrong.
    check_all(&tables)?;
    ensure!(bad_files == 0 && !tables.has_damaged_layer(), "some tables can't be used");
    let layers = arguments.from..=tables.max_seeds();
    ensure!(!layers.is_empty(), "the tables end at {} seeds", tables.max_seeds());
    let mut out = io::stdout().lock();
    let progress = Progress::new("verifying");
    for (seeds, control) in layer_by_layer(layers.collect(), &progress)? {
        let in_loops = HumanCount(pool.install(|| verify(&tables, seeds, &room, &control))?);
        tables.ensure_sound()?;
        let boards = HumanCount(board_count(seeds));
        let report = || writeln!(out, "{seeds:>2} seeds: ok, {boards} boards, {in_loops} in loops");
        progress.suspend(report)?;
    }
    Ok(())
}
