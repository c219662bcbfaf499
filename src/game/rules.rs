//! The rule sets.

use std::{fmt, str::FromStr};

/// Which rules a game follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// The tournament rules: a grand slam captures nothing, and on repetition each side keeps its row.
    #[default]
    Abapa,
    /// The rules of the research papers: a grand slam is a last resort and captures, and on
    /// repetition the board is split evenly.
    Awari,
}

impl Rules {
    pub(crate) const ALL: [Self; 2] = [Self::Abapa, Self::Awari];

    /// What stands for the rules in files.
    pub(crate) const fn code(self) -> u8 {
        match self {
            Self::Abapa => 0,
            Self::Awari => 1,
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Abapa => "abapa",
            Self::Awari => "awari",
        }
    }
}

/// A name that is no rule set's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown rules {0:?}: expected abapa or awari")]
pub struct UnknownRules(String);

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rules {
    type Err = UnknownRules;

    fn from_str(name: &str) -> Result<Self, UnknownRules> {
        Self::ALL
            .into_iter()
            .find(|rules| rules.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownRules(name.to_owned()))
    }
}
