//! The ways in which people number the pits.

use std::{fmt, str::FromStr};

use crate::{
    game::{Move, Pit, Side},
    notation::text::quoted,
};

/// A way to number the pits, in the direction of sowing. It is written as `0-11`, `1-6` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Numbering {
    /// A is 0 and f is 11.
    ZeroToEleven,
    /// A is 1 and f is 12.
    OneToTwelve,
    /// A and a are 0, as in OpenSpiel.
    ZeroToFive,
    /// A and a are 1, as on score sheets.
    OneToSix,
}

impl Numbering {
    /// The first is preferred where several fit.
    pub(super) const ALL: [Self; 4] =
        [Self::ZeroToEleven, Self::OneToTwelve, Self::ZeroToFive, Self::OneToSix];

    /// The move that a number names, with `mover` to play.
    pub(super) fn pit(self, number: u16, mover: Side) -> Option<Move> {
        let index = usize::from(number.checked_sub(self.range().0)?);
        if self.is_by_side() {
            Some(Move::new(mover, Pit::new(index)?))
        } else {
            Move::from_place(index)
        }
    }

    /// Such as `1 to 6 on each side`.
    pub(crate) fn in_words(self) -> String {
        let (first, last) = self.range();
        format!("{first} to {last}{}", if self.is_by_side() { " on each side" } else { "" })
    }

    const fn is_by_side(self) -> bool {
        matches!(self, Self::ZeroToFive | Self::OneToSix)
    }

    const fn range(self) -> (u16, u16) {
        match self {
            Self::ZeroToEleven => (0, 11),
            Self::OneToTwelve => (1, 12),
            Self::ZeroToFive => (0, 5),
            Self::OneToSix => (1, 6),
        }
    }
}

impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) = self.range();
        write!(f, "{first}-{last}")
    }
}

/// A name that is no numbering's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown numbering {0}: expected 1-6, 0-5, 1-12 or 0-11")]
pub struct UnknownNumbering(String);

impl FromStr for Numbering {
    type Err = UnknownNumbering;

    fn from_str(name: &str) -> Result<Self, UnknownNumbering> {
        let known = Self::ALL.into_iter().find(|numbering| numbering.to_string() == name);
        known.ok_or_else(|| UnknownNumbering(quoted(name)))
    }
}
