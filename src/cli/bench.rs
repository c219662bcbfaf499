//! `bonduc bench`

use std::io::{self, Write};

use crate::{
    engine::{BENCH_DEPTH, Engine, Setting, TablePath, bench},
    notation::joined,
    search::Info,
};

/// Run fixed searches, and print their nodes and speed
///
/// On one thread the node count is the same on every machine, so it identifies a version of the
/// search.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Plies to search each position
    #[arg(long, value_name = "D", default_value_t = BENCH_DEPTH)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=200))]
    depth: u32,
    /// Search threads; with more than one, the node count varies
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut engine = Engine::new()?;
    engine.apply(Setting::Threads(arguments.threads.into()))?;
    engine.apply(Setting::TablePath(TablePath::Nowhere))?;
    let mut total = Info::default();
    for (position, best) in bench(&mut engine, arguments.depth) {
        writeln!(io::stderr(), "{position}  {:>9} nodes  {}", best.nodes, joined(&best.line))?;
        total.nodes += best.nodes;
        total.time += best.time;
    }
    Ok(writeln!(io::stdout(), "{} nodes {} nps", total.nodes, total.nodes_per_second())?)
}
