//! Random endgames.

use rand::Rng;

/// Pits A to f. One of North's is empty, as after any move of North's.
pub fn random_pits(seeds: u8, random: &mut impl Rng) -> [u8; 12] {
    let (mut pits, empty) = ([0; 12], random.random_range(6..12));
    for _ in 0..seeds {
        pits[(empty + random.random_range(1..12)) % 12] += 1;
    }
    pits
}
