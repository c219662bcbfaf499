//! What can go wrong with an engine, and what ends a match early.

use std::{io, path::PathBuf};

use super::result::Cause;
use crate::format::FileError;

/// Why an engine gave no usable answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    #[error(transparent)]
    Spawn(#[from] io::Error),
    /// It loses the game, with a cause and details for the game's file.
    #[error("{1}")]
    Forfeit(Cause, String),
    #[error("it refused an option: {0}")]
    Refusal(String),
    #[error("it is not the one that began the match: {0}")]
    Replaced(String),
    #[error("the match was stopped")]
    Stopped,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error(transparent)]
    Store(#[from] FileError),
    #[error("can't open the log {}: {}", .0.display(), .1)]
    Log(PathBuf, io::Error),
    #[error("can't start engine {number} ({command}): {reason}")]
    Start { number: usize, command: String, reason: EngineError },
    #[error("can't start a thread: {0}")]
    Thread(io::Error),
    #[error("interrupted; run the same command again to resume")]
    Interrupted,
}
