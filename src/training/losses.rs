//! How well a model does on the samples that it was not trained on.

use std::fmt;

use super::{
    backprop::predict,
    dataset::Dataset,
    example::Example,
    model::Model,
    outputs::{Outputs, cross_entropy},
    pass::passes,
    sample::Sample,
};
use crate::eval::{Forecast, InverseTemperature, Network};

const MAX_HELD_OUT: usize = 100_000;

/// Mean losses, less those that the labels themselves would have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Losses {
    inside_tables: Option<f64>,
    beyond_tables: Option<f64>,
}

pub(super) struct HeldOut {
    examples: Vec<Example>,
    table_seeds: u8,
}

impl HeldOut {
    pub fn new(data: &Dataset, table_seeds: u8) -> Self {
        let stride = data.held_out().count().div_ceil(MAX_HELD_OUT).max(1);
        Self {
            examples: data.held_out().step_by(stride).map(Sample::example).collect(),
            table_seeds,
        }
    }

    pub fn on_shares(&self, model: &Model) -> Losses {
        self.losses(model, |example, outputs| {
            share_loss(example, &outputs.share(example.board.seeds()))
        })
    }

    /// The same after rounding to integers, as the engine will play.
    pub fn in_integers(&self, model: &Model) -> Losses {
        let network = Network::new(&model.quantised());
        self.losses(model, |example, _| {
            share_loss(example, &network.forecast(example.board, InverseTemperature::ONE))
        })
    }

    pub fn on_moves(&self, model: &Model) -> Losses {
        self.losses(model, |example, outputs| {
            outputs.moves_entropy(example) - (example.best.len().max(1) as f64).ln()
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

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [inside, beyond] = [self.inside_tables, self.beyond_tables]
            .map(|loss| loss.map_or("none".into(), |loss| format!("{loss:.4}")));
        write!(f, "held-out loss {inside} inside the tables, {beyond} beyond them")
    }
}
