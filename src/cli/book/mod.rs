//! `bonduc book`

mod grow;
mod merge;
mod openings;
mod show;

use std::path::PathBuf;

use super::progress::note;
use crate::book::{Book, BookError};

/// Grow, join and browse opening books
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Grow(grow::Arguments),
    Merge(merge::Arguments),
    Show(show::Arguments),
    Openings(openings::Arguments),
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Command::Grow(arguments) => grow::run(arguments),
        Command::Merge(arguments) => merge::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Openings(arguments) => openings::run(arguments),
    }
}

/// A value from further down a line replaces those above it, however long they were searched.
fn warn_of_shorter_searches(nodes: u64, other_nodes: u64) {
    if nodes < other_nodes {
        note(format_args!(
            "warning: values from {nodes} nodes a leaf may replace those from {other_nodes}"
        ));
    }
}

#[derive(clap::Args)]
struct BookFlag {
    /// The book to read [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookFlag {
    fn open(&self) -> Result<Book, BookError> {
        self.book.as_deref().map_or_else(|| Ok(Book::built_in()), Book::open)
    }
}
