//! `bonduc book merge`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use crate::book_builder::merge;

/// Join books that were grown apart
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Books for the same rules
    #[arg(value_name = "BOOK", required = true)]
    books: Vec<PathBuf>,
    /// The book to write; if it exists, it is joined too
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Leave out the positions past the sixth ply where the game is all but decided
    #[arg(long)]
    trim: bool,
}

pub(super) fn run(Arguments { books, out, trim }: &Arguments) -> anyhow::Result<()> {
    let positions = merge(books, out, *trim)?;
    Ok(writeln!(io::stdout(), "{} has {positions} positions", out.display())?)
}
