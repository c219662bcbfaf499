//! The prover, and the checker of its proofs. docs/proofs.md describes both.

mod check;
mod checkpoint;
mod estimate;
mod file;
mod gather;
mod goal;
mod prover;
mod search;
mod table;

pub use check::ProofError;
pub(crate) use checkpoint::Checkpoint;
pub(crate) use estimate::{
    FIRST_UNITS, Features, INPUTS, ROWS, SECOND_UNITS, SizeNetwork, WEIGHT_SCALE,
};
pub use file::Proof;
pub(crate) use goal::Goal;
pub(crate) use prover::{Prover, Resources, Subject, is_belief};
