//! `bonduc book prove`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use crate::{
    book_builder::prove,
    cli::{interruption, progress::Progress, shared::ThreadsFlag, tb::TableFlags},
};

/// Prove the results that a book all but knows, and mark them
///
/// It saves after each number of seeds, and on Ctrl-C.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The book, which is rewritten
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// The most nodes for a move
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    nodes: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(Arguments { book, nodes, threads, tables }: &Arguments) -> anyhow::Result<()> {
    let (tables, control) = (tables.open().0, interruption::catch()?);
    tables.ensure_sound()?;
    let progress = Progress::new("proving the book");
    let [before, after] =
        threads.pool()?.install(|| prove(book, &tables, *nodes, &progress.follow(control)))?;
    drop(progress);
    Ok(writeln!(
        io::stdout(),
        "{} has {after} proven moves, {} of them new",
        book.display(),
        after - before
    )?)
}
