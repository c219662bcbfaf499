//! Makes networks: self-play for labelled boards, and gradient descent to fit them.

mod backprop;
mod batch;
mod checkpoint;
mod data_file;
mod dataset;
mod error;
mod example;
mod first_layer;
mod fit;
mod floats;
mod generation;
mod layout;
mod losses;
mod matrix;
mod model;
mod optimiser;
mod outputs;
mod pass;
mod proof_sizes;
mod random;
mod recipe;
mod run;
mod sample;
mod selfplay;

pub(crate) use dataset::Dataset;
pub(crate) use fit::Schedule;
pub(crate) use generation::Generation;
pub(crate) use proof_sizes::train_sizes;
pub(crate) use recipe::{Recipe, Step};
pub(crate) use run::{FitRun, write_untrained};
pub(crate) use selfplay::SelfPlay;
