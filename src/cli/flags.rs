//! Flags that several commands take.

use std::{path::PathBuf, time::Duration};

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::progress::note;
use crate::{
    book::Book,
    endgame::Tables,
    engine::{Engine, OptionError, Setting, TablePath},
    format::FileError,
    game::Rules,
    notation::{Numbering, ReadOptions},
    search::Limits,
    system::{build_command, default_directory, open_tables},
};

#[derive(clap::Args)]
pub(super) struct RulesFlag {
    /// The rule set
    #[arg(long, default_value_t, ignore_case = true, value_parser = rules_parser())]
    pub rules: Rules,
}

fn rules_parser() -> impl TypedValueParser<Value = Rules> {
    PossibleValuesParser::new(Rules::ALL.map(Rules::name)).try_map(|name| name.parse::<Rules>())
}

#[derive(clap::Args)]
pub(super) struct NumberingFlag {
    /// How pits are numbered: 1-6 or 0-5 on each side, 1-12 or 0-11 [default: the only one that is legal]
    #[arg(long, value_name = "RANGE")]
    numbering: Option<Numbering>,
}

impl NumberingFlag {
    pub fn options(&self, rules: Rules) -> ReadOptions {
        ReadOptions::default().with_rules(rules).with_numbering(self.numbering)
    }
}

#[derive(clap::Args)]
pub(super) struct ThreadsFlag {
    /// Threads to work on [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    /// The threads asked for, else `default`, else one a core.
    pub fn count_or(&self, default: Option<usize>) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map(usize::from).or(default).unwrap_or_else(cores)
    }

    pub fn pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        pool_of(self.threads.map_or(0, usize::from))
    }
}

/// With 0 `threads`, it has one for each core.
pub(super) fn pool_of(threads: usize) -> anyhow::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().context("starting threads")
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
    pub fn directory(&self) -> anyhow::Result<PathBuf> {
        let directory = self.dir.clone().or_else(default_directory);
        directory.context("there is no home directory to keep tables in: name a folder with --dir")
    }

    /// An engine with the `tables` that these flags have opened.
    pub fn engine(&self, tables: &Tables) -> Result<Engine, OptionError> {
        let mut engine = Engine::cold()?;
        engine.set_table_path(self.path());
        engine.set_tables(tables.clone());
        engine.on_bad_table(name_bad_file);
        Ok(engine)
    }

    fn path(&self) -> TablePath {
        TablePath::of(self.dir.clone())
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

// How an engine is set up for analysis, and how long it thinks.
#[derive(clap::Args)]
pub(super) struct EffortFlags {
    /// Plies to search
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=200))]
    depth: Option<u32>,
    /// Nodes to search
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds to search
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Megabytes for each search's transposition table
    #[arg(long, value_name = "MB", default_value_t = 16)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    hash: u32,
    /// Search every move, even those that the opening book has a value for
    #[arg(long)]
    no_book: bool,
    /// Another opening book [default: the built-in one]
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book: Option<PathBuf>,
    #[command(flatten)]
    pub tables: TableFlags,
}

impl EffortFlags {
    pub fn limits(&self, default_milliseconds: u32) -> Limits {
        let default = (!self.is_counted()).then_some(default_milliseconds);
        let move_time = self.movetime.or(default).map(|ms| Duration::from_millis(ms.into()));
        Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() }
    }

    /// Whether the limit is one under which a search on one thread always gives the same.
    pub const fn is_counted(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    /// Names any bad table.
    pub fn open_tables(&self) -> Tables {
        let (tables, bad_files) = self.tables.open();
        if bad_files > 0 {
            note("going on without those tables");
        }
        tables
    }

    pub fn engine(&self, threads: usize, tables: &Tables) -> anyhow::Result<Engine> {
        let mut engine = self.tables.engine(tables)?;
        engine.apply(Setting::Hash(self.hash as usize))?;
        engine.apply(Setting::Threads(threads))?;
        engine.apply(Setting::OwnBook(!self.no_book))?;
        if let Some(path) = &self.book {
            let book = Book::open(path)?;
            book.check_rules(tables.rules())?;
            engine.set_book(book);
        }
        Ok(engine)
    }
}
