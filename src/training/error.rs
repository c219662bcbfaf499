//! Why training ends early.

use crate::{control::Stopped, format::FileError, search::OutOfMemory};

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrainError {
    #[error("the data holds no samples to train on")]
    NoSamples,
    #[error("the same command goes on from here")]
    Stopped(#[from] Stopped),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}
