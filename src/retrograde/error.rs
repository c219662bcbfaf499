//! Why a build, or a check that solves layers again, ended early.

use std::{io, path::PathBuf};

use indicatif::DecimalBytes;

use crate::{control::Stopped, endgame::TableError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    File(#[from] TableError),
    #[error("{0}; move it away to build this table")]
    InTheWay(TableError),
    #[error("another build or upgrade is at work in {}", .0.display())]
    Busy(PathBuf),
    #[error("no memory for the layer of {seeds} seeds: {cause}")]
    NoMemory { seeds: u8, cause: io::Error },
    #[error("not enough memory: this needs at least {}, and may use {}", DecimalBytes(*.needed), DecimalBytes(*.allowed))]
    LittleMemory { needed: u64, allowed: u64 },
    #[error("not enough disk in {}: this needs {}, and only {} is free; try fewer --seeds", .folder.display(), DecimalBytes(*.needed), DecimalBytes(*.free))]
    LittleDisk { folder: PathBuf, needed: u64, free: u64 },
    #[error(
        "{loop_boards} boards of {seeds} seeds are in loops, and there is room to solve only {most}"
    )]
    TooManyLoops { seeds: u8, loop_boards: u64, most: usize },
    #[error("not enough disk for a copy of the table for {seeds} seeds: only {} is free", DecimalBytes(*.free))]
    NoRoomToUpgrade { seeds: u8, free: u64 },
    #[error(transparent)]
    Stopped(#[from] Stopped),
}
