//! Why a client's line is no command.

use crate::notation::{LineError, PositionError, quoted};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("unknown command {0}; try help")]
    Unknown(String),
    #[error("{after}: expected {expected}, found {found}")]
    Expected { after: String, expected: &'static str, found: String },
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error(transparent)]
    Moves(#[from] LineError),
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("; "))]
    Several(Vec<CommandError>),
}

impl CommandError {
    pub(super) fn expected(after: &str, expected: &'static str, found: &str) -> Self {
        let found = if found.is_empty() { "nothing".to_owned() } else { quoted(found) };
        Self::Expected { after: after.to_owned(), expected, found }
    }
}
