//! `bonduc train`

mod fit;
mod new;
mod play;

use std::path::PathBuf;

use super::shared::ThreadsFlag;
use crate::{
    endgame::Tables,
    engine::TablePath,
    eval::Parameters,
    game::Rules,
    system::{map, open_tables},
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
        let Some(path) = &self.network else { return Ok(Parameters::built_in()) };
        Ok(Parameters::decode(map(path)?)?)
    }

    /// A bad table ends the run here, since hours of worse labels would go unnoticed.
    fn tables(&self) -> anyhow::Result<Tables> {
        let path = self.dir.clone().map_or(TablePath::DataDirectory, TablePath::Folder);
        let (tables, errors) = open_tables(&path, Rules::Abapa);
        errors.into_iter().next().map_or(Ok(tables), |error| Err(error.into()))
    }
}
