//! Whether the engine keeps the tables' result in little time, when one seed decides.
//!
//! `cargo run --release --example conversion -- [MS [GAMES [SEEDS...]]]` uses the user's own tables too.

#[path = "../tests/endgame/boards.rs"]
mod boards;
#[path = "../tests/endgame/duel.rs"]
mod duel;

use std::time::Duration;

use bonduc::{Engine, Limits, Rules, Tables, default_directory};
use duel::Duel;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn main() {
    let words = std::env::args().skip(1);
    let mut numbers = words.map(|word| word.parse::<u16>().expect("a whole number"));
    let (milliseconds, games) = (numbers.next().unwrap_or(2), numbers.next().unwrap_or(200));
    let tables = Tables::open(&default_directory().expect("a home"), Rules::Abapa).0;
    let mut layers: Vec<u8> = numbers.map(|seeds| seeds as u8).collect();
    if layers.is_empty() {
        layers.extend(2..=tables.max_seeds());
    }
    let limits = Limits::move_time(Duration::from_millis(milliseconds.into()));
    let random = ChaCha8Rng::seed_from_u64(1);
    let mut duel = Duel { engine: Engine::new().unwrap(), tables, limits, random };
    for seeds in layers {
        let spoilt = duel.spoilt_games(seeds, games.into());
        println!("{seeds:>2} seeds: {} of {games} results lost", spoilt.len());
        for game in spoilt {
            let moves: String = game.moves().iter().map(|chosen| chosen.letter()).collect();
            println!("   {} {moves}", game.start());
        }
    }
}
