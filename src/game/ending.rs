//! The one place that knows when a game ends, and how the last seeds are then shared.

use super::{Board, Lead, Rules};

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
    /// What completes "the game ended by".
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
