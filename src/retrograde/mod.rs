//! Builds and checks endgame tables by retrograde analysis, a layer at a time from the smallest.
//! docs/table-format.md gives the method.

mod bounds;
mod captures;
mod components;
mod error;
mod folder;
mod plane;
mod repetition;
mod runs;
mod solve;
mod stats;
mod stragglers;
mod tile;
mod upgrade;
mod verify;

pub(crate) use error::BuildError;
pub(crate) use folder::{Base, Build};
pub(crate) use stats::histogram;
pub(crate) use upgrade::Upgrade;
pub(crate) use verify::verify;
