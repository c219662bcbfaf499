//! The two protocols, and the few ways in which they differ.

use crate::{
    game::Move,
    notation::{joined, spaced},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Uci,
    Ugi,
}

impl Dialect {
    pub const ALL: [Self; 2] = [Self::Uci, Self::Ugi];

    /// The dialect of that name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(name))
    }

    /// The greeting, which also begins `…ok` and `…newgame`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ugi => "ugi",
        }
    }

    /// The default of `OwnBook`. UGI is for match runners, which bring their own openings.
    pub(super) fn expects_book(self) -> bool {
        self == Self::Uci
    }

    /// Aualé reads only joined letters, and UGI runners only spaced ones.
    pub(super) fn format_moves(self, moves: &[Move]) -> String {
        match self {
            Self::Uci => joined(moves),
            Self::Ugi => spaced(moves),
        }
    }
}
