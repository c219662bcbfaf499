//! What the reader assumes where the text doesn't say, and how much text it takes.

use crate::{
    game::{Position, Rules},
    notation::moves::Numbering,
};

/// The limit on the text of a game, and on one line. A file may hold any number of games.
pub(super) const MAX_MIB: usize = 16;
pub(super) const MAX_BYTES: usize = MAX_MIB << 20;
/// The most plies in the main line, or in one variation.
pub(super) const MAX_PLIES: usize = 10_000;
/// The most plies in a game with all its variations.
pub(super) const MAX_TREE_PLIES: usize = 1_000_000;
pub(super) const MAX_TAGS: usize = 200;
pub(super) const MAX_NESTING: usize = 200;

/// What [`read_games`](crate::read_games) assumes where a file doesn't say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub(crate) rules: Rules,
    pub(crate) numbering: Option<Numbering>,
    pub(super) expected: Expected,
}

/// What the text is known to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Expected {
    /// One game: moves, a position, or both.
    #[default]
    Game,
    /// The same, but numbers at its head are always a position, and a remark may follow a tab.
    Position,
    /// Only moves, to be played from here.
    MovesFrom(Position),
    /// Only moves, among which `[` opens a variation instead of a tag.
    Variation,
    /// Any number of games, with tags and titles.
    File,
}

impl ReadOptions {
    /// Sets the rules of games that name none. The default is Abapa.
    #[must_use]
    pub const fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets how pits are numbered. With `None`, the default, each game is read in the one
    /// numbering that makes it legal, and is refused if several do.
    #[must_use]
    pub const fn with_numbering(self, numbering: Option<Numbering>) -> Self {
        Self { numbering, ..self }
    }

    pub(crate) const fn expecting(self, expected: Expected) -> Self {
        Self { expected, ..self }
    }
}
