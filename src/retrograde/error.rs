//! Why a build, an upgrade or a check of tables ended early.

use std::{io, path::PathBuf};

use indicatif::DecimalBytes;

use crate::{control::Stopped, format::FileError};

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
    #[error("not enough disk in {}: this needs {}, and only {} is free", .folder.display(), DecimalBytes(*.needed), DecimalBytes(*.free))]
    NotEnoughDisk { folder: PathBuf, needed: u64, free: u64 },
    #[error(
        "{loop_boards} boards of {seeds} seeds are in loops, and there is room to solve only {most}"
    )]
    TooManyLoops { seeds: u8, loop_boards: u64, most: usize },
    #[error(transparent)]
    Stopped(#[from] Stopped),
}
