//! Which moves have been best before, to guess at a node's best before looking at any child.

use super::params;
use crate::game::{Board, Pit, ROW_PITS};

/// Larger heaps count as this one.
const MAX_HEAP: usize = 15;
/// The merit of a move that is always best.
const CERTAIN: i16 = 1 << 12;

/// A move is known by its place, its heap, and whether the next pit is empty.
pub(super) struct History([i16; 2 * ROW_PITS * (MAX_HEAP + 1) * 2]);

impl History {
    pub const fn new() -> Self {
        Self([0; _])
    }

    /// How often the move has lately been best, when it could be played.
    #[inline]
    pub fn merit(&self, board: Board, pit: Pit) -> i16 {
        self.0[Self::index(board, pit)]
    }

    #[inline]
    pub fn reward(&mut self, board: Board, best: Pit) {
        for pit in board.moves() {
            let merit = &mut self.0[Self::index(board, pit)];
            *merit += (CERTAIN * i16::from(pit == best) - *merit) >> params::HISTORY_INERTIA;
        }
    }

    #[inline]
    fn index(board: Board, pit: Pit) -> usize {
        let heap = usize::from(board.own().seeds_in(pit)).min(MAX_HEAP);
        let next = Pit::new(pit.index() + 1).map_or(0, |next| board.own().seeds_in(next));
        let place = board.mover() as usize * ROW_PITS + pit.index();
        (place * (MAX_HEAP + 1) + heap) * 2 + usize::from(next == 0)
    }
}
