//! The boards that lead to a node, for the repetition rule.

use crate::game::{Board, Game, ROW_PITS};

/// Seeds only move forwards, so a board comes back only after every pit has been sown.
const SHORTEST_CYCLE: usize = 2 * ROW_PITS;

/// The game since its last capture, then the line being searched.
pub(super) struct Path(Vec<Board>);

impl Path {
    /// Ends with the game's present board.
    pub fn new(game: &Game) -> Self {
        let mut boards: Vec<Board> = game.repeatable_boards().collect();
        boards.reverse();
        boards.push(game.position().board());
        Self(boards)
    }

    pub fn push(&mut self, board: Board) {
        self.0.push(board);
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Whether a capture led from the last board to its child `board`.
    #[inline]
    pub fn is_capture(&self, board: Board) -> bool {
        self.0.last().is_some_and(|&parent| board.captured_since(parent) > 0)
    }

    /// Whether `board`, a child of the last one, has occurred. Only every other board has its mover,
    /// and none from before a capture has its stores.
    #[inline]
    pub fn repeats(&self, board: Board) -> bool {
        let stores = |board: Board| (board.own().store(), board.other().store());
        let same_mover = self.0.iter().rev().skip(SHORTEST_CYCLE - 1).step_by(2);
        same_mover.take_while(|&&earlier| stores(earlier) == stores(board)).any(|&b| b == board)
    }
}
