//! Proofs and the prover's checkpoints as files.
