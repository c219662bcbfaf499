//! The work on one layer: what it is given, and how it can fail.

use std::{fs, io, path::PathBuf, time::Duration};

use indicatif::DecimalBytes;

use super::{strips::Strip, team::Team};
use crate::{control::Stopped, endgame::Tables, format::FileError};

pub(super) struct Job<'a> {
    /// The layers below, which must have passed a check of the whole.
    pub lower: &'a Tables,
    pub seeds: u8,
    pub team: Team,
    /// A folder for this layer's work files alone. It is made if they are needed.
    pub scratch: PathBuf,
    /// `None` for work that nobody will resume.
    pub save_every: Option<Duration>,
}

impl Job<'_> {
    /// Whether this rank keeps `strip`. They are dealt out in turn.
    pub fn owns(&self, strip: Strip) -> bool {
        strip.number % self.team.size == self.team.rank
    }

    /// Those of `strips` that this rank keeps.
    pub fn own(&self, strips: &[Strip]) -> impl Iterator<Item = Strip> {
        strips.iter().copied().filter(|&strip| self.owns(strip))
    }

    /// Removes the work files. There may be none, or another rank may be removing them too.
    pub fn remove_work_files(&self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}

/// Why a build, an upgrade or a check ended early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0}; move it away to build this table")]
    InTheWay(FileError),
    #[error("another build or upgrade is at work in {}", .0.display())]
    Busy(PathBuf),
    #[error("no memory for the layer of {seeds} seeds: {cause}")]
    NoMemory { seeds: u8, cause: io::Error },
    #[error("not enough memory: this needs at least {}, and may use {}", DecimalBytes(*.needed), DecimalBytes(*.allowed))]
    NotEnoughMemory { needed: u64, allowed: u64 },
    #[error("not enough disk in {}: this needs {}, and only {} is free; try fewer --seeds", .folder.display(), DecimalBytes(*.needed), DecimalBytes(*.free))]
    NotEnoughDisk { folder: PathBuf, needed: u64, free: u64 },
    #[error(
        "{loop_boards} boards of {seeds} seeds are in loops, and there is room to solve only {most}"
    )]
    TooManyLoops { seeds: u8, loop_boards: u64, most: usize },
    #[error("not enough disk for a copy of the table for {seeds} seeds: only {} is free", DecimalBytes(*.free))]
    NoRoomToUpgrade { seeds: u8, free: u64 },
    #[error(transparent)]
    Stopped(#[from] Stopped),
}
