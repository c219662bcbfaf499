//! Builds and checks endgame tables by retrograde analysis, a layer at a time from the smallest.
//!
//! docs/table-format.md gives the method. Start reading at `solve`, which takes a layer through
//! `exits`, `sweep`, `stragglers` and `loops`. `strips`, `moves` and `tile` make a sweep fast. `plan`,
//! `work_files` and `team` fit it into memory, onto disk and across machines. `write` makes the
//! file, which `factors` helps to pack, and `columns` reads such files in bulk.

mod columns;
mod error;
mod exits;
mod factors;
mod folder;
mod loops;
mod moves;
mod plan;
mod solve;
mod stragglers;
mod strips;
mod sweep;
mod team;
mod tile;
mod verify;
mod work_files;
mod work_v1;
mod write;

pub(crate) use error::BuildError;
pub(crate) use folder::{Build, Estimate, Folder};
pub(crate) use plan::Resources;
pub(crate) use team::Team;
pub(crate) use verify::{histogram, verify};
