//! `bonduc man`

use std::{fs, path::PathBuf};

use anyhow::Context;

/// Write a man page for each of Bonduc's commands
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc man ~/.local/share/man/man1")]
pub(super) struct Arguments {
    /// The folder to write them in
    #[arg(value_name = "DIR")]
    directory: PathBuf,
}

pub(super) fn run(
    Arguments { directory }: &Arguments,
    command: clap::Command,
) -> anyhow::Result<()> {
    fs::create_dir_all(directory)
        .and_then(|()| clap_mangen::generate_to(command, directory))
        .with_context(|| directory.display().to_string())
}
