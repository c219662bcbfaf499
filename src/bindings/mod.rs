//! What the Python package needs beyond the public interface, so that it has no logic of its own.

mod helpers;

pub use helpers::{
    Evaluation, add_variation, book_moves, built_in_network, diagram, evaluate, move_at, place_of,
    read_game,
};
