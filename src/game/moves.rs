//! Sides, pits and moves, and the order in which seeds are sown.

use std::{fmt, ops::Not};

/// Pits in one player's row.
pub(crate) const ROW_PITS: usize = 6;
/// Pits on the board.
pub(crate) const PITS: usize = 2 * ROW_PITS;
/// Pits in one lap of sowing, which skips the pit that was emptied.
pub(crate) const LAP: usize = PITS - 1;
/// Seeds in a game.
pub(crate) const ALL_SEEDS: u8 = 48;
/// A store that passes this has won.
pub(crate) const HALF_SEEDS: u8 = ALL_SEEDS / 2;

/// The pit in which the last of `seeds` seeds from pit `from` falls. Both count from 0 to 11 in the
/// direction of sowing. With no seeds, it is the pit before `from`.
#[inline]
pub(crate) const fn landing(from: usize, seeds: usize) -> usize {
    (from + 1 + (seeds + LAP - 1) % LAP) % PITS
}

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Side {
    /// Owns pits A to F, and starts.
    South,
    /// Owns pits a to f.
    North,
}

impl Side {
    /// South, then North.
    pub const ALL: [Self; 2] = [Self::South, Self::North];

    pub(crate) const fn initial(self) -> char {
        match self {
            Self::South => 'S',
            Self::North => 'N',
        }
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::South => Self::North,
            Self::North => Self::South,
        }
    }
}

/// A pit of either row, counted from 0 in the direction of sowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pit(u8);

impl Pit {
    pub const ALL: [Self; ROW_PITS] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    pub const fn new(index: usize) -> Option<Self> {
        if index < ROW_PITS { Some(Self(index as u8)) } else { None }
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A word with `byte` in each of the six pits.
pub(super) const fn each_pit(byte: u8) -> u64 {
    byte as u64 * 0x0000_0101_0101_0101
}

/// Some pits of one row, each marked by the top bit of its byte so that word tests yield it directly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PitSet(u64);

impl PitSet {
    pub const EMPTY: Self = Self(0);

    pub(super) const fn from_top_bits(word: u64) -> Self {
        Self(word & each_pit(0x80))
    }

    const fn mark(pit: Pit) -> u64 {
        0x80 << (8 * pit.0)
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Sums by multiplying, since a default build may not assume a population count instruction.
    pub const fn len(self) -> usize {
        ((self.0 >> 7).wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
    }

    pub const fn contains(self, pit: Pit) -> bool {
        self.0 & Self::mark(pit) != 0
    }
}

impl Iterator for PitSet {
    type Item = Pit;

    #[inline]
    fn next(&mut self) -> Option<Pit> {
        if self.is_empty() {
            return None;
        }
        let pit = Pit((self.0.trailing_zeros() / 8) as u8);
        self.0 &= self.0 - 1;
        Some(pit)
    }
}

impl FromIterator<Pit> for PitSet {
    fn from_iter<I: IntoIterator<Item = Pit>>(pits: I) -> Self {
        Self(pits.into_iter().fold(0, |word, pit| word | Self::mark(pit)))
    }
}

/// A move: the pit that is sown, written `A` to `F` for South and `a` to `f` for North.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    side: Side,
    pit: Pit,
}

impl Move {
    pub(crate) const fn new(side: Side, pit: Pit) -> Self {
        Self { side, pit }
    }

    /// The move that a letter names, if any.
    pub fn from_letter(letter: char) -> Option<Self> {
        let side = if letter.is_ascii_uppercase() { Side::South } else { Side::North };
        let index = (letter.to_ascii_lowercase() as usize).checked_sub('a' as usize)?;
        Some(Self { side, pit: Pit::new(index)? })
    }

    /// The letter of the pit.
    pub const fn letter(self) -> char {
        match self.side {
            Side::South => (b'A' + self.pit.0) as char,
            Side::North => (b'a' + self.pit.0) as char,
        }
    }

    /// The owner of the pit.
    pub const fn side(self) -> Side {
        self.side
    }

    /// The move from the pit at a [`place`](Self::place), if that is below 12.
    #[inline]
    pub fn from_place(place: usize) -> Option<Self> {
        let side = *Side::ALL.get(place / ROW_PITS)?;
        Some(Self { side, pit: Pit::ALL[place % ROW_PITS] })
    }

    /// The pit's index in [`Position::pits`](crate::Position::pits): 0 for `A`, up to 11 for `f`.
    #[inline]
    pub const fn place(self) -> usize {
        self.side as usize * ROW_PITS + self.pit.index()
    }

    pub(crate) const fn pit(self) -> Pit {
        self.pit
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// Why a move can't be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The pit is not the mover's, who is given.
    #[error("it is {0}'s turn")]
    WrongSide(Side),
    /// The pit has no seeds.
    #[error("the pit is empty")]
    EmptyPit,
    /// The move would leave the given side without seeds.
    #[error("you must give {0} seeds")]
    Starves(Side),
    /// The move would capture all of the given side's seeds, which Awari allows only as a last resort.
    #[error("you must not capture all of {0}'s seeds")]
    GrandSlam(Side),
}
