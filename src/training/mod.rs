//! Makes networks: self-play for labelled boards, and gradient descent to fit them.

mod adam;
mod backprop;
mod checkpoint;
mod data;
mod example;
mod first_layer;
mod fit;
mod floats;
mod model;
mod random;
mod selfplay;
mod vectors;

pub(crate) use data::{Dataset, write_samples};
pub(crate) use fit::{Fit, Schedule};
pub(crate) use model::Model;
pub(crate) use selfplay::SelfPlay;
