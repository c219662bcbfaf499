//! An engine on a machine with a heap and no files, such as a browser.

use std::{io, path::Path};

use super::{Engine, Host, OptionError, TablePath};
use crate::{
    book::Book,
    endgame::{TableError, Tables},
    format::{FileError, NamedBytes},
    game::Rules,
    search::{OutOfMemory, TranspositionTable},
};

/// The linker leaves out the built-in data that no host in use names.
struct Bare {
    book: fn() -> Option<Book>,
    tables: fn(Rules) -> Tables,
}

impl Host for Bare {
    fn read(&self, path: &Path) -> Result<NamedBytes, FileError> {
        Err(no_files(path))
    }

    fn built_in_book(&self) -> Option<Book> {
        (self.book)()
    }

    fn open_tables(&self, path: &TablePath, rules: Rules) -> (Tables, Vec<TableError>) {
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

#[cfg(not(feature = "system"))]
impl Engine {
    /// An engine with default options. It fails only if there is no memory for the default `Hash`.
    pub fn new() -> Result<Self, OptionError> {
        Self::on(&Bare { book: || Some(Book::built_in()), tables: Tables::built_in })
    }
}

/// An engine with no book and only the smallest tables, for a program that has to be downloaded.
pub fn light_engine() -> Result<Engine, OptionError> {
    Engine::on(&Bare { book: || None, tables: Tables::smallest })
}

/// Gives an engine Abapa's next table, from the bytes of its file.
pub fn add_table(engine: &mut Engine, bytes: Vec<u8>) -> Result<(), TableError> {
    let mut tables = engine.tables(Rules::Abapa);
    tables.add_layer(bytes)?;
    engine.set_tables(tables);
    Ok(())
}
