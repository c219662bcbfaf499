//! Makes networks: self-play for labelled boards, and gradient descent to fit them.
//! docs/network.md gives the method.

mod backprop;
mod batch;
mod checkpoint;
mod data;
mod example;
mod fit;
mod loss;
mod matrix;
mod model;
mod old_formats;
mod optimiser;
mod proof_sizes;
mod recipe;
mod selfplay;

pub(crate) use data::Dataset;
pub(crate) use fit::{Fit, Fitted, write_untrained};
pub(crate) use proof_sizes::train_sizes;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub(crate) use recipe::Recipe;
pub(crate) use selfplay::{GameFolder, SelfPlay};

/// The generator for one piece of work, so that results don't depend on which thread does it.
fn random_for(seed: u64, piece: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(piece);
    random
}
