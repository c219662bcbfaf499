//! Judges a board without searching.

use crate::game::{Board, Row};

/// The mover's expected final lead, in hundredths of a seed.
pub(crate) fn evaluate(board: Board) -> i32 {
    worth(board.own()) - worth(board.other())
}

/// Captured seeds count most; seeds at home and a choice of moves tend to win more.
fn worth(row: Row) -> i32 {
    100 * i32::from(row.store()) + 15 * i32::from(row.seeds()) + 25 * row.occupied().len() as i32
}
