//! Bonduc's binary files: one header for every kind, checksums, atomic writes and memory maps.

mod claim;
mod header;
mod machine;
mod prefetch;
mod read;
mod write;

use std::{
    io,
    path::{Path, PathBuf},
};

pub(crate) use claim::{Claim, Lock};
pub(crate) use header::{Format, HEADER_BYTES};
pub(crate) use machine::{free_disk, free_memory, zeroed_pages};
pub(crate) use prefetch::prefetch;
pub(crate) use read::Stored;
pub(crate) use write::{remove_unfinished, write_atomically, write_stored};

/// A file that can't be read, written or trusted.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct FileError {
    path: PathBuf,
    fault: Fault,
}

impl FileError {
    pub(crate) fn new(path: &Path, fault: impl Into<Fault>) -> Self {
        Self { path: path.to_owned(), fault: fault.into() }
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn fault(&self) -> &Fault {
        &self.fault
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Bonduc {0} file")]
    Foreign(&'static str),
    #[error("written by a newer Bonduc: format {found}, but this one reads up to {known}")]
    Newer { found: u32, known: u32 },
    #[error("truncated: {found} bytes of {expected}")]
    Truncated { found: u64, expected: u64 },
    #[error("damaged: {0}")]
    Damaged(&'static str),
    /// Sound as a file, but not what its reader needs.
    #[error("{0}")]
    Unsuitable(String),
}

impl Fault {
    /// Whether the file is ours and spoilt, so that nothing is lost by replacing it.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Truncated { .. } | Self::Damaged(_))
    }
}
