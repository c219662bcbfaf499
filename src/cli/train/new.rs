//! `bonduc train new`

use std::path::PathBuf;

use anyhow::Context;

use crate::{
    eval::{BLOCK, Shape},
    training::write_untrained,
};

/// Write an untrained network, to train from nothing
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Units in the first layer, a multiple of 128
    #[arg(long, value_name = "N", default_value = "512", value_parser = parse_shape)]
    width: Shape,
    /// Fixes the random weights
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn parse_shape(width: &str) -> anyhow::Result<Shape> {
    let shape = width.parse().ok().and_then(Shape::new);
    shape.with_context(|| format!("expected a multiple of {BLOCK} up to {}", Shape::MAX_WIDTH))
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    Ok(write_untrained(&arguments.out, arguments.width, arguments.seed)?)
}
