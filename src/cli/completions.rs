//! `bonduc completions`

use std::io::{self, Write};

/// Print a script that completes Bonduc's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example: source <(bonduc completions bash)")]
pub(super) struct Arguments {
    /// The shell to write for
    shell: clap_complete::Shell,
}

pub(super) fn run(arguments: &Arguments, mut command: clap::Command) -> anyhow::Result<()> {
    // Buffered, because the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "bonduc", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
