//! What the Python package needs beyond the public interface, so that it has no logic of its own.

mod helpers;
mod proofs;

pub use helpers::{Evaluation, built_in_network, evaluate, move_at, place_of};
pub use proofs::{ProofFile, proof_bytes, solve};
