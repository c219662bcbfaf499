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

/// Each host names the built-in data that it has, so that the linker can leave out the rest.
#[derive(Clone, Copy)]
pub(crate) struct Host {
    pub read: fn(&Path) -> Result<NamedBytes, FileError>,
    pub built_in_book: fn() -> Option<Book>,
    /// At least the built-in tables, with an error for each bad file.
    pub open_tables: fn(&TablePath, Rules) -> (Tables, Vec<FileError>),
    /// It takes the size in megabytes.
    pub transposition_table: fn(usize) -> Result<TranspositionTable, OutOfMemory>,
}

impl Host {
    /// A machine with a heap and no files, such as a browser, and the least built-in data.
    pub(super) const LIGHT: Self = Self {
        read: |path| Err(no_files(path)),
        built_in_book: || None,
        open_tables: |path, rules| (Tables::smallest(rules), no_folders(path)),
        transposition_table: TranspositionTable::on_heap,
    };

    /// The same, with all the built-in data.
    #[cfg(not(feature = "system"))]
    pub(super) const WITHOUT_FILES: Self = Self {
        built_in_book: || Some(Book::built_in()),
        open_tables: |path, rules| (Tables::built_in(rules), no_folders(path)),
        ..Self::LIGHT
    };
}

fn no_folders(path: &TablePath) -> Vec<FileError> {
    if let TablePath::Folders(folder) = path { vec![no_files(folder)] } else { Vec::new() }
}

fn no_files(path: &Path) -> FileError {
    FileError::new(path, io::Error::new(io::ErrorKind::Unsupported, "this build can't open files"))
}
