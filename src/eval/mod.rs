//! The network that judges a board without searching. docs/network.md describes it.

mod chance;
mod features;
mod format;
mod kernel;
mod network;
mod oracle;
mod outputs;
mod shape;

pub(crate) use chance::InverseTemperature;
pub(crate) use features::Features;
pub(crate) use format::Parameters;
pub use network::Network;
pub use outputs::Evaluation;
pub(crate) use outputs::{Advice, Forecast, Penalty, Policy};
pub(crate) use shape::{BLOCK, HIDDEN, MAX_ACTIVATION, Part, Shape, output_rows, share_row};
