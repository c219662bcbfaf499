//! What a finished game comes to.

use std::{fmt, ops::AddAssign, time::Duration};

use serde::{Deserialize, Serialize};

use super::schedule::Fixture;
use crate::game::{Ending, Move, Position, Side};

/// What ended a game: the rules, an adjudication that the user asked for, or an engine's fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Majority,
    NoMove,
    Repetition,
    Resignation,
    MoveLimit,
    Time,
    IllegalMove,
    Crash,
    Hang,
    Flood,
}

impl Cause {
    pub const ALL: [Self; 10] = [
        Self::Majority,
        Self::NoMove,
        Self::Repetition,
        Self::Resignation,
        Self::MoveLimit,
        Self::Time,
        Self::IllegalMove,
        Self::Crash,
        Self::Hang,
        Self::Flood,
    ];

    /// The name in game files, which must never change.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Majority => "majority",
            Self::NoMove => "no move",
            Self::Repetition => "repetition",
            Self::Resignation => "resignation",
            Self::MoveLimit => "move limit",
            Self::Time => "time",
            Self::IllegalMove => "illegal move",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
        }
    }

    pub const fn is_forfeit(self) -> bool {
        matches!(self, Self::Time | Self::IllegalMove | Self::Crash | Self::Hang | Self::Flood)
    }
}

impl From<Ending> for Cause {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Majority => Self::Majority,
            Ending::NoMove => Self::NoMove,
            Ending::Repetition => Self::Repetition,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The time that an engine took over its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Thinking {
    pub moves: u64,
    pub total: Duration,
    pub longest: Duration,
}

impl Thinking {
    pub const fn of_move(time: Duration) -> Self {
        Self { moves: 1, total: time, longest: time }
    }
}

impl AddAssign for Thinking {
    fn add_assign(&mut self, more: Self) {
        self.moves = self.moves.saturating_add(more.moves);
        self.total = self.total.saturating_add(more.total);
        self.longest = self.longest.max(more.longest);
    }
}

/// A value for each side of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BySide<T>(pub [T; 2]);

pub(super) const SIDES: [Side; 2] = [Side::South, Side::North];

impl<T> std::ops::Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> std::ops::IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}

/// All that the report needs of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameSummary {
    pub fixture: Fixture,
    pub winner: Option<Side>,
    pub cause: Cause,
    pub thinking: BySide<Thinking>,
    /// The moves that the engines chose, after the opening.
    pub moves: Vec<Move>,
    pub end: Position,
}
