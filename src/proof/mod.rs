//! The prover, and the checker of its proofs. docs/proofs.md describes both.

mod check;
mod checkpoint;
mod doubt;
mod estimate;
mod file;
mod gather;
mod goal;
mod leaves;
mod prover;
mod search;
mod settled;
mod table;

pub use check::ProofError;
pub(crate) use checkpoint::Checkpoint;
pub(crate) use estimate::{
    FIRST_UNITS, Features, INPUTS, ROWS, SECOND_UNITS, SizeNetwork, WEIGHT_SCALE,
};
pub use file::Proof;
pub(crate) use gather::Gathering;
pub(crate) use goal::Goal;
pub(crate) use prover::{Prover, Resources, Subject, is_belief};
