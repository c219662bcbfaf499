//! How a game ends, and with what score.

use std::{cmp::Ordering, fmt};

use super::{Board, Row, Rules, Side};

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// A store passed 24. The stores are the score.
    Majority,
    /// The mover had no legal move. Each side keeps its row.
    NoMove,
    /// A board recurred with the same side to move.
    Repetition,
}

impl Ending {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Majority => "majority",
            Self::NoMove => "no move",
            Self::Repetition => "repetition",
        }
    }

    /// What ends the game on `board`, if anything. The history is looked at only if it matters.
    #[inline]
    pub(crate) fn at(board: Board, is_repeated: impl FnOnce() -> bool) -> Option<Self> {
        if board.is_decided() {
            Some(Self::Majority)
        } else if board.moves().is_empty() {
            Some(Self::NoMove)
        } else {
            is_repeated().then_some(Self::Repetition)
        }
    }
}

/// A player's final number of seeds. Under Awari it may end in a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Total {
    halves: u8,
}

impl Total {
    pub(crate) const fn from_halves(halves: u8) -> Self {
        Self { halves }
    }

    /// Twice the number of seeds.
    pub const fn halves(self) -> u8 {
        self.halves
    }
}

impl From<Total> for f64 {
    fn from(total: Total) -> Self {
        Self::from(total.halves) / 2.0
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

/// The result of a finished game. It displays as South's total and North's: `25-23`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    ending: Ending,
    south: Total,
    north: Total,
}

impl Outcome {
    /// Scores a game that ends on `board`.
    pub(crate) fn new(board: Board, ending: Ending) -> Self {
        let total = |row: Row| {
            let halves_kept = match (ending, board.rules()) {
                (Ending::Majority, _) => 0,
                (Ending::Repetition, Rules::Awari) => board.seeds(),
                _ => 2 * row.seeds(),
            };
            Total::from_halves(2 * row.store() + halves_kept)
        };
        let (own, other) = (total(board.own()), total(board.other()));
        match board.mover() {
            Side::South => Self { ending, south: own, north: other },
            Side::North => Self { ending, south: other, north: own },
        }
    }

    /// What ended the game.
    pub const fn ending(self) -> Ending {
        self.ending
    }

    /// The seeds that `side` ended with.
    pub const fn total(self, side: Side) -> Total {
        match side {
            Side::South => self.south,
            Side::North => self.north,
        }
    }

    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        match self.south.cmp(&self.north) {
            Ordering::Greater => Some(Side::South),
            Ordering::Less => Some(Side::North),
            Ordering::Equal => None,
        }
    }

    /// The seeds by which `side` ended ahead. Halves come in pairs, so this is whole.
    pub(crate) fn lead(self, side: Side) -> i8 {
        (self.total(side).halves.cast_signed() - self.total(!side).halves.cast_signed()) / 2
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.south, self.north)
    }
}
