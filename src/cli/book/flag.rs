//! The flag of the commands that read a book.

use std::path::PathBuf;

use crate::{book::Book, format::FileError};

#[derive(clap::Args)]
pub(super) struct BookFlag {
    /// The book to read [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookFlag {
    pub fn open(&self) -> Result<Book, FileError> {
        self.book.as_deref().map_or_else(|| Ok(Book::built_in()), Book::open)
    }
}
