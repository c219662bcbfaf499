//! Fixed searches, whose node count is a fingerprint of the search.

use std::borrow::BorrowMut;

use super::{Engine, OptionError, Setting, TablePath};
use crate::{
    control::Control,
    game::{Game, Position},
    search::{Info, Limits},
};

/// The plies that `bonduc bench` searches by default.
pub const BENCH_DEPTH: u32 = 14;

/// From the opening down to an endgame.
const POSITIONS: [&str; 10] = [
    "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S",
    "5-0-5-5-5-0-6-6-5-5-0-6-0-0-N",
    "1-7-7-0-2-8-2-0-9-1-8-1-2-0-S",
    "3-1-12-2-0-1-0-4-1-10-2-3-4-5-N",
    "1-0-3-0-2-17-0-1-4-1-2-2-7-8-S",
    "2-2-0-9-1-0-1-3-0-2-11-1-9-7-N",
    "0-4-1-1-6-2-3-0-2-1-0-7-10-11-S",
    "1-1-0-2-3-8-0-2-1-0-4-1-12-13-N",
    "2-0-1-3-1-2-1-1-0-5-2-1-15-14-S",
    "1-2-0-1-1-3-0-2-1-3-1-1-15-17-N",
];

/// Searches each position in turn for its result alone, and yields its best line.
pub fn bench(
    depth: u32,
    threads: usize,
) -> Result<impl Iterator<Item = (Position, Info)>, OptionError> {
    let mut engine = Engine::new()?;
    engine.apply(Setting::Threads(threads))?;
    engine.apply(Setting::TablePath(TablePath::Nowhere))?;
    Ok(bench_with(engine, depth))
}

/// [`bench()`] with an engine as it is set up.
pub fn bench_with(
    mut engine: impl BorrowMut<Engine>,
    depth: u32,
) -> impl Iterator<Item = (Position, Info)> {
    POSITIONS.into_iter().map(move |text| {
        let position = text.parse().expect("the bench positions are valid");
        let engine = engine.borrow_mut();
        engine.new_game();
        let game = Game::new(position);
        let limits = Limits::depth(depth);
        (position, engine.run(&game, &limits, engine.options(), &Control::new(), None).remove(0))
    })
}
