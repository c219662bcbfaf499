//! Games that training never saw.

#![allow(dead_code, reason = "each example uses a part")]

use bonduc::{Control, Engine, Game, Info, Limits, Position, Rules, Tables, default_directory};
use rand::{Rng, seq::IteratorRandom};

const RANDOM_PLIES: usize = 8;

/// The user's tables, which serve as the truth.
pub fn tables_to(seeds: u8) -> Tables {
    let tables = Tables::open(&default_directory().expect("a home"), Rules::Abapa).0;
    assert!(tables.max_seeds() >= seeds, "this needs: bonduc tb build --seeds {seeds}");
    tables
}

/// An engine that knows only the built-in tables.
pub fn plain_engine() -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_option("TablePath", "none").unwrap();
    engine.set_option("Hash", "1").unwrap();
    engine
}

pub fn seeds_on(position: Position) -> u8 {
    position.pits().iter().sum()
}

/// Opens at random, and plays on while the board holds `least_seeds`. It gives the game, and each
/// searched position with its best line.
pub fn self_play(
    engine: &mut Engine,
    nodes: u64,
    least_seeds: u8,
    random: &mut impl Rng,
) -> (Game, Vec<(Position, Info)>) {
    let (mut game, mut searched) = (Game::new(Position::start(Rules::Abapa)), Vec::new());
    engine.new_game();
    while let Some(mut chosen) = game.legal_moves().choose(random)
        && seeds_on(game.position()) >= least_seeds
    {
        if game.moves().len() >= RANDOM_PLIES {
            let mut analysis = engine.search(&game, &Limits::nodes(nodes), &Control::new(), |_| {});
            chosen = analysis.best_move().unwrap();
            searched.push((game.position(), analysis.lines.remove(0)));
        }
        game.play(chosen).unwrap();
    }
    (game, searched)
}

/// The same pits with each pair of stores under which the game is still running.
pub fn with_any_stores(at: Position) -> impl Iterator<Item = Position> {
    (0..=24).filter_map(move |south| {
        let north = (48 - seeds_on(at)).checked_sub(south).filter(|&north| north <= 24)?;
        Position::new(at.pits(), [south, north], at.mover(), at.rules()).ok()
    })
}
