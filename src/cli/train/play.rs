//! `bonduc train play`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::flags::{Common, Start};
use crate::{
    cli::{
        interruption,
        progress::{Progress, note},
    },
    training::{Generation, SelfPlay},
};

/// Play games against itself, and save their boards with labels
///
/// Games that are already there are kept, so the same command resumes, also with more games. Runs
/// with different seeds can share a folder.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games to play; each takes 2 to 6 kB, less with larger tables
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    games: u64,
    /// Nodes to search for each move
    #[arg(long, value_name = "N", default_value_t = 500)]
    nodes: u64,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    pub common: Common,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let &Arguments { ref out, games, nodes, ref start, ref common } = arguments;
    let (parameters, tables) = (start.parameters()?, common.tables()?);
    let (self_play, control) =
        (SelfPlay::new(&parameters, &tables, nodes, common.seed), interruption::catch_patiently()?);
    let generation = Generation::open(&self_play, out)?;
    if generation.unlabelled_games > 0 {
        note(format_args!(
            "note: keeping {} games of format 1, which don't say with what nodes, network or tables \
             they were played",
            generation.unlabelled_games
        ));
    }
    let played = generation.fill(games, &Progress::new("self-play").follow(control))?;
    let (new, samples, kept) = (played.games, played.samples, games - played.games);
    Ok(writeln!(io::stdout(), "{new} games played, {samples} samples; {kept} games were there")?)
}
