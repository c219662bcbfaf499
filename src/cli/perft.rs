//! `bonduc perft`

use std::{
    io::{self, Write},
    time::Instant,
};

use super::{
    flags::{NumberingFlag, RulesFlag, ThreadsFlag},
    games,
};
use crate::game::{divide, perft};

/// Count the ways to play DEPTH plies, ignoring repetition
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Plies to play; each one more takes about five times as long
    #[arg(value_parser = clap::value_parser!(u8).range(..=64))]
    depth: u8,
    /// Where to start: pits A to f, South's store, North's store, and S or N
    #[arg(long, value_name = "P", default_value = "startpos")]
    position: String,
    /// Give the count after each first move, before the total
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    rules: RulesFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let options = arguments.numbering.options(arguments.rules.rules);
    let problem = games::problem(&arguments.position, "", options)?;
    let (position, depth) = (problem.game().position(), arguments.depth);
    let pool = arguments.threads.pool()?;
    let mut out = io::stdout().lock();
    let started = Instant::now();
    let total = if arguments.divide && depth > 0 {
        let counts = pool.install(|| divide(position, depth));
        for (first, leaves) in &counts {
            writeln!(out, "{first}: {leaves}")?;
        }
        counts.iter().map(|(_, leaves)| leaves).sum()
    } else {
        pool.install(|| perft(position, depth))
    };
    let seconds = started.elapsed().as_secs_f64();
    writeln!(out, "{total}")?;
    writeln!(io::stderr(), "{seconds:.3} s, {:.0} million a second", total as f64 / seconds / 1e6)?;
    Ok(())
}
