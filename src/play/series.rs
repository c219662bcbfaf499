//! A match of several games, as tournaments play it.

use crate::game::{GameResult, Side};

/// The best of so many games. Draws don't count, and the sides alternate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Series {
    best_of: u32,
    /// The person's side in the next game.
    pub side: Side,
    /// The person's wins and losses.
    pub won: u32,
    pub lost: u32,
}

impl Series {
    pub const fn new(best_of: u32, side: Side) -> Self {
        Self { best_of, side, won: 0, lost: 0 }
    }

    /// Counts a game, which a draw leaves without a winner.
    pub fn add(&mut self, winner: Option<Side>) {
        self.won += u32::from(winner == Some(self.side));
        self.lost += u32::from(winner == Some(!self.side));
        self.side = !self.side;
    }

    /// The person's result, once the match is decided.
    pub fn result(&self) -> Option<GameResult> {
        let result = if self.won > self.lost { GameResult::Win } else { GameResult::Loss };
        (self.won.max(self.lost) > self.best_of / 2).then_some(result)
    }
}
