//! When a game ends, how the last seeds are then shared, and the score that follows.

use std::{cmp::Ordering, fmt};

use super::{Board, Lead, Rules, Side};

/// What ended a game. It displays in lower case, such as `no move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Ending {
    /// A store passed 24. The stores are the score.
    Majority,
    /// The mover had no legal move. Each side keeps its row.
    #[strum(to_string = "no move")]
    NoMove,
    /// A board recurred with the same side to move.
    Repetition,
}

impl Ending {
    /// The words that follow "the game ended by".
    pub(crate) const fn cause(self) -> &'static str {
        match self {
            Self::Majority => "majority",
            Self::NoMove => "lack of a legal move",
            Self::Repetition => "repetition",
        }
    }

    /// What ends the game on `board`, if anything. The history is looked at only if it matters.
    #[inline]
    pub(crate) fn at(board: Board, is_repeated: impl FnOnce() -> bool) -> Option<Self> {
        if board.is_decided() {
            Some(Self::Majority)
        } else {
            Self::past_majority(board, is_repeated)
        }
    }

    /// The same when play goes on past 25 seeds, as it does for the tables and for every lead.
    #[inline]
    pub(crate) fn past_majority(board: Board, is_repeated: impl FnOnce() -> bool) -> Option<Self> {
        if board.moves().is_empty() {
            Some(Self::NoMove)
        } else {
            is_repeated().then_some(Self::Repetition)
        }
    }

    /// The mover's lead among the seeds still in the pits, when the game ends so on `board`.
    #[inline]
    pub(crate) fn lead_from_pits(self, board: Board) -> Lead {
        match (self, board.rules()) {
            (Self::Majority, _) | (Self::Repetition, Rules::Awari) => Lead(0),
            (Self::NoMove, _) | (Self::Repetition, Rules::Abapa) => {
                Lead::of(board.own().seeds()) - Lead::of(board.other().seeds())
            }
        }
    }
}

/// A player's final number of seeds. Under Awari it may end in a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Total {
    halves: u8,
}

impl Total {
    /// The total of a player with `store`, who comes out `lead` ahead when `seeds` more are shared.
    pub(crate) const fn of(store: u8, seeds: u8, lead: Lead) -> Self {
        Self { halves: 2 * store + lead.halves_taken(seeds) }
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
        let shared_out = if ending == Ending::Majority { 0 } else { board.seeds() };
        let lead = ending.lead_from_pits(board);
        let own = Total::of(board.own().store(), shared_out, lead);
        let other = Total::of(board.other().store(), shared_out, -lead);
        match board.mover() {
            Side::South => Self { ending, south: own, north: other },
            Side::North => Self { ending, south: other, north: own },
        }
    }

    /// Scores a game that the players agree to stop: each keeps their row, as when there is no move.
    pub(crate) fn agreed(board: Board) -> Self {
        Self::new(board, Ending::NoMove)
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
    pub(crate) fn lead(self, side: Side) -> Lead {
        Lead((self.total(side).halves.cast_signed() - self.total(!side).halves.cast_signed()) / 2)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.south, self.north)
    }
}
