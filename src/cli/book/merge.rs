//! `bonduc book merge`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use crate::{book_builder::merge, cli::progress::note};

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
    let merged = merge(&books[0], &books[1..], out, *trim)?;
    warn_of_shorter_searches(merged.leaf_nodes[0], merged.leaf_nodes[1]);
    Ok(writeln!(io::stdout(), "{} has {} positions", out.display(), merged.positions)?)
}

/// A value from further down a line replaces those above it, however long they were searched.
pub(super) fn warn_of_shorter_searches(nodes: u64, other_nodes: u64) {
    if nodes < other_nodes {
        note(format_args!(
            "warning: values from {nodes} nodes a leaf may replace those from {other_nodes}"
        ));
    }
}
