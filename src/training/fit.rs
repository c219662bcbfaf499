//! Fits a network to samples, a batch at a time.

use std::path::Path;

use rand::Rng;
use rayon::prelude::*;

use super::{
    adam::Adam,
    backprop::{Prediction, add_gradients, cross_entropy},
    checkpoint::{self, Fingerprint},
    dataset::Dataset,
    error::TrainError,
    example::Example,
    model::Model,
    random::random_for,
    sample::Sample,
};
use crate::{
    endgame::Tables,
    eval::{Forecast, InverseTemperature, Network},
    format::FileError,
    game::Board,
};

/// A batch is made of pieces, which are shared out among the threads.
const PIECE: usize = 128;
const PIECES: usize = 128;
const WARM_UP_STEPS: u32 = 200;
/// A sample inside the tables is moved on by up to so many random plies and labelled again. That
/// gives more boards than could be stored, and the odd ones that a search meets.
const MAX_DRIFT: usize = 3;
const MAX_HELD_OUT: usize = 50_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// Samples to train on in all, drawn with replacement.
    pub samples: u64,
    /// The learning rate at its peak, from which it falls evenly to nothing.
    pub rate: f32,
    pub seed: u64,
}

/// Mean losses on the held-out samples, less those that the labels themselves would have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Losses {
    pub inside_tables: Option<f64>,
    pub beyond_tables: Option<f64>,
}

pub(super) struct Fit<'a> {
    data: &'a Dataset,
    endgames: &'a Tables,
    schedule: Schedule,
    adam: Adam,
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
        let mut hasher = crc32fast::Hasher::new();
        settings.iter().for_each(|setting| hasher.update(&setting.to_le_bytes()));
        model.values.iter().for_each(|value| hasher.update(&value.to_le_bytes()));
        let format_1 = hasher.clone().finalize();
        data.checksums().for_each(|checksum| hasher.update(&checksum.to_le_bytes()));
        hasher.update(&[endgames.max_seeds()]);
        let fingerprint = Fingerprint { format_1, format_2: hasher.finalize() };

        let gradients = vec![Model::zeros(model.shape); rayon::current_num_threads().min(PIECES)];
        let mut adam = Adam::new(model);
        let steps_done = if checkpoint.exists() {
            checkpoint::load(checkpoint, fingerprint, &mut adam)?
        } else {
            0
        };
        Ok(Self { data, endgames, schedule, adam, gradients, steps_done, fingerprint })
    }

    pub fn steps(&self) -> u32 {
        self.schedule.samples.div_ceil((PIECE * PIECES) as u64).try_into().unwrap_or(u32::MAX)
    }

    pub fn steps_done(&self) -> u32 {
        self.steps_done
    }

    pub fn model(&self) -> &Model {
        &self.adam.model
    }

    /// Fails if a table has turned out bad, since some labels may then have come from elsewhere.
    pub fn save(&self, checkpoint: &Path) -> Result<(), FileError> {
        self.endgames.ensure_sound()?;
        checkpoint::save(checkpoint, self.fingerprint, self.steps_done, &self.adam)
    }

    pub fn step(&mut self) {
        let mut gradients = std::mem::take(&mut self.gradients);
        let threads = gradients.len();
        gradients.par_iter_mut().enumerate().for_each(|(thread, gradient)| {
            let mut examples = Vec::with_capacity(PIECE * PIECES.div_ceil(threads));
            examples.extend((thread..PIECES).step_by(threads).flat_map(|p| self.examples(p)));
            add_gradients(&self.adam.model, &examples, gradient);
        });
        if let [total, others @ ..] = &mut gradients[..] {
            others.iter_mut().for_each(|other| total.absorb(other));
            self.adam.step(total, self.rate());
        }
        self.gradients = gradients;
        self.steps_done += 1;
    }

    fn rate(&self) -> f32 {
        let warmth = (self.steps_done + 1).min(WARM_UP_STEPS) as f32 / WARM_UP_STEPS as f32;
        self.schedule.rate * warmth * (1.0 - self.steps_done as f32 / self.steps() as f32)
    }

    /// Each stage is done for all the samples at once, so that their cache misses overlap.
    fn examples(&self, piece: usize) -> Vec<Example> {
        let number = u64::from(self.steps_done) * PIECES as u64 + piece as u64;
        let mut random = random_for(self.schedule.seed, number);
        let picked: Vec<&Sample> = (0..PIECE).map(|_| self.data.pick(&mut random)).collect();
        let samples: Vec<Sample> = picked.into_iter().copied().collect();
        let boards: Vec<Board> =
            samples.iter().map(|s| self.drift(s.board(), &mut random)).collect();
        for board in &boards {
            board.moves().for_each(|pit| self.endgames.prefetch(board.play(pit)));
        }
        let label = |(board, sample): (Board, Sample)| {
            Example::known(board, self.endgames).unwrap_or_else(|| sample.example())
        };
        boards.into_iter().zip(samples).map(label).collect()
    }

    fn drift(&self, board: Board, random: &mut impl Rng) -> Board {
        if board.seeds() > self.endgames.max_seeds() {
            return board;
        }
        (0..random.random_range(0..=MAX_DRIFT)).fold(board, |board, _| {
            let chosen = random.random_range(0..board.moves().len().max(1));
            board.moves().nth(chosen).map_or(board, |pit| board.play(pit))
        })
    }

    pub fn held_out_losses(&self) -> Losses {
        self.share_losses(|board| Prediction::of(self.model(), board).share)
    }

    /// The same after rounding to integers, as the engine will play.
    pub fn quantised_losses(&self) -> Losses {
        let network = Network::new(&self.model().quantised());
        self.share_losses(|board| network.forecast(board, InverseTemperature::ONE))
    }

    pub fn move_losses(&self) -> Losses {
        self.losses(|example| {
            let unavoidable = (example.best.len().max(1) as f64).ln();
            Prediction::of(self.model(), example.board).moves_entropy(example) - unavoidable
        })
    }

    fn share_losses(&self, forecast: impl Fn(Board) -> Forecast) -> Losses {
        self.losses(|&Example { board, share, .. }| {
            let loss = |forecast| cross_entropy(&forecast, &share, board.seeds());
            loss(forecast(board)) - loss(share)
        })
    }

    fn losses(&self, loss: impl Fn(&Example) -> f64) -> Losses {
        let stride = self.data.held_out().count().div_ceil(MAX_HELD_OUT).max(1);
        let mut totals = [(0.0, 0); 2];
        for example in self.data.held_out().step_by(stride).map(Sample::example) {
            let is_beyond = example.board.seeds() > self.endgames.max_seeds();
            let (sum, count) = &mut totals[usize::from(is_beyond)];
            *sum += loss(&example);
            *count += 1;
        }
        let [inside_tables, beyond_tables] =
            totals.map(|(sum, count)| (count > 0).then(|| sum / f64::from(count)));
        Losses { inside_tables, beyond_tables }
    }
}

impl std::fmt::Display for Losses {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [inside, beyond] = [self.inside_tables, self.beyond_tables]
            .map(|loss| loss.map_or("none".into(), |loss| format!("{loss:.4}")));
        write!(f, "held-out loss {inside} inside the tables, {beyond} beyond them")
    }
}
