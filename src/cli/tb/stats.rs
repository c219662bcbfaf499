//! `bonduc tb stats`

use std::io::{self, Write};

use anyhow::ensure;

use super::{
    flags::{RoomFlags, TableFlags},
    layers::{check_all, layer_by_layer},
};
use crate::{
    cli::progress::Progress,
    game::Lead,
    retrograde::{Alone, histogram},
};

/// Count the boards with each value: the mover's seeds minus the opponent's, from the pits alone
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Separate the columns by commas instead of aligning them
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (tables, bad_files) = arguments.tables.open();
    let (room, pool) = arguments.room.take(&arguments.tables, &Alone)?;
    room.check_for_reading(tables.max_seeds())?;
    check_all(&tables)?;
    let mut out = io::stdout().lock();
    // Rows are printed as each layer is counted, so their widths are fixed beforehand.
    let mut row = |seeds: &str, value: &str, count: &str| match arguments.csv {
        true => writeln!(out, "{seeds},{value},{count}"),
        false => writeln!(out, "{seeds:>5} {value:>5} {count:>12}"),
    };
    row("seeds", "value", "count")?;
    let progress = Progress::new("counting");
    for (seeds, control) in layer_by_layer((0..=tables.max_seeds()).collect(), &progress)? {
        let counts = pool.install(|| histogram(&tables, seeds, &control))?;
        tables.notice_changes();
        ensure!(tables.max_seeds() >= seeds, "the counts stop before {seeds} seeds");
        progress.suspend(|| {
            counts.into_iter().try_for_each(|(Lead(value), count)| {
                row(&seeds.to_string(), &value.to_string(), &count.to_string())
            })
        })?;
    }
    ensure!(
        bad_files == 0 && !tables.has_damaged_layer(),
        "the counts stop at {} seeds",
        tables.max_seeds()
    );
    Ok(())
}
