//! Builds tables, a layer at a time from the smallest. docs/table-format.md gives the method.

mod bounds;
mod captures;
mod folder;
mod plane;
mod repetition;
mod runs;
mod stragglers;
mod tile;

use std::{io, path::PathBuf};

use bounds::Bounds;
pub(crate) use folder::{Base, Build, Needs};
use plane::Plane;

use super::{TableError, Tables, layer::Contents};

/// Why a build, or a check that solves layers again, ended early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    File(#[from] TableError),
    #[error("{0}; move it away to build this table")]
    InTheWay(TableError),
    #[error("another build is at work in {}", .0.display())]
    Busy(PathBuf),
    #[error("no memory for the layer of {seeds} seeds: {cause}")]
    NoMemory { seeds: u8, cause: io::Error },
    #[error("interrupted")]
    Stopped,
}

/// Follows long work on a layer, from any thread.
pub(crate) trait Watcher: Sync {
    /// About this share of the layer is done, from 0 to 1.
    fn reach(&self, share: f64);

    fn should_stop(&self) -> bool;
}

/// Works out the layer of `seeds` seeds from those below it, on rayon's current pool.
pub(super) fn solve_layer(
    lower: &Tables,
    seeds: u8,
    watcher: &dyn Watcher,
) -> Result<Contents<Plane>, BuildError> {
    let mut bounds =
        Bounds::from_exits(lower, seeds).map_err(|cause| BuildError::NoMemory { seeds, cause })?;
    for sweep in 1.. {
        bounds.lower_highs();
        if !bounds.raise_lows() {
            break;
        }
        if watcher.should_stop() {
            return Err(BuildError::Stopped);
        }
        watcher.reach(1.0 - 0.96_f64.powi(sweep));
    }
    repetition::resolve(bounds, lower.rules(), &|| watcher.should_stop()).ok_or(BuildError::Stopped)
}
