//! The prover above the tables, and the checker of its proofs. docs/proofs.md describes both.

mod check;
mod checkpoint;
mod claim;
mod clues;
mod confirm;
mod cost;
mod file;
mod goal;
mod leaves;
mod memory;
mod prover;
mod record;
mod search;
mod sizes;

pub(crate) use check::{Flaw, check};
pub(crate) use checkpoint::Checkpoint;
pub(crate) use claim::Claim;
pub(crate) use clues::Clues;
pub(crate) use confirm::is_belief;
pub(crate) use file::Proof;
pub(crate) use goal::Goal;
pub(crate) use prover::{Prover, Resources, Subject};
pub(crate) use sizes::{FIRST, INPUTS, ONE, ROWS, SECOND, Sizes};
