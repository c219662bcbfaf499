//! `bonduc book`

mod grow;
mod merge;
mod openings;
mod show;

use std::path::PathBuf;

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
