//! Lines of moves as letters, joined (`FfBe`) or spaced (`F f B e`).

use super::record::Record;
use crate::game::{Game, IllegalMove, Move, Position};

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

impl Record {
    /// The main line as joined letters, after the start position unless that is the usual one.
    pub fn to_moves(&self) -> String {
        bare(self.game())
    }
}
