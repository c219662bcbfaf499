//! Makes odd input out of good input.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const SPLINTERS: [&str; 24] = [
    "\n",
    "\n\n",
    " ",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "\\",
    "-",
    "/",
    ",",
    ";",
    "*",
    "1.",
    "S",
    "255",
    "99999999999999999999",
    "”",
    "…",
    "\u{feff}",
    "\0",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// `count` mutants of the samples, times `FUZZ_EFFORT`, chosen by `FUZZ_SEED`.
pub fn mutants<'a>(samples: &'a [&[u8]], count: u64) -> impl Iterator<Item = Vec<u8>> + 'a {
    let mut random = ChaCha8Rng::seed_from_u64(setting("FUZZ_SEED", 1));
    (0..count * setting("FUZZ_EFFORT", 1)).map(move |_| {
        let mut bytes = samples.choose(&mut random).unwrap().to_vec();
        for _ in 0..random.random_range(1..=4) {
            let donor = samples.choose(&mut random).unwrap();
            mutate(&mut bytes, donor, &mut random);
        }
        bytes
    })
}

fn mutate(bytes: &mut Vec<u8>, donor: &[u8], random: &mut impl Rng) {
    // Half of the changes go near the ends, where a binary file has its fields.
    let near = random.random_range(0..=bytes.len().min(96));
    let at = *[near, bytes.len() - near].choose(random).unwrap();
    let at = if random.random() { at } else { random.random_range(0..=bytes.len()) };
    let end = (at + random.random_range(1..=8)).min(bytes.len());
    let from = random.random_range(0..donor.len());
    match random.random_range(0..8) {
        0 => drop(bytes.drain(at..end)),
        1 => bytes.truncate(at),
        2 | 3 => drop(bytes.splice(at..at, SPLINTERS.choose(random).unwrap().bytes())),
        4 => drop(bytes.splice(at..end, donor[from..].iter().copied().take(24))),
        5 => bytes[at..end].fill(*[0, 0x7F, 0x80, 0xFF].choose(random).unwrap()),
        _ => bytes[at..end].iter_mut().take(1).for_each(|b| *b ^= 1 << random.random_range(0..8)),
    }
}
