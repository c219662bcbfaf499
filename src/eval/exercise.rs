//! The benchmark's way in to the network, whose types are private.

use super::{Network, Parameters, kernel::Kernel};
use crate::game::Position;

/// The built-in network on one kernel.
pub struct NetworkExercise(Network);

impl NetworkExercise {
    /// One for each kernel that this processor can run, with its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let parameters = Parameters::built_in();
        let kernels = Kernel::available();
        kernels.map(move |kernel| (kernel.name, Self(Network::with_kernel(&parameters, kernel))))
    }

    /// A checksum of all that the search would be told of the positions.
    pub fn run(&self, positions: &[Position]) -> i32 {
        positions
            .iter()
            .map(|position| self.0.evaluate(position.board()))
            .fold(0, |sum, (score, policy)| sum ^ score ^ policy.0.cast_signed())
    }
}
