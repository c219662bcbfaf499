//! A board with its history.

use crate::game::{Board, Ending, Game, Lead, Pit, PitSet};

/// Where solving starts. Unlike a [`Game`], it plays on past a majority, and its stores may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub board: Board,
    /// The boards before it since the last capture.
    pub earlier: Vec<Board>,
}

impl Root {
    pub fn of(game: &Game) -> Self {
        Self { board: game.position().board(), earlier: game.repeatable_boards().collect() }
    }

    pub fn play(&mut self, pit: Pit) {
        let next = self.board.play(pit);
        if next.captured_since(self.board) == 0 {
            self.earlier.push(self.board);
        } else {
            self.earlier.clear();
        }
        self.board = next;
    }

    /// The mover's lead from the pits, if play has ended.
    pub fn ending(&self) -> Option<Lead> {
        let ending = Ending::past_majority(self.board, || self.earlier.contains(&self.board))?;
        Some(ending.lead_from_pits(self.board))
    }

    /// The legal moves: none if play has ended.
    pub fn moves(&self) -> PitSet {
        if self.ending().is_some() { PitSet::EMPTY } else { self.board.moves() }
    }
}
