//! The prover above the tables, its checkpoints, and the checker of its proofs.

mod beliefs;
mod checker;
mod history;
#[path = "../support/home.rs"]
mod home;
mod long_runs;
mod soundness;
