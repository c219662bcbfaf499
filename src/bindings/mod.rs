//! What the Python package needs beyond the public interface, so that it has no logic of its own.

mod helpers;
mod proofs;

pub use helpers::{
    Evaluation, add_variation, book_moves, built_in_network, diagram, evaluate, move_at, place_of,
    read_game,
};
pub use proofs::{ProofFile, proof_bytes, solve};
