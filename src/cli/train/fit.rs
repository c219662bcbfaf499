//! `bonduc train fit`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;

use super::flags::{Common, Start};
use crate::{
    cli::{
        interruption,
        progress::{Progress, note},
    },
    control::Control,
    eval::Parameters,
    system::Kind,
    training::{Dataset, FitRun, Schedule},
};

/// Train a network on self-play data, and write it in integers
///
/// Until it ends it keeps FILE.checkpoint, from which the same command resumes.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Data files, or folders of them; all are pooled
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Samples to train on, drawn at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 44))]
    samples: u64,
    /// The learning rate at its peak
    #[arg(long, default_value_t = 0.003, value_parser = parse_rate)]
    rate: f32,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    pub common: Common,
}

fn parse_rate(text: &str) -> anyhow::Result<f32> {
    let rate = text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.context("expected a number from 0 to 1")
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let &Arguments { ref data, ref out, samples, rate, ref start, ref common } = arguments;
    start.outputs()?.claim(out, Kind::stored(Parameters::FORMAT))?;
    let (start, endgames) = (&start.parameters()?, &common.tables()?);
    let data = &Dataset::open(data, &Progress::new("checking the data").follow(Control::new()))?;
    note(format_args!("{} samples, tables to {} seeds", data.len(), endgames.max_seeds()));

    let (schedule, progress) =
        (Schedule { samples, rate, seed: common.seed }, Progress::new("training"));
    let control = progress.follow(interruption::catch_patiently()?);
    let fitted = FitRun { start, data, endgames, schedule, out }
        .run(&control, |losses| progress.suspend(|| note(losses)))?;
    drop(progress);
    Ok(writeln!(
        io::stdout(),
        "in floats: {}\nin integers: {}\non the moves: {}",
        fitted.in_floats,
        fitted.in_integers,
        fitted.on_moves
    )?)
}
