//! `bonduc tb`

mod build;
mod stats;
mod verify;

use std::path::PathBuf;

use anyhow::Context;

use super::{
    interruption,
    progress::{Progress, note},
    shared::RulesFlag,
};
use crate::{
    control::Control,
    endgame::{Tables, index::board_count},
    engine::{Engine, OptionError, Setting, TablePath},
    game::Rules,
    system::{default_directory, open_tables},
};

/// Build, check and count endgame tables
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Arguments),
    Verify(verify::Arguments),
    Stats(stats::Arguments),
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Command::Build(arguments) => build::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Stats(arguments) => stats::run(arguments),
    }
}

/// Which tables a command works on.
#[derive(clap::Args)]
pub(super) struct TableFlags {
    /// The folder of tables [default: bonduc/tables in your data directory]
    #[arg(long, value_name = "D")]
    pub dir: Option<PathBuf>,
    #[command(flatten)]
    pub rules: RulesFlag,
}

impl TableFlags {
    fn directory(&self) -> anyhow::Result<PathBuf> {
        let directory = self.dir.clone().or_else(default_directory);
        directory.context("there is no home directory to keep tables in: name a folder with --dir")
    }

    /// An engine with the `tables` that these flags have opened.
    pub fn engine(&self, tables: &Tables) -> Result<Engine, OptionError> {
        let mut engine = Engine::new()?;
        engine.apply(Setting::TablePath(self.path()))?;
        engine.set_tables(tables.clone());
        Ok(engine)
    }

    fn path(&self) -> TablePath {
        self.dir.clone().map_or(TablePath::DataDirectory, TablePath::Folder)
    }

    /// The command that builds these tables to `seeds`, quoted for a shell.
    pub fn build_command(&self, seeds: u8) -> String {
        let mut command = format!("bonduc tb build --seeds {seeds}");
        if self.rules.rules != Rules::default() {
            command += &format!(" --rules {}", self.rules.rules);
        }
        if let Some(directory) = &self.dir {
            command += &format!(" --dir={}", shell_words::quote(&directory.to_string_lossy()));
        }
        command
    }

    /// Opens the tables, names each bad file on stderr, and counts those.
    pub fn open(&self) -> (Tables, usize) {
        let (tables, errors) = open_tables(&self.path(), self.rules.rules);
        errors.iter().for_each(|error| note(format_args!("error: {error}")));
        (tables, errors.len())
    }
}

/// Each layer with its part of the work, by its boards. The bar names a layer as it is taken.
fn layer_by_layer(
    layers: Vec<u8>,
    progress: &Progress,
) -> anyhow::Result<impl Iterator<Item = (u8, Control)>> {
    let controls =
        progress.follow(interruption::catch()?).parts(layers.iter().copied().map(board_count));
    Ok(layers.into_iter().zip(controls).inspect(|(seeds, control)| {
        progress.set_label(format_args!("{seeds} seeds"));
        control.report(0.0);
    }))
}
