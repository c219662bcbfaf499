//! `bonduc train new`

use std::path::PathBuf;

use super::flags::Width;
use crate::training::write_untrained;

/// Write an untrained network, to train from nothing
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    width: Width,
    /// Fixes the random weights
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    Ok(write_untrained(&arguments.out, arguments.width.width, arguments.seed)?)
}
