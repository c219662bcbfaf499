//! Fixed searches, whose node count is a fingerprint of the search.

use super::Engine;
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

/// Runs the searches of `bonduc bench` in turn, and yields each position with its best line.
///
/// With one thread, default options and only the built-in tables, the node counts are the same on
/// every machine. So they show whether a port or an optimisation searches as the original does.
pub fn bench(engine: &mut Engine, depth: u32) -> impl Iterator<Item = (Position, Info)> {
    POSITIONS.into_iter().map(move |text| {
        let position = text.parse().expect("the bench positions are valid");
        engine.new_game();
        let game = Game::new(position);
        let limits = Limits::depth(depth);
        (position, engine.run(&game, &limits, engine.options(), &Control::new(), None).remove(0))
    })
}
