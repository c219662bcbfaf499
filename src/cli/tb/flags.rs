//! The flags that name a set of tables, and that limit the work on them.

use std::path::PathBuf;

use anyhow::Context;

use crate::{
    cli::{
        progress::note,
        shared::{RulesFlag, ThreadsFlag},
    },
    endgame::Tables,
    engine::{Engine, OptionError, Setting, TablePath},
    format::FileError,
    retrograde::{Room, Team},
    system::{build_command, default_directory, open_tables},
};

/// Which tables a command works on.
#[derive(clap::Args)]
pub(in crate::cli) struct TableFlags {
    /// The folder of tables [default: bonduc/tables in your data directory]
    #[arg(long, value_name = "D")]
    pub dir: Option<PathBuf>,
    #[command(flatten)]
    pub rules: RulesFlag,
}

impl TableFlags {
    pub(super) fn directory(&self) -> anyhow::Result<PathBuf> {
        let directory = self.dir.clone().or_else(default_directory);
        directory.context("there is no home directory to keep tables in: name a folder with --dir")
    }

    /// An engine with the `tables` that these flags have opened.
    pub fn engine(&self, tables: &Tables) -> Result<Engine, OptionError> {
        let mut engine = Engine::new()?;
        engine.apply(Setting::TablePath(self.path()))?;
        engine.set_tables(tables.clone());
        engine.on_bad_table(name_bad_file);
        Ok(engine)
    }

    fn path(&self) -> TablePath {
        self.dir.clone().map_or(TablePath::DataDirectory, TablePath::Folders)
    }

    /// The command that builds these tables to `seeds`, quoted for a shell.
    pub fn build_command(&self, seeds: u8) -> String {
        build_command(self.dir.as_deref(), self.rules.rules, seeds)
    }

    /// Opens the tables, and counts the bad files. Those, and any that prove to be damaged later,
    /// are named on stderr.
    pub fn open(&self) -> (Tables, usize) {
        let (mut tables, errors) = open_tables(&self.path(), self.rules.rules);
        errors.iter().for_each(name_bad_file);
        tables.listen(name_bad_file);
        tables.upgrade_advice().iter().for_each(|advice| note(format_args!("note: {advice}")));
        (tables, errors.len())
    }
}

fn name_bad_file(error: &FileError) {
    note(format_args!("error: {error}"));
}

/// What work on tables may use.
#[derive(clap::Args)]
pub(super) struct RoomFlags {
    /// The most memory for the process, in millions of bytes [default: what is free]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// The folder for work files, best on a fast disk [default: that of the tables]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl RoomFlags {
    pub fn take(
        &self,
        tables: &TableFlags,
        team: &dyn Team,
    ) -> anyhow::Result<(Room, rayon::ThreadPool)> {
        let scratch = self.scratch.clone().map_or_else(|| tables.directory(), Ok)?;
        let (memory, pool) =
            (self.memory.map(|it| u64::from(it) * 1_000_000), self.threads.pool()?);
        Ok((Room::new(memory, pool.current_num_threads(), &scratch, team), pool))
    }
}
