//! Positions drawn at random.

use std::{array, iter};

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{ALL_SEEDS, Ending, HALF_SEEDS, PITS, Position, Rules, Side};

const WALLS: usize = PITS - 1;

impl Position {
    /// Endless positions with `seeds` seeds in their pits, where no game would be over. Each is as
    /// likely as any other, even if no game from the start reaches it. `None` unless `seeds` is
    /// from 1 to 48.
    ///
    /// A `seed` gives the same positions on every machine.
    ///
    /// ```
    /// use bonduc::{Position, Rules};
    ///
    /// for position in Position::sample(12, Rules::Abapa, 1).unwrap().take(100) {
    ///     assert_eq!(position.pits().iter().sum::<u8>(), 12);
    /// }
    /// ```
    pub fn sample(seeds: u8, rules: Rules, seed: u64) -> Option<impl Iterator<Item = Self>> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let any = iter::repeat_with(move || {
            let captured = ALL_SEEDS - seeds;
            let most = captured.min(HALF_SEEDS);
            let south = random.random_range(captured - most..=most);
            let mover = if random.random() { Side::South } else { Side::North };
            Self::new(scatter(seeds, &mut random), [south, captured - south], mover, rules)
                .expect("the stores make up 48")
        });
        let is_running = |position: &Self| Ending::at(position.board(), || false).is_none();
        (1..=ALL_SEEDS).contains(&seeds).then(|| any.filter(is_running))
    }
}

/// A board is a line of its seeds and the walls between its pits, so this picks the walls' places.
fn scatter(seeds: u8, random: &mut impl Rng) -> [u8; PITS] {
    let mut places: [u8; ALL_SEEDS as usize + WALLS] = array::from_fn(|place| place as u8);
    let (walls, _) = places[..usize::from(seeds) + WALLS].partial_shuffle(random, WALLS);
    walls.sort_unstable();
    let seeds_before = |pit: usize| match pit {
        0 => 0,
        PITS => seeds,
        _ => walls[pit - 1] - (pit - 1) as u8,
    };
    array::from_fn(|pit| seeds_before(pit + 1) - seeds_before(pit))
}
