//! What `internals` still names. It goes with that module.

use super::Network;
use crate::game::Position;

/// See [`Network::check_kernels`].
pub fn check_kernels() -> Result<Vec<&'static str>, String> {
    Network::check_kernels()
}

/// The built-in network on one kernel.
pub struct NetworkExercise(Network);

impl NetworkExercise {
    /// One for each kernel that this processor can run, with its name.
    pub fn all() -> Vec<(&'static str, Self)> {
        Network::built_in().on_each_kernel().map(|(name, network)| (name, Self(network))).collect()
    }

    /// A checksum of the evaluations.
    pub fn run(&self, positions: &[Position]) -> f32 {
        positions.iter().map(|&position| self.0.evaluate(position).lead).sum()
    }
}
