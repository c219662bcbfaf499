//! `bonduc train sizes`

use std::path::PathBuf;

use super::flags::{Common, Start};
use crate::{
    cli::{interruption, progress::Progress},
    eval::Network,
    proof::Sizes,
    system::{Kind, write_stored},
    training::train_sizes,
};

/// Train the prover's estimate of a proof's size, on one thread
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The file to write. The program is built with assets/proof-sizes.net
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Boards to learn from
    #[arg(long, value_name = "N", default_value_t = 2_000_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    samples: u64,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    common: Common,
}

pub(super) fn run(Arguments { out, samples, start, common }: &Arguments) -> anyhow::Result<()> {
    start.outputs()?.claim(out, Kind::stored(Sizes::FORMAT))?;
    let (network, tables) = (Network::new(&start.parameters()?), common.tables()?);
    let progress = Progress::new("training");
    let control = progress.follow(interruption::catch()?);
    let sizes = train_sizes(&tables, &network, *samples, common.seed, &control)?;
    tables.ensure_sound()?;
    Ok(write_stored(out, Sizes::FORMAT, |file| sizes.write_body(file))?)
}
