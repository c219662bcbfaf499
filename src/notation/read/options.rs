//! What the reader assumes where a file doesn't say.

use super::numbering::Numbering;
use crate::game::Rules;

/// What [`read_games`](crate::read_games) assumes where a file doesn't say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub(crate) rules: Rules,
    pub(crate) numbering: Option<Numbering>,
}

impl ReadOptions {
    /// Sets the rules of games that name none. The default is Abapa.
    #[must_use]
    pub const fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets how pits are numbered. With `None`, the default, each game is read in whichever
    /// numbering makes it legal.
    #[must_use]
    pub const fn with_numbering(self, numbering: Option<Numbering>) -> Self {
        Self { numbering, ..self }
    }

    /// For input whose notes nobody would see: pits count 0 to 11 unless a numbering is set.
    pub(crate) fn without_guessing(self) -> Self {
        self.with_numbering(self.numbering.or(Some(Numbering::ZeroToEleven)))
    }
}
