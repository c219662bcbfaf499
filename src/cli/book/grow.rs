//! `bonduc book grow`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};

use crate::{
    book_builder::Grower,
    cli::{
        games, interruption,
        progress::{Progress, note},
        shared::{NumberingFlag, ThreadsFlag},
        tb::TableFlags,
    },
    game::Position,
};

/// Start a book, or go on with one, by drop-out expansion
///
/// It saves twice a minute and on Ctrl-C.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The book to write, which is continued if it exists
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Stop when the book has so many positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// Nodes to search at each leaf
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Grow only what follows these moves, so that machines can share the work
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    from: String,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (path, wanted) = (&arguments.book, arguments.positions as usize);
    let rules = arguments.tables.rules.rules;
    let line =
        games::line(&arguments.from, arguments.numbering.options(rules)).context("--from")?;
    ensure!(
        line.start() == Position::start(rules),
        "--from: give moves from the start, not a position"
    );
    ensure!(line.first_end().is_none(), "--from: the game is over");
    let (tables, bad_files) = arguments.tables.open();
    ensure!(bad_files == 0, "mend the tables or name other ones: a leaf's value is kept for good");

    let grower = Grower::open(path, &tables, arguments.nodes)?;
    let (pool, control) = (arguments.threads.pool()?, interruption::catch_patiently()?);
    note(format_args!(
        "{} positions so far, tables to {} seeds",
        grower.positions(),
        tables.max_seeds()
    ));
    let progress = Progress::new("growing the book");
    pool.install(|| grower.grow(&line, wanted, &progress.follow(control)))?;
    drop(progress);
    let positions = grower.positions();
    let remark = if positions < wanted { "; the lines that it was to grow are proven" } else { "" };
    Ok(writeln!(io::stdout(), "{} has {positions} positions{remark}", path.display())?)
}
