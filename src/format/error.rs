//! What can be wrong with a file.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A file that can't be read, written or trusted. It displays as the path and what is wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {kind}{advice}", path.display())]
pub struct FileError {
    path: PathBuf,
    kind: Arc<FileErrorKind>,
    advice: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, kind: impl Into<FileErrorKind>) -> Self {
        Self { path: path.to_owned(), kind: Arc::new(kind.into()), advice: String::new() }
    }

    /// For a file that is not damaged, but can't be used for this `reason`.
    pub(crate) fn unsuitable(path: &Path, reason: impl Into<String>) -> Self {
        Self::new(path, FileErrorKind::Unsuitable(reason.into()))
    }

    /// The same error, ending in what the user can do about it, if anything.
    pub(crate) fn with_advice(self, advice: Option<String>) -> Self {
        Self { advice: advice.map_or(String::new(), |advice| format!("; {advice}")), ..self }
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn kind(&self) -> &FileErrorKind {
        &self.kind
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileErrorKind {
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

impl FileErrorKind {
    /// Whether the file is ours and spoilt, so that nothing is lost by replacing it.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Truncated { .. } | Self::Damaged(_))
    }
}
