//! An engine's entry in a match. It is saved in `match.json`, so its fields keep their names.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::limit::Limit;
use crate::{notation::quoted, protocol::Dialect};

const MAX_NAME_CHARS: usize = 100;

/// An engine as the user entered it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    /// The program and its arguments; never empty.
    pub command: Vec<String>,
    /// `None` takes the name that the engine gives.
    pub name: Option<String>,
    /// `None` finds it out.
    #[serde(with = "dialect_name")]
    pub dialect: Option<Dialect>,
    pub options: Vec<EngineOption>,
    pub limit: Limit,
}

/// `NAME=VALUE`, or `NAME` alone for a button.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EngineOption {
    pub name: String,
    pub value: String,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum EntrantError {
    #[error(transparent)]
    Quoting(#[from] shell_words::ParseError),
    #[error("the command is empty")]
    NoProgram,
    #[error("a name is 1 to {MAX_NAME_CHARS} characters on one line")]
    Name,
    #[error("{0} is not NAME=VALUE on one line")]
    Option(String),
}

/// A program and its arguments, from a command that is quoted as for a POSIX shell.
pub(crate) fn split_command(text: &str) -> Result<Vec<String>, EntrantError> {
    let words = shell_words::split(text)?;
    let has_program = words.first().is_some_and(|program| !program.is_empty());
    has_program.then_some(words).ok_or(EntrantError::NoProgram)
}

/// The name without the space around it, if it fits in a report and a game's tags.
pub(crate) fn check_name(text: &str) -> Result<String, EntrantError> {
    let name = text.trim();
    let fits =
        (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !text.contains(char::is_control);
    fits.then(|| name.to_owned()).ok_or(EntrantError::Name)
}

impl FromStr for EngineOption {
    type Err = EntrantError;

    fn from_str(text: &str) -> Result<Self, EntrantError> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if name.trim().is_empty() || text.contains(char::is_control) {
            return Err(EntrantError::Option(quoted(text)));
        }
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

mod dialect_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use crate::protocol::Dialect;

    pub fn serialize<S: Serializer>(dialect: &Option<Dialect>, to: S) -> Result<S::Ok, S::Error> {
        dialect.map(Dialect::name).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Dialect>, D::Error> {
        let find = |name: String| {
            Dialect::named(&name).ok_or_else(|| D::Error::unknown_variant(&name, &["uci", "ugi"]))
        };
        Option::deserialize(from)?.map(find).transpose()
    }
}
