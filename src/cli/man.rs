//! `bonduc man`

use std::{
    fs, iter,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap_mangen::Man;

use super::flags::pool_of;
use crate::system::{Kind, Outputs};

/// Write a man page for each of Bonduc's commands
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc man ~/.local/share/man/man1")]
pub(super) struct Arguments {
    /// The folder to write them in. Bonduc's earlier pages there are replaced
    #[arg(value_name = "DIR")]
    directory: PathBuf,
}

pub(super) fn run(
    Arguments { directory }: &Arguments,
    command: clap::Command,
) -> anyhow::Result<()> {
    fs::create_dir_all(directory).with_context(|| directory.display().to_string())?;
    let mut command = command.disable_help_subcommand(true);
    command.build();
    // Each page waits for the disk, and pages that wait together share one sync.
    let commands = with_subcommands(&command);
    let pool = pool_of(commands.len())?;
    pool.broadcast(|thread| write_page(commands[thread.index()], directory)).into_iter().collect()
}

fn with_subcommands(command: &clap::Command) -> Vec<&clap::Command> {
    let shown = command.get_subcommands().filter(|it| !it.is_hide_set());
    iter::once(command).chain(shown.flat_map(with_subcommands)).collect()
}

fn write_page(command: &clap::Command, directory: &Path) -> anyhow::Result<()> {
    let (page, kind) = (Man::new(command.clone()), Kind::marked("Bonduc manual", ".TH bonduc"));
    let output = Outputs::default().claim(&directory.join(page.get_filename()), kind)?;
    Ok(output.write(|file| page.render(file))?)
}
