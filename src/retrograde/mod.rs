//! Builds and checks endgame tables by retrograde analysis, a layer at a time from the smallest.
//! docs/table-format.md gives the method. To read the code, start from `solve.rs`.

mod arena;
mod bounds;
mod census;
mod components;
mod error;
mod exits;
mod folder;
mod job;
mod look_ahead;
mod moves;
#[cfg(feature = "mpi")]
mod mpi;
mod output;
mod plan;
mod reach;
mod repetition;
mod room;
mod scratch;
mod solve;
mod stats;
mod stragglers;
mod strip_file;
mod strips;
mod team;
mod tile;
mod upgrade;
mod verify;
mod work_v1;

pub(crate) use error::BuildError;
pub(crate) use folder::{Base, Build};
#[cfg(feature = "mpi")]
pub(crate) use mpi::World;
pub(crate) use room::{Needs, Room};
pub(crate) use stats::histogram;
pub(crate) use team::{Alone, Team};
pub(crate) use upgrade::Upgrade;
pub(crate) use verify::verify;
