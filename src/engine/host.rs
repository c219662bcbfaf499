//! All that an engine asks of the machine that it runs on.

use std::path::Path;

use super::TablePath;
use crate::{
    book::Book,
    endgame::{TableError, Tables},
    format::{FileError, NamedBytes},
    game::Rules,
    search::{OutOfMemory, TranspositionTable},
};

pub(crate) trait Host: Sync {
    fn read(&self, path: &Path) -> Result<NamedBytes, FileError>;

    fn built_in_book(&self) -> Option<Book>;

    /// At least the built-in tables, with an error for each bad file.
    fn open_tables(&self, path: &TablePath, rules: Rules) -> (Tables, Vec<TableError>);

    fn transposition_table(&self, megabytes: usize) -> Result<TranspositionTable, OutOfMemory>;
}
