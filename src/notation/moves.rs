//! Moves as text: as letters, joined (`FfBe`) or spaced (`F f B e`), as squares, and as numbers.

use std::fmt;

use super::text::quoted;
use crate::game::{Game, IllegalMove, Move, PITS, Pit, Position, ROW_PITS, Side, landing};

/// Why a line of moves can't be played. `number` counts plies from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LineError {
    #[error("move {number} is {letter:?}, not a letter from A to F or a to f")]
    NotAMove { number: usize, letter: char },
    #[error("illegal move {chosen} (move {number}): {reason}")]
    Illegal { number: usize, chosen: Move, reason: IllegalMove },
}

pub(crate) fn parse_moves(text: &str) -> Result<Vec<Move>, LineError> {
    let letters = text.chars().filter(|letter| !letter.is_whitespace());
    (1..)
        .zip(letters)
        .map(|(number, letter)| {
            Move::from_letter(letter).ok_or(LineError::NotAMove { number, letter })
        })
        .collect()
}

/// Plays the moves for as long as the pits allow them, past the game's end too.
pub(crate) fn play_line(game: &mut Game, moves: &[Move]) -> Result<(), LineError> {
    (1..).zip(moves).try_for_each(|(number, &chosen)| {
        game.play_on(chosen).map_err(|reason| LineError::Illegal { number, chosen, reason })
    })
}

pub(crate) fn joined(moves: &[Move]) -> String {
    moves.iter().map(|chosen| chosen.letter()).collect()
}

pub(crate) fn spaced(moves: &[Move]) -> String {
    moves.iter().flat_map(|chosen| [' ', chosen.letter()]).skip(1).collect()
}

/// A game's moves as letters, after its start position unless that is the usual one.
pub(crate) fn bare(game: &Game) -> String {
    let (start, moves) = (game.start(), joined(game.moves()));
    let is_usual = start == Position::start(start.rules()) && !moves.is_empty();
    if is_usual { moves } else { format!("{start} {moves}").trim_end().to_owned() }
}

/// A pit as PlayStrategy names it, by file and rank. A to F are `a1` to `f1`, and a to f are `f2` to `a2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square(pub Move);

impl Square {
    /// Where the last seed of a legal move falls.
    pub fn last_sown(before: Position, chosen: Move) -> Self {
        let last = landing(chosen.place(), before.pits()[chosen.place()].into());
        Self(Move::from_place(last).expect("a seed lands in a pit"))
    }

    /// The square that `text` begins with.
    pub fn read(text: &str) -> Option<Self> {
        let file = Move::from_letter(text.chars().next()?)?.pit().index();
        match text.as_bytes().get(1)? {
            b'1' => Move::from_place(file).map(Self),
            b'2' => Move::from_place(PITS - 1 - file).map(Self),
            _ => None,
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.0.place();
        let (file, rank) = if place < ROW_PITS { (place, 1) } else { (PITS - 1 - place, 2) };
        write!(f, "{}{rank}", char::from(b'a' + file as u8))
    }
}

/// A way to number the pits, in the direction of sowing. It is written as `0-11`, `1-6` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(parse_err_ty = UnknownNumbering, parse_err_fn = UnknownNumbering::of)]
#[non_exhaustive]
pub enum Numbering {
    /// A is 0 and f is 11.
    #[strum(serialize = "0-11")]
    ZeroToEleven,
    /// A is 1 and f is 12.
    #[strum(serialize = "1-12")]
    OneToTwelve,
    /// A and a are 0, as in OpenSpiel.
    #[strum(serialize = "0-5")]
    ZeroToFive,
    /// A and a are 1, as on score sheets.
    #[strum(serialize = "1-6")]
    OneToSix,
}

impl Numbering {
    pub(super) const ALL: [Self; 4] =
        [Self::ZeroToEleven, Self::OneToTwelve, Self::ZeroToFive, Self::OneToSix];

    /// The move that a number names, with `mover` to play.
    pub(super) fn pit(self, number: usize, mover: Side) -> Option<Move> {
        match self {
            Self::ZeroToEleven => Move::from_place(number),
            Self::OneToTwelve => Move::from_place(number.checked_sub(1)?),
            Self::ZeroToFive => Some(Move::new(mover, Pit::new(number)?)),
            Self::OneToSix => Some(Move::new(mover, Pit::new(number.checked_sub(1)?)?)),
        }
    }

    /// Such as `1 to 6 on each side`.
    pub(crate) fn in_words(self) -> String {
        let is_by_side = matches!(self, Self::ZeroToFive | Self::OneToSix);
        self.to_string().replace('-', " to ") + if is_by_side { " on each side" } else { "" }
    }
}

/// A name that is no numbering's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown numbering {0}: expected 1-6, 0-5, 1-12 or 0-11")]
pub struct UnknownNumbering(String);

impl UnknownNumbering {
    fn of(name: &str) -> Self {
        Self(quoted(name))
    }
}
