//! Fits a network to samples, a batch at a time, and measures its loss on those that are held out.

use std::{
    fmt, fs,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{
    backprop::{add_gradient, passes, predict},
    batch::{BATCH, Batches},
    checkpoint::Checkpoint,
    data::Dataset,
    example::{Example, Sample},
    loss::{Outputs, cross_entropy},
    model::Model,
};
use crate::{
    control::{Control, INTERRUPTED},
    endgame::Tables,
    eval::{Forecast, InverseTemperature, Network, Parameters, Shape},
    system::Lock,
};

const SAVE_INTERVAL: Duration = Duration::from_secs(30);
const MAX_HELD_OUT: usize = 100_000;
const WARM_UP_STEPS: u32 = 100;
/// Each thread costs a gradient, and a batch has too few passes for more.
const MAX_THREADS: usize = 128;

/// A fit, and where its network goes.
pub(crate) struct Fit<'a> {
    pub start: &'a Parameters,
    pub data: &'a Dataset,
    pub tables: &'a Tables,
    /// Samples to train on in all, drawn with replacement.
    pub samples: u64,
    /// The learning rate at its peak, from which it falls evenly to nothing.
    pub rate: f32,
    pub seed: u64,
    pub out: &'a Path,
}

/// The held-out losses of a finished fit.
pub(crate) struct Fitted {
    pub in_floats: Losses,
    pub in_integers: Losses,
    pub on_moves: Losses,
}

impl Fit<'_> {
    /// Runs on rayon's current pool, and gives the same network each time on the same number of
    /// threads. Until the end it keeps a checkpoint beside the output, from which the same fit goes on.
    /// `on_save` hears the held-out losses now and then.
    pub fn run(&self, control: &Control, on_save: impl Fn(Losses)) -> Result<Fitted> {
        let &Self { start, data, tables, samples, rate, seed, out } = self;
        ensure!(data.len() > 0, "the data holds no samples to train on");
        let (_lock, start) = (Lock::beside(out)?, Model::from_parameters(start));
        let settings = [samples, rate.to_bits().into(), seed, data.len() as u64];
        let checkpoint = Checkpoint::new(out, settings, &start, data, tables.max_seeds());
        let (mut optimiser, steps_done) = checkpoint.resume(start)?;
        // At once, so that a place that can't be written shows before the work is done.
        checkpoint.save(&optimiser, steps_done)?;

        let batches = Batches::new(data, tables, seed);
        let held_out = HeldOut::new(data, tables.max_seeds());
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        let mut gradients =
            Vec::from_iter((0..threads).map(|_| Model::zeros(optimiser.model.shape)));
        let steps = u32::try_from(samples.div_ceil(BATCH as u64)).unwrap_or(u32::MAX);
        let mut last_save = Instant::now();
        for step in steps_done..steps {
            let gradient = sum_gradient(&optimiser.model, &batches.draw(step), &mut gradients);
            let warm_up = (step + 1).min(WARM_UP_STEPS) as f32 / WARM_UP_STEPS as f32;
            optimiser.step(gradient, rate * warm_up * (1.0 - step as f32 / steps as f32));
            control.report(f64::from(step + 1 - steps_done) / f64::from(steps - steps_done));
            if control.is_stopped() || last_save.elapsed() >= SAVE_INTERVAL {
                // Nothing is saved that a damaged table has labelled.
                tables.ensure_sound()?;
                checkpoint.save(&optimiser, step + 1)?;
                ensure!(!control.is_stopped(), INTERRUPTED);
                on_save(held_out.on_shares(&optimiser.model));
                last_save = Instant::now();
            }
        }

        let model = &optimiser.model;
        tables.ensure_sound()?;
        model.quantised().write(out)?;
        fs::remove_file(&checkpoint.path).with_context(|| checkpoint.path.display().to_string())?;
        Ok(Fitted {
            in_floats: held_out.on_shares(model),
            in_integers: held_out.in_integers(model),
            on_moves: held_out.on_moves(model),
        })
    }
}

/// The gradient of a batch. Each thread adds to one of `gradients`, and the first gets the sum.
fn sum_gradient<'a>(
    model: &Model,
    batch: &[Vec<Example>],
    gradients: &'a mut [Model],
) -> &'a mut Model {
    let (passes, threads) = (passes(model.shape, batch.iter().flatten()), gradients.len());
    gradients.par_iter_mut().enumerate().for_each(|(thread, gradient)| {
        for pass in passes.iter().skip(thread).step_by(threads) {
            add_gradient(model, pass, gradient);
        }
    });
    let (total, others) = gradients.split_first_mut().expect("there is a thread");
    others.iter_mut().for_each(|other| total.take_from(other));
    total
}

/// Writes a network for a first fit to start from. It never writes over a file.
pub(crate) fn write_untrained(out: &Path, shape: Shape, seed: u64) -> Result<()> {
    let _lock = Lock::beside(out)?;
    ensure!(!out.exists(), "{}: it exists: name a new file with --out", out.display());
    Ok(Model::untrained(shape, seed).quantised().write(out)?)
}

/// Mean losses, less those that the labels themselves would have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Losses {
    inside_tables: Option<f64>,
    beyond_tables: Option<f64>,
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [inside, beyond] = [self.inside_tables, self.beyond_tables]
            .map(|loss| loss.map_or("none".into(), |loss| format!("{loss:.4}")));
        write!(f, "held-out loss {inside} inside the tables, {beyond} beyond them")
    }
}

/// The samples that a fit is not trained on.
struct HeldOut {
    examples: Vec<Example>,
    table_seeds: u8,
}

impl HeldOut {
    fn new(data: &Dataset, table_seeds: u8) -> Self {
        let stride = data.held_out().count().div_ceil(MAX_HELD_OUT).max(1);
        Self {
            examples: data.held_out().step_by(stride).map(Sample::example).collect(),
            table_seeds,
        }
    }

    fn on_shares(&self, model: &Model) -> Losses {
        self.losses(model, |example, outputs| {
            share_loss(example, &outputs.share(example.board.seeds()))
        })
    }

    /// The same after rounding to integers, as the engine will play.
    fn in_integers(&self, model: &Model) -> Losses {
        let network = Network::new(&model.quantised());
        self.losses(model, |example, _| {
            share_loss(example, &network.forecast(example.board, InverseTemperature::ONE))
        })
    }

    fn on_moves(&self, model: &Model) -> Losses {
        self.losses(model, |example, outputs| {
            outputs.moves_loss(example) - (example.best.len().max(1) as f64).ln()
        })
    }

    fn losses(&self, model: &Model, loss: impl Fn(&Example, &Outputs) -> f64) -> Losses {
        let mut totals = [(0.0, 0); 2];
        for pass in passes(model.shape, self.examples.iter()) {
            for (example, outputs) in pass.iter().zip(predict(model, &pass)) {
                let (sum, count) =
                    &mut totals[usize::from(example.board.seeds() > self.table_seeds)];
                *sum += loss(example, &outputs);
                *count += 1;
            }
        }
        let [inside_tables, beyond_tables] =
            totals.map(|(sum, count)| (count > 0).then(|| sum / f64::from(count)));
        Losses { inside_tables, beyond_tables }
    }
}

fn share_loss(Example { share, .. }: &Example, forecast: &Forecast) -> f64 {
    cross_entropy(forecast, share) - cross_entropy(share, share)
}
