//! The flags that set up an engine for analysis, and say how long it thinks.

use std::{path::PathBuf, time::Duration};

use super::{progress::note, tb::TableFlags};
use crate::{
    book::Book,
    endgame::Tables,
    engine::{Engine, Setting},
    search::Limits,
};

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
