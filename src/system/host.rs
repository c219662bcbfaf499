//! Engines, books and networks on a machine with an operating system.

use std::path::Path;

use super::{map, open_tables, outputs::write_in_version, transposition_table};
use crate::{
    book::Book,
    engine::{Engine, Host, OptionError},
    eval::{Network, Parameters},
    format::FileError,
};

impl Engine {
    /// An engine with default options, which finds the user's tables by itself. It fails only if
    /// there is no memory for the default `Hash`.
    pub fn new() -> Result<Self, OptionError> {
        Self::cold().map(Self::warmed_up)
    }

    /// The same, for work that may never search: until a new game wipes it, its
    /// memory is taken only as it is used.
    pub(crate) fn cold() -> Result<Self, OptionError> {
        let built_in_book = || Some(Book::built_in());
        Self::on(Host { read: map, built_in_book, open_tables, transposition_table })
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

impl Parameters {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::decode(map(path)?)
    }

    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        write_in_version(path, Self::FORMAT, self.format(), |file| file.write_all(&self.body()))
    }
}
