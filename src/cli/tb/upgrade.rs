//! `bonduc tb upgrade`

use std::io::{self, Write};

use anyhow::{Context, ensure};

use super::{flags::TableFlags, layers::layer_by_layer};
use crate::{
    cli::progress::{Progress, note},
    retrograde::{BuildError, Upgrade},
};

/// Rewrite tables of format 1 as format 2, which needs no reading through at each start
///
/// The values stay the same. Releases that know only format 1 can't open the new files.
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (directory, rules) = (arguments.tables.directory()?, arguments.tables.rules.rules);
    let upgrade = Upgrade::begin(&directory, rules)?;
    let (progress, mut upgraded, mut bad_files) = (Progress::new("upgrading"), 0, 0);
    let mut complain = |error| {
        progress.suspend(|| note(format_args!("error: {error}")));
        bad_files += 1;
    };
    for (seeds, control) in layer_by_layer(upgrade.old_layers(&mut complain), &progress)? {
        match upgrade.layer(seeds, &control) {
            Ok(()) => upgraded += 1,
            Err(BuildError::File(error)) if error.kind().is_damage() => complain(error),
            Err(error) => Err(error).with_context(|| {
                format!("stopped at {seeds} seeds; the same command goes on from there")
            })?,
        }
    }
    drop(progress);
    let directory = directory.display();
    match upgraded {
        0 => writeln!(io::stdout(), "No {rules} table was there to upgrade in {directory}")?,
        _ => writeln!(io::stdout(), "Upgraded {upgraded} of the {rules} tables in {directory}")?,
    }
    ensure!(bad_files == 0, "the files named above are left as they were");
    Ok(())
}
