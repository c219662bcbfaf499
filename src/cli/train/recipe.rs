//! `bonduc train recipe`

use std::{
    cell::RefCell,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;

use super::flags::{Common, Width};
use crate::{
    cli::{
        interruption,
        progress::{Progress, note},
    },
    training::{Recipe, Step},
};

/// Train a network from nothing, in rounds of play and fit
///
/// The folder keeps each round's games and network, so the same command resumes. Build tables
/// first: the larger they are, the better the network.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to work in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A factor on each round's games and samples; 1 takes some two hours of one core, and 5 to 9 GB
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_scale)]
    scale: f64,
    #[command(flatten)]
    width: Width,
    #[command(flatten)]
    pub common: Common,
}

fn parse_scale(text: &str) -> anyhow::Result<f64> {
    let scale = text.parse().ok().filter(|&scale| scale > 0.0 && scale <= 1000.0);
    scale.context("expected a number above 0, up to 1000")
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let &Arguments { ref out, scale, ref width, ref common } = arguments;
    let endgames = &common.tables()?;
    note(format_args!(
        "tables to {} seeds; the built-in network was trained with 32 (bonduc tb build)",
        endgames.max_seeds()
    ));
    let recipe = Recipe { folder: out, shape: width.width, scale, endgames, seed: common.seed };
    let control = interruption::catch_patiently()?;
    let shown = RefCell::new(None);
    let begin = |round: usize, step: Step| {
        let work = match step {
            Step::Play => "self-play",
            Step::Fit => "training",
        };
        let progress = Progress::new(format_args!("round {round} of {}, {work}", Recipe::rounds()));
        shown.borrow_mut().insert(progress).follow(control.clone())
    };
    let last = recipe.run(begin, |round, losses| {
        drop(shown.take());
        note(format_args!("round {round}: {losses}"));
    })?;
    Ok(writeln!(io::stdout(), "{}", last.display())?)
}
