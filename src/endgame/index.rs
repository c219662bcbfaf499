//! Where each board lies in its layer.
//!
//! A layer holds the boards with one number of seeds. It is a series of matrices, one for each
//! number of seeds in the opponent's row. The opponent's pits choose the matrix row, and the
//! mover's the column. A move empties a pit, so six full pits on the opponent's side follow
//! no move, and get no matrix row.

use std::{iter, ops::Range};

use crate::game::{ALL_SEEDS, Board, ROW_PITS, Row, Rules, Side};

const ONES: u64 = 0x0101_0101_0101_0101;
/// Added to a count of seeds in [`TERMS`], to leave out the rows without an empty pit.
const SKIP_FULL: usize = 64;

/// `TERMS[i][s]`: the ways to put fewer than `s` seeds in the pits after pit `i`.
static TERMS: [[u32; 256]; ROW_PITS - 1] = {
    let mut terms = [[0; 256]; ROW_PITS - 1];
    let mut entry = 0;
    while entry < terms.len() * SKIP_FULL {
        let (pit, seeds) = (entry / SKIP_FULL, entry % SKIP_FULL);
        let pits = (ROW_PITS - 1 - pit) as u64;
        let all = choose(seeds as u64 + pits - 1, pits);
        let full = choose((seeds as u64).saturating_sub(1), pits);
        terms[pit][seeds] = all as u32;
        terms[pit][seeds + SKIP_FULL] = (all - full) as u32;
        entry += 1;
    }
    terms
};

const fn choose(n: u64, k: u64) -> u64 {
    let (mut ways, mut taken) = (1, 0);
    while taken < k {
        ways = ways * n.saturating_sub(taken) / (taken + 1);
        taken += 1;
    }
    ways
}

/// The boards with `seeds` seeds, stored or not.
pub(crate) const fn board_count(seeds: u8) -> u64 {
    choose(seeds as u64 + 11, 11)
}

/// The rows with `seeds` seeds.
pub(crate) const fn row_count(seeds: u8) -> usize {
    choose(seeds as u64 + 5, 5) as usize
}

/// The rows with `seeds` seeds and an empty pit.
pub(crate) const fn matrix_row_count(seeds: u8) -> usize {
    row_count(seeds) - choose(seeds.saturating_sub(1) as u64, 5) as usize
}

/// The rows with `seeds` seeds, by [`rank`].
pub(crate) fn rows(seeds: u8) -> impl Iterator<Item = Row> + Clone {
    iter::successors(Some(Row::new([seeds, 0, 0, 0, 0, 0], 0)), |row| {
        let mut pits = row.pits();
        let from = pits[..ROW_PITS - 1].iter().rposition(|&seeds| seeds > 0)?;
        pits[from] -= 1;
        pits[from + 1] = std::mem::take(&mut pits[ROW_PITS - 1]) + 1;
        Some(Row::new(pits, 0))
    })
}

/// The rows with `seeds` seeds and an empty pit, by [`matrix_row`].
pub(crate) fn matrix_rows(seeds: u8) -> impl Iterator<Item = Row> {
    rows(seeds).filter(|&row| has_matrix_row(row))
}

#[inline]
fn word(row: Row) -> u64 {
    let [a, b, c, d, e, f] = row.pits();
    u64::from_le_bytes([a, b, c, d, e, f, 0, 0])
}

/// Byte `i` is the number of seeds after pit `i`.
#[inline]
fn seeds_after(row: Row) -> u64 {
    u64::from(row.seeds()) * ONES - word(row).wrapping_mul(ONES)
}

#[inline]
fn sum_of_terms(counts: u64) -> usize {
    iter::zip(&TERMS, counts.to_le_bytes()).map(|(terms, s)| terms[usize::from(s)] as usize).sum()
}

/// A row's place among those of its size, the fullest first pit first. Sowing into a row keeps
/// this order, so it maps runs of rows onto runs.
#[inline]
pub(crate) fn rank(row: Row) -> usize {
    sum_of_terms(seeds_after(row))
}

/// A row's place among those of its size that have an empty pit.
#[inline]
pub(crate) fn matrix_row(row: Row) -> usize {
    let empty_pits = !(word(row) + 0x7F * ONES) & (0x80 * ONES);
    let up_to_first_empty = empty_pits ^ (empty_pits - 1);
    sum_of_terms(seeds_after(row) | up_to_first_empty & (SKIP_FULL as u64 * ONES))
}

#[inline]
pub(crate) fn has_matrix_row(row: Row) -> bool {
    row.occupied().len() < ROW_PITS
}

/// A board without stores or colour, as the tables see it.
pub(crate) fn bare_board(own: Row, other: Row, rules: Rules) -> Board {
    Board::new(Row::new(own.pits(), 0), Row::new(other.pits(), 0), Side::South, rules)
}

/// The matrices of one layer.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    seeds: u8,
    /// By the seeds in the opponent's row. Padded, so that a mask stands in for a bounds check.
    matrices: [Matrix; 64],
}

#[derive(Clone, Copy, Debug, Default)]
struct Matrix {
    start: u64,
    width: u64,
}

impl Layout {
    pub fn new(seeds: u8) -> Self {
        assert!(seeds <= ALL_SEEDS);
        let mut matrices = [Matrix::default(); 64];
        for other in 0..=seeds {
            let at = usize::from(other);
            matrices[at].width = row_count(seeds - other) as u64;
            matrices[at + 1].start =
                matrices[at].start + matrices[at].width * matrix_row_count(other) as u64;
        }
        Self { seeds, matrices }
    }

    pub fn seeds(&self) -> u8 {
        self.seeds
    }

    pub fn entries(&self) -> u64 {
        self.matrix(self.seeds).end
    }

    /// The entries whose opponent's row holds `other` seeds.
    pub fn matrix(&self, other: u8) -> Range<u64> {
        self.matrices[usize::from(other)].start..self.matrices[usize::from(other) + 1].start
    }

    /// The first entry with this opponent's row, which must have a matrix row.
    #[inline]
    pub fn matrix_row_start(&self, other: Row) -> u64 {
        let matrix = self.matrices[usize::from(other.seeds()) % 64];
        matrix.start + matrix.width * matrix_row(other) as u64
    }

    /// The entry of a board of this layer, whose opponent's row must have a matrix row.
    #[inline]
    pub fn entry(&self, board: Board) -> u64 {
        self.matrix_row_start(board.other()) + rank(board.own()) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_number_the_boards_in_order() {
        for seeds in [0, 1, 6, 9] {
            let layout = Layout::new(seeds);
            let boards = (0..=seeds).flat_map(matrix_rows).flat_map(|other| {
                rows(seeds - other.seeds()).map(move |own| bare_board(own, other, Rules::Abapa))
            });
            assert!(boards.map(|board| layout.entry(board)).eq(0..layout.entries()));
        }
    }

    #[test]
    fn the_index_reaches_48_seeds() {
        let layout = Layout::new(ALL_SEEDS);
        assert_eq!(board_count(48), 279_871_768_995);
        assert_eq!(layout.entries(), board_count(48) - board_count(42));
        let last = bare_board(Row::new([0; 6], 0), Row::new([0, 0, 0, 0, 0, 48], 0), Rules::Abapa);
        assert_eq!(layout.entry(last), layout.entries() - 1);
        assert!(matrix_rows(48).map(matrix_row).eq(0..matrix_row_count(48)));
    }
}
