//! All that an engine asks of the machine that it runs on, and the answers where there are no files.

use std::{io, path::Path};

use super::TablePath;
use crate::{
    book::Book,
    endgame::Tables,
    format::{FileError, NamedBytes},
    game::Rules,
    search::{OutOfMemory, TranspositionTable},
};

pub(crate) trait Host: Sync {
    fn read(&self, path: &Path) -> Result<NamedBytes, FileError>;

    fn built_in_book(&self) -> Option<Book>;

    /// At least the built-in tables, with an error for each bad file.
    fn open_tables(&self, path: &TablePath, rules: Rules) -> (Tables, Vec<FileError>);

    fn transposition_table(&self, megabytes: usize) -> Result<TranspositionTable, OutOfMemory>;
}

/// A machine with a heap and no files, such as a browser. It names the built-in data that it has, so
/// that the linker can leave out the rest.
pub(super) struct WithoutFiles {
    pub book: fn() -> Option<Book>,
    pub tables: fn(Rules) -> Tables,
}

impl Host for WithoutFiles {
    fn read(&self, path: &Path) -> Result<NamedBytes, FileError> {
        Err(no_files(path))
    }

    fn built_in_book(&self) -> Option<Book> {
        (self.book)()
    }

    fn open_tables(&self, path: &TablePath, rules: Rules) -> (Tables, Vec<FileError>) {
        let errors =
            if let TablePath::Folders(folder) = path { vec![no_files(folder)] } else { Vec::new() };
        ((self.tables)(rules), errors)
    }

    fn transposition_table(&self, megabytes: usize) -> Result<TranspositionTable, OutOfMemory> {
        TranspositionTable::on_heap(megabytes)
    }
}

fn no_files(path: &Path) -> FileError {
    FileError::new(path, io::Error::new(io::ErrorKind::Unsupported, "this build can't open files"))
}
