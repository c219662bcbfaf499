//! Engines, books and networks on a machine with an operating system.

use std::path::Path;

use super::{map, open_tables, transposition_table};
use crate::{
    book::Book,
    endgame::Tables,
    engine::{Engine, Host, OptionError, TablePath},
    eval::Network,
    format::{FileError, NamedBytes},
    game::Rules,
    search::{OutOfMemory, TranspositionTable},
};

struct Machine;

impl Host for Machine {
    fn read(&self, path: &Path) -> Result<NamedBytes, FileError> {
        map(path)
    }

    fn built_in_book(&self) -> Option<Book> {
        Some(Book::built_in())
    }

    fn open_tables(&self, path: &TablePath, rules: Rules) -> (Tables, Vec<FileError>) {
        open_tables(path, rules)
    }

    fn transposition_table(&self, megabytes: usize) -> Result<TranspositionTable, OutOfMemory> {
        transposition_table(megabytes)
    }
}

impl Engine {
    /// An engine with default options, which finds the user's tables by itself. It fails only if
    /// there is no memory for the default `Hash`.
    pub fn new() -> Result<Self, OptionError> {
        Self::on(&Machine)
    }
}

impl Book {
    /// Reads a book file and checks all of it.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::decode(map(path)?)
    }
}

impl Network {
    /// Reads a network file and checks all of it.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::decode(map(path)?)
    }
}
