//! A move in two halves, one for each row. That is what lets many boards move at once.

use crate::{
    endgame::index::bare_board,
    game::{Board, LAP, Pit, ROW_PITS, Row, Rules},
};

/// How far a move sows past the mover's row. Moves of equal reach change the opponent's row alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Reach(u8);

impl Reach {
    const LAP: u8 = LAP as u8;

    fn of(own: Row, pit: Pit) -> Self {
        let to_row_end = (ROW_PITS - 1 - pit.index()) as u8;
        Self(own.seeds_in(pit).saturating_sub(to_row_end)).shortest_alike()
    }

    /// Every reach that a row of `seeds` seeds can have.
    pub fn up_to(seeds: u8) -> impl Iterator<Item = Self> {
        (0..=seeds).map(Self).filter(|&reach| reach == reach.shortest_alike())
    }

    /// Its place in [`up_to`](Self::up_to).
    pub fn index(self) -> usize {
        const ALIKE: u8 = Reach::LAP - ROW_PITS as u8 - 1;
        usize::from(self.0 - self.0.saturating_sub(1) / Self::LAP * ALIKE)
    }

    /// The seeds that the opponent's row gets.
    pub fn seeds_given(self) -> u8 {
        let pits = ROW_PITS as u8;
        self.0 / Self::LAP * pits + pits.min(self.0 % Self::LAP)
    }

    /// The same for all moves that come home on the same lap.
    fn shortest_alike(self) -> Self {
        let in_lap = self.0.saturating_sub(1) % Self::LAP;
        Self(self.0 - in_lap.saturating_sub(ROW_PITS as u8))
    }

    /// Plays a move of this reach. Only the opponent's row and the capture mean anything.
    pub fn sow(self, other: Row, rules: Rules) -> Board {
        let own = Row::new([0, 0, 0, 0, 0, self.0], 0);
        bare_board(own, other, rules).play(Pit::ALL[ROW_PITS - 1])
    }
}

/// Whether the move that led here from a board without stores goes on in the same layer. One that
/// leaves the next mover no seeds is illegal or ends the game.
#[inline]
pub(super) fn stays_in_layer(after: Board) -> bool {
    after.other().store() == 0 && !after.own().is_empty()
}

/// The moves of a row, each with the row that it leaves.
pub(super) fn row_moves(own: Row) -> impl Iterator<Item = (Reach, Row)> {
    let board = bare_board(own, Row::new([0; ROW_PITS], 0), Rules::Abapa);
    own.occupied().map(move |pit| (Reach::of(own, pit), board.play(pit).other()))
}
