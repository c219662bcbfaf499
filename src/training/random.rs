//! Seeded random numbers for work that threads share.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The generator for one piece of work, so that results don't depend on which thread does it.
pub(super) fn random_for(seed: u64, piece: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(piece);
    random
}
