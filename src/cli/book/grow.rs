//! `bonduc book grow`

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};

use super::warn_of_shorter_searches;
use crate::{
    book::{Book, Graph, Grower},
    cli::{
        interruption::Interruption,
        progress::{Progress, note},
        shared::ThreadsFlag,
        tb::TableFlags,
    },
    eval::Network,
    game::Position,
    notation::read_moves,
    storage::Claim,
};

const SAVE_INTERVAL: Duration = Duration::from_secs(30);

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
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (path, wanted) = (&arguments.book, arguments.positions as usize);
    let rules = arguments.tables.rules.rules;
    let line = read_moves(Position::start(rules), &arguments.from).context("--from")?;
    ensure!(line.first_end().is_none(), "--from: the game is over");
    let ((tables, bad_files), network) = (arguments.tables.open(), Network::built_in());
    ensure!(bad_files == 0, "mend the tables or name other ones: no leaf is searched twice");

    let _claim = Claim::new(path)?;
    let mut graph = Graph::new(rules);
    if path.exists() {
        let book = Book::open(path)?;
        graph.absorb(&book)?;
        warn_of_shorter_searches(arguments.nodes, book.leaf_nodes());
    }
    let had = graph.len();
    let grower = Grower::new(graph, &network, &tables, arguments.nodes);
    let (graph, pool, interruption) =
        (&grower.graph, arguments.threads.pool()?, Interruption::catch()?);

    note(format_args!("{had} positions so far, tables to {} seeds", tables.max_seeds()));
    let progress = Progress::new(wanted.saturating_sub(had) as u64);
    progress.set_label("growing the book");
    let last_save = Mutex::new(Instant::now());
    let after_leaf = || {
        progress.set_done((graph.len() - had) as u64);
        if let Ok(mut last_save) = last_save.try_lock()
            && last_save.elapsed() >= SAVE_INTERVAL
        {
            graph.write(path)?;
            *last_save = Instant::now();
        }
        anyhow::Ok(())
    };
    let mut has_leaves = true;
    interruption.stopping(&grower.control, || {
        while has_leaves && graph.len() < wanted && !interruption.has_come() {
            has_leaves = pool.install(|| grower.round(&line, wanted - graph.len(), after_leaf))?;
        }
        anyhow::Ok(())
    })?;
    if graph.len() > had {
        graph.write(path)?;
    }
    drop(progress);
    interruption.check()?;
    let remark = if has_leaves { "" } else { "; the lines that it was to grow are proven" };
    Ok(writeln!(io::stdout(), "{} has {} positions{remark}", path.display(), graph.len())?)
}
