//! Fits a network to samples, a batch at a time.

use std::path::Path;

use rayon::prelude::*;

use super::{
    backprop::add_gradient,
    batch::{BATCH, Batches},
    checkpoint::{self, Fingerprint},
    dataset::Dataset,
    error::TrainError,
    losses::HeldOut,
    model::Model,
    optimiser::Optimiser,
    pass::passes,
};
use crate::{endgame::Tables, format::FileError};

const WARM_UP_STEPS: u32 = 100;
/// Each thread costs a gradient, and a batch has too few passes for more.
const MAX_THREADS: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// Samples to train on in all, drawn with replacement.
    pub samples: u64,
    /// The learning rate at its peak, from which it falls evenly to nothing.
    pub rate: f32,
    pub seed: u64,
}

pub(super) struct Fit<'a> {
    data: &'a Dataset,
    endgames: &'a Tables,
    schedule: Schedule,
    batches: Batches<'a>,
    optimiser: Optimiser,
    /// One for each thread.
    gradients: Vec<Model>,
    steps_done: u32,
    fingerprint: Fingerprint,
}

impl<'a> Fit<'a> {
    /// Starts from `model`, or goes on from `checkpoint` if that exists. It runs on rayon's current
    /// pool, and gives the same network each time on the same number of threads.
    pub fn new(
        model: Model,
        data: &'a Dataset,
        endgames: &'a Tables,
        schedule: Schedule,
        checkpoint: &Path,
    ) -> Result<Self, TrainError> {
        if data.len() == 0 {
            return Err(TrainError::NoSamples);
        }
        let Schedule { samples, rate, seed } = schedule;
        let settings = [samples, rate.to_bits().into(), seed, data.len() as u64];
        let fingerprint = Fingerprint::new(settings, &model, data, endgames.max_seeds());
        let mut optimiser = Optimiser::new(model);
        let steps_done = if checkpoint.exists() {
            checkpoint::load(checkpoint, fingerprint, &mut optimiser)?
        } else {
            0
        };
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        let gradients = vec![Model::zeros(optimiser.model.shape); threads];
        let batches = Batches::new(data, endgames, seed);
        Ok(Self {
            data,
            endgames,
            schedule,
            batches,
            optimiser,
            gradients,
            steps_done,
            fingerprint,
        })
    }

    pub fn steps(&self) -> u32 {
        self.schedule.samples.div_ceil(BATCH as u64).try_into().unwrap_or(u32::MAX)
    }

    pub fn steps_done(&self) -> u32 {
        self.steps_done
    }

    pub fn model(&self) -> &Model {
        &self.optimiser.model
    }

    /// Fails if a table has turned out bad, since some labels may then have come from elsewhere.
    pub fn save(&self, checkpoint: &Path) -> Result<(), FileError> {
        self.endgames.ensure_sound()?;
        checkpoint::save(checkpoint, self.fingerprint, self.steps_done, &self.optimiser)
    }

    pub fn step(&mut self) {
        let (rate, model) = (self.rate(), &self.optimiser.model);
        let examples = self.batches.draw(self.steps_done);
        let (passes, threads) =
            (passes(model.shape, examples.iter().flatten()), self.gradients.len());
        self.gradients.par_iter_mut().enumerate().for_each(|(thread, gradient)| {
            for pass in passes.iter().skip(thread).step_by(threads) {
                add_gradient(model, pass, gradient);
            }
        });
        if let [total, others @ ..] = &mut self.gradients[..] {
            others.iter_mut().for_each(|other| total.absorb(other));
            self.optimiser.step(total, rate);
        }
        self.steps_done += 1;
    }

    fn rate(&self) -> f32 {
        let warmth = (self.steps_done + 1).min(WARM_UP_STEPS) as f32 / WARM_UP_STEPS as f32;
        self.schedule.rate * warmth * (1.0 - self.steps_done as f32 / self.steps() as f32)
    }

    pub fn held_out(&self) -> HeldOut {
        HeldOut::new(self.data, self.endgames.max_seeds())
    }
}
