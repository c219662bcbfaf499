//! `bonduc tb`

mod build;
mod stats;
mod verify;

use std::path::PathBuf;

use anyhow::Context;

use super::{
    interruption::Interruption,
    progress::{Progress, note},
    shared::RulesFlag,
};
use crate::{
    endgame::{Tables, Watcher, board_count, default_directory},
    engine::TablePath,
    game::Rules,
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

    /// The same folder, for an engine.
    pub fn path(&self) -> TablePath {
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
        let Ok(directory) = self.directory() else {
            return (Tables::built_in(self.rules.rules), 0);
        };
        let (tables, errors) = Tables::open(&directory, self.rules.rules);
        errors.iter().for_each(|error| note(format_args!("error: {error}")));
        (tables, errors.len())
    }
}

/// Progress through layers, each weighed by its boards.
struct LayerProgress {
    progress: Progress,
    interruption: Interruption,
    boards_before: u64,
    boards: u64,
}

impl LayerProgress {
    fn new(layers: impl IntoIterator<Item = u8>) -> anyhow::Result<Self> {
        let progress = Progress::new(layers.into_iter().map(board_count).sum());
        Ok(Self { progress, interruption: Interruption::catch()?, boards_before: 0, boards: 0 })
    }

    fn start(&mut self, seeds: u8) {
        self.boards_before += self.boards;
        self.boards = board_count(seeds);
        self.progress.set_label(format_args!("{seeds} seeds"));
        self.reach(0.0);
    }
}

impl Watcher for LayerProgress {
    fn reach(&self, share: f64) {
        self.progress.set_done(self.boards_before + (share * self.boards as f64) as u64);
    }

    fn should_stop(&self) -> bool {
        self.interruption.has_come()
    }
}
