//! The rule sets.
//!
//! To add one, give it a variant here and a flag in `board.rs`, and answer three questions:
//!
//! | Question | Answered by |
//! | --- | --- |
//! | Which moves are legal? | `Board::moves` |
//! | What does a move capture? | `Board::play` |
//! | How are the last seeds shared? | `Ending::lead_from_pits`, and `Lead::step` if a seed can be split |
//!
//! The search needs nothing more. The table builder has its own account of starved rows and of
//! repetitions, which `tb verify` checks against these.

use strum::{Display, EnumString, IntoStaticStr};

/// Which rules a game follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownRules, parse_err_fn = UnknownRules::new)]
#[non_exhaustive]
pub enum Rules {
    /// The tournament rules: a grand slam captures nothing, and on repetition each side keeps its row.
    #[default]
    Abapa = 0,
    /// The rules of the research papers: a grand slam is a last resort and captures, and on
    /// repetition the board is split evenly.
    Awari = 1,
}

impl Rules {
    pub(crate) const ALL: [Self; 2] = [Self::Abapa, Self::Awari];

    /// The number that stands for the rules in files.
    pub(crate) const fn code(self) -> u8 {
        self as u8
    }

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

/// A name that is no rule set's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown rules {0:?}: expected abapa or awari")]
pub struct UnknownRules(String);

impl UnknownRules {
    fn new(name: &str) -> Self {
        Self(name.to_owned())
    }
}
