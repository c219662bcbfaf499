//! Whether a game has run dry, which is where people stop.

use rustc_hash::FxHashSet;

use crate::game::Position;

/// Every board of up to eight seeds, with either side to move, fits.
const MAX_BOARDS: usize = 200_000;

/// True only if no series of moves, however foolish, leads to a capture.
pub(crate) fn no_capture_can_happen(position: Position) -> bool {
    let (mut seen, mut open) = (FxHashSet::default(), vec![position.board()]);
    while let Some(board) = open.pop() {
        for next in board.moves().map(|pit| board.play(pit)) {
            if next.captured_since(board) > 0 || seen.len() >= MAX_BOARDS {
                return false;
            }
            open.extend(seen.insert(next).then_some(next));
        }
    }
    true
}
