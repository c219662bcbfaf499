//! The network that judges a board without searching. docs/network.md describes it.

mod chance;
mod doubts;
mod exercise;
mod features;
mod forecast;
mod format;
mod kernel;
mod network;
mod shape;

pub(crate) use chance::Boldness;
pub(crate) use doubts::{Doubt, Doubts};
pub use exercise::NetworkExercise;
pub(crate) use features::{ACTIVE_FEATURES, FEATURES, Features, stage_of};
pub(crate) use forecast::Forecast;
pub use forecast::Wdl;
pub(crate) use format::Parameters;
pub(crate) use network::Network;
pub(crate) use shape::{BLOCK, HIDDEN, MAX_ACTIVATION, Part, Shape, output_rows, share_row};
