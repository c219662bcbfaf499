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
mod selfplay;

pub(crate) use data::{Dataset, write_samples};
pub(crate) use fit::{Fit, Schedule};
pub(crate) use model::Model;
pub(crate) use selfplay::SelfPlay;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The generator for one piece of work, so that results don't depend on which thread does it.
fn random_for(seed: u64, piece: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(piece);
    random
}

/// Compiles `work`, which must be inlined, for each processor's widest vectors. Asking for `FnOnce`
/// leaves no call between the two.
#[inline(always)]
fn vectorised(work: impl FnOnce()) {
    pulp::Arch::new().dispatch(work);
}
