//! Makes networks: self-play for labelled boards, and gradient descent to fit them.

mod adam;
mod backprop;
mod checkpoint;
mod data_file;
mod dataset;
mod error;
mod example;
mod first_layer;
mod fit;
mod floats;
mod generation;
mod model;
mod proof_sizes;
mod random;
mod run;
mod sample;
mod selfplay;

pub(crate) use dataset::Dataset;
pub(crate) use fit::Schedule;
pub(crate) use generation::Generation;
pub(crate) use proof_sizes::train_sizes;
pub(crate) use run::{FitRun, write_untrained};
pub(crate) use selfplay::SelfPlay;
