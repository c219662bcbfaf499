//! `bonduc book merge`

use std::{
    cmp::Reverse,
    io::{self, Write},
    path::PathBuf,
};

use super::warn_of_shorter_searches;
use crate::{
    book::{Book, Graph},
    storage::Claim,
};

/// Join books that were grown apart
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Books for the same rules
    #[arg(value_name = "BOOK", required = true)]
    books: Vec<PathBuf>,
    /// The book to write; if it exists, it is joined too
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(super) fn run(Arguments { books, out }: &Arguments) -> anyhow::Result<()> {
    let _claim = Claim::new(out)?;
    let paths = books.iter().chain(out.exists().then_some(out));
    let mut books = paths.map(|path| Book::open(path)).collect::<Result<Vec<_>, _>>()?;
    let mut graph = Graph::new(books[0].rules());
    books.sort_by_key(|book| Reverse(book.leaf_nodes()));
    books.iter().try_for_each(|book| graph.absorb(book))?;
    warn_of_shorter_searches(books[books.len() - 1].leaf_nodes(), books[0].leaf_nodes());
    graph.write(out)?;
    Ok(writeln!(io::stdout(), "{} has {} positions", out.display(), graph.len())?)
}
