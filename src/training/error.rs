//! Why training ends early.

use crate::{control::Stopped, format::FileError, search::OutOfMemory};

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrainError {
    #[error("the data holds no samples to train on")]
    NoSamples,
    #[error("{0}: what is done is saved, and the same command goes on from there")]
    Stopped(Stopped),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

/// By hand, since as a source it would be told twice.
impl From<Stopped> for TrainError {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}
