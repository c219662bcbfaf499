//! An engine on a machine with a heap and no files, such as a browser.

use std::{io, path::Path};

use super::{Engine, Host, OptionError, TablePath};
use crate::{
    endgame::{TableError, Tables},
    format::{FileError, NamedBytes},
    game::Rules,
    search::{OutOfMemory, TranspositionTable},
};

struct Bare;

impl Host for Bare {
    fn read(&self, path: &Path) -> Result<NamedBytes, FileError> {
        Err(no_files(path))
    }

    fn open_tables(&self, path: &TablePath, rules: Rules) -> (Tables, Vec<TableError>) {
        let errors =
            if let TablePath::Folder(folder) = path { vec![no_files(folder)] } else { Vec::new() };
        (Tables::built_in(rules), errors)
    }

    fn transposition_table(&self, megabytes: usize) -> Result<TranspositionTable, OutOfMemory> {
        TranspositionTable::on_heap(megabytes)
    }
}

fn no_files(path: &Path) -> FileError {
    FileError::new(path, io::Error::new(io::ErrorKind::Unsupported, "this build can't open files"))
}

impl Engine {
    /// An engine with default options. It fails only if there is no memory for the default `Hash`.
    pub fn new() -> Result<Self, OptionError> {
        Self::on(&Bare)
    }
}
