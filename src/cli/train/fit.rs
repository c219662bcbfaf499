//! `bonduc train fit`

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Context;

use super::Common;
use crate::{
    cli::{
        interruption,
        progress::{Progress, note},
    },
    control::Control,
    training::{Dataset, Fit, Model, Schedule},
};

const SAVE_INTERVAL: Duration = Duration::from_secs(30);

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
    pub common: Common,
}

fn parse_rate(text: &str) -> anyhow::Result<f32> {
    let rate = text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.context("expected a number from 0 to 1")
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let &Arguments { ref data, ref out, samples, rate, ref common } = arguments;
    let (model, tables) = (Model::from_parameters(&common.parameters()?), common.tables()?);
    let data = open(data)?;
    note(format_args!("{} samples, tables to {} seeds", data.len(), tables.max_seeds()));
    let mut checkpoint = out.clone().into_os_string();
    checkpoint.push(".checkpoint");
    let checkpoint = PathBuf::from(checkpoint);
    let schedule = Schedule { samples, rate, seed: common.seed };
    let mut fit = Fit::new(model, &data, &tables, schedule, &checkpoint)?;

    let (progress, resumed_at) = (Progress::new("training"), fit.steps_done());
    let control = progress.follow(interruption::catch()?);
    // At once, so that a place that can't be written shows before the work is done.
    fit.save(&checkpoint)?;
    let mut last_save = Instant::now();
    while fit.steps_done() < fit.steps() {
        fit.step();
        control
            .report(f64::from(fit.steps_done() - resumed_at) / f64::from(fit.steps() - resumed_at));
        if control.is_stopped() || last_save.elapsed() >= SAVE_INTERVAL {
            fit.save(&checkpoint)?;
            control.check().context("the same command goes on from here")?;
            progress.suspend(|| note(fit.held_out_losses()));
            last_save = Instant::now();
        }
    }
    drop(progress);

    fit.model().quantised().write(out)?;
    fs::remove_file(&checkpoint).with_context(|| format!("removing {}", checkpoint.display()))?;
    let (floats, integers, moves) =
        (fit.held_out_losses(), fit.quantised_losses(), fit.move_losses());
    Ok(writeln!(
        io::stdout(),
        "in floats: {floats}\nin integers: {integers}\non the moves: {moves}"
    )?)
}

fn open(paths: &[PathBuf]) -> anyhow::Result<Dataset> {
    let progress = Progress::new("checking the data");
    Ok(Dataset::open(paths, &progress.follow(Control::new()))?)
}
