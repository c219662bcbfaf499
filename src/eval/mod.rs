//! The network that judges a board without searching. docs/network.md describes it.

mod chance;
mod exercise;
mod features;
mod forecast;
mod format;
mod kernel;
mod network;
mod oracle;
mod plan;
mod policy;
mod shape;

pub(crate) use chance::InverseTemperature;
pub use exercise::NetworkExercise;
pub(crate) use features::Features;
pub(crate) use forecast::Forecast;
pub(crate) use format::Parameters;
pub use network::Network;
pub use oracle::check_kernels;
pub(crate) use policy::{Penalty, Policy};
pub(crate) use shape::{BLOCK, HIDDEN, MAX_ACTIVATION, Part, Shape, output_rows, share_row};
