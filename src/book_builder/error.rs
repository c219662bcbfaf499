//! Why work on a book ends early.

use crate::{book::BookError, control::Stopped, search::OutOfMemory};

#[derive(Debug, thiserror::Error)]
pub(crate) enum GrowthError {
    #[error(transparent)]
    File(#[from] BookError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("{0}: the same command goes on from here")]
    Stopped(Stopped),
}

/// By hand, since as a source it would be told twice.
impl From<Stopped> for GrowthError {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}
