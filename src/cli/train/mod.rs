//! `bonduc train`

mod fit;
mod new;
mod play;

use std::path::PathBuf;

use super::shared::ThreadsFlag;
use crate::{
    endgame::{Tables, default_directory},
    eval::Parameters,
    game::Rules,
};

/// Make self-play data and train networks on it
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    New(new::Arguments),
    Play(play::Arguments),
    Fit(fit::Arguments),
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Command::New(arguments) => new::run(arguments),
        Command::Play(arguments) => {
            arguments.common.threads.pool()?.install(|| play::run(arguments))
        }
        Command::Fit(arguments) => arguments.common.threads.pool()?.install(|| fit::run(arguments)),
    }
}

#[derive(clap::Args)]
struct Common {
    /// The network to begin with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// The folder of Abapa tables, which give exact labels [default: as for tb]
    #[arg(long, value_name = "D")]
    dir: Option<PathBuf>,
    /// Fixes every random choice
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Common {
    fn parameters(&self) -> anyhow::Result<Parameters> {
        Ok(self.network.as_deref().map_or_else(|| Ok(Parameters::built_in()), Parameters::read)?)
    }

    /// A bad table ends the run here, since hours of worse labels would go unnoticed.
    fn tables(&self) -> anyhow::Result<Tables> {
        let Some(directory) = self.dir.clone().or_else(default_directory) else {
            return Ok(Tables::built_in(Rules::Abapa));
        };
        let (tables, errors) = Tables::open(&directory, Rules::Abapa);
        errors.into_iter().next().map_or(Ok(tables), |error| Err(error.into()))
    }
}
