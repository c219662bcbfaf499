//! Why text can't be read.

use std::fmt;

use super::{limits::MAX_MIB, numbering::Numbering};
use crate::game::{IllegalMove, Move, WrongSeedCount};

const FORMS: &str = "a position is written as 4-4-4-4-4-4-4-4-4-4-4-4-0-0-S (pits A to f, \
    South's store, North's store, S or N to move) or as 4S,4S,4S,4S,4S,4S/4S,4S,4S,4S,4S,4S 0 0 S, \
    and moves as FfBe, 1. F f 2. B e, d1e2 c2b1 or pit numbers";

/// A game, or a position, that can't be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    line: Option<usize>,
    pub(super) cause: Cause,
}

impl ReadError {
    /// The line of the file, counted from 1, if the error has one.
    pub const fn line(&self) -> Option<usize> {
        self.line
    }

    /// Whether this is a game of something else, such as chess, and not a damaged game of Oware.
    pub const fn is_foreign(&self) -> bool {
        matches!(self.cause, Cause::Foreign(_))
    }

    /// Whether the rest of the input could not be looked at, so that games may be missing.
    pub const fn is_fatal(&self) -> bool {
        matches!(self.cause, Cause::Io(_) | Cause::TooLarge)
    }

    /// The numberings of the pits to choose from, if the error is that several give a legal game.
    pub fn numberings(&self) -> &[Numbering] {
        match &self.cause {
            Cause::Ambiguous { numberings, .. } => numberings,
            _ => &[],
        }
    }
}

/// In messages a "move" is a ply, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("bad position {0}: {1}")]
    Position(String, SetupError),
    #[error("{0} is no position and no moves that Bonduc reads: {FORMS}")]
    UnknownForm(String),
    #[error("there is no game in it, only text such as {0}: {FORMS}")]
    OnlyText(String),
    #[error("{0} is not a move")]
    NotAMove(String),
    #[error("illegal move {chosen} (move {number}): {reason}")]
    Illegal { number: usize, chosen: Move, reason: IllegalMove },
    #[error("move {number} is {written}, but the last seed from that pit falls on {last}")]
    WrongLastPit { number: usize, written: String, last: String },
    #[error("{0}, if the pits count {words}", words = .1.in_words())]
    InNumbering(Box<Self>, Numbering),
    #[error("the numbers can be read in more than one way: {readings}")]
    Ambiguous { readings: String, numberings: Vec<Numbering> },
    #[error("a {0} is opened and never closed")]
    Unclosed(&'static str),
    #[error("{0:?} closes nothing")]
    Unopened(char),
    #[error("{0} is not a tag, such as [South \"Name\"]")]
    Tag(String),
    #[error("the variant is {0}, not Oware Abapa or Awari")]
    Foreign(String),
    #[error("there are more than {1} {0}")]
    TooMany(&'static str, usize),
    #[error("a game is larger than {MAX_MIB} MiB")]
    TooLarge,
    #[error("a game begins at move {0}, with no position to start from")]
    LateStart(u16),
    #[error("there is no game in it")]
    NoGame,
    #[error("expected moves alone")]
    NotMoves,
    /// The source of the text failed.
    #[error("{0}")]
    Io(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SetupError {
    #[error("expected 12 pits, 2 stores and S or N, but it begins with {0} numbers")]
    Count(usize),
    #[error("field {0} is {1}, not a number of seeds")]
    Seeds(usize, String),
    #[error("the side to move is {0}, not S or N")]
    Side(String),
    #[error("the pits hold {0} seeds, more than 48")]
    TooManySeeds(u32),
    #[error("{0} is not a row of six pits, such as 4S,2,1S,12S,1")]
    Row(String),
    #[error(transparent)]
    Sum(#[from] WrongSeedCount),
}

impl Cause {
    pub const fn at(self, line: usize) -> ReadError {
        ReadError { line: Some(line), cause: self }
    }
}

impl From<Cause> for ReadError {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        self.cause.fmt(f)
    }
}
