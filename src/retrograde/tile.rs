//! The unit of work: some opponent's rows against every mover's row.
//!
//! For one mover's row and move, the successors of neighbouring opponent's rows are neighbouring
//! entries, so their values are gathered with vector operations, a strip of mover's rows at a
//! time. The boards themselves are stored the other way round, so the strip is then transposed.

use std::{array, ops::Range};

use arrayvec::ArrayVec;
use wide::u8x16;

use crate::{
    endgame::index::{self, Layout, has_matrix_row, row_count, rows, rows_from},
    game::{Board, Pit, ROW_PITS, Row, Rules},
};

/// Entries in a vector.
pub(super) const LANES: usize = 16;
/// Opponent's rows in a tile.
pub(super) const TILE_ROWS: usize = 2048;
/// Mover's rows in a strip: a cache line of the result.
pub(super) const STRIP_ROWS: usize = 64;
/// Stands for no successor. Only the least value among successors counts, so this never does.
pub(super) const NONE: u8 = u8::MAX;

/// One mover's row against a tile's opponent's rows. It is a cache line longer than it need be, or
/// all the rows of a strip would compete for the same few places in the cache.
pub(super) type Gathered = [u8x16; (TILE_ROWS + 64) / LANES];

/// How far a move sows past the mover's row. Moves of equal reach change the opponent's row alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Reach(u8);

impl Reach {
    /// Pits in a lap, which skips the pit that was emptied.
    const LAP: u8 = 11;

    pub fn of(own: Row, pit: Pit) -> Self {
        let to_row_end = (ROW_PITS - 1 - pit.index()) as u8;
        Self(own.seeds_in(pit).saturating_sub(to_row_end))
    }

    /// Every reach that a row of `seeds` seeds can have.
    pub fn up_to(seeds: u8) -> impl Iterator<Item = Self> {
        (0..=seeds).map(Self)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The same for all moves that come home on the same lap.
    pub fn shortest_alike(self) -> Self {
        let in_lap = self.0.saturating_sub(1) % Self::LAP;
        Self(self.0 - in_lap.saturating_sub(ROW_PITS as u8))
    }

    /// Plays a move of this reach. Only the opponent's row and the capture mean anything.
    pub fn sow(self, other: Row, rules: Rules) -> Board {
        let own = Row::new([0, 0, 0, 0, 0, self.0], 0);
        index::bare_board(own, other, rules).play(Pit::ALL[ROW_PITS - 1])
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
    let board = index::bare_board(own, Row::new([0; ROW_PITS], 0), Rules::Abapa);
    own.occupied().map(move |pit| (Reach::of(own, pit).shortest_alike(), board.play(pit).other()))
}

pub(super) struct Tile {
    pub own_seeds: u8,
    first: Row,
    /// For each opponent's row, whether it has a matrix row.
    is_stored: Vec<bool>,
    entries: Range<usize>,
}

impl Tile {
    /// The tiles of a layer, in order of entry.
    pub fn all(layout: &Layout) -> Vec<Self> {
        let (mut tiles, mut start) = (Vec::new(), 0);
        for other_seeds in 0..=layout.seeds() {
            let own_seeds = layout.seeds() - other_seeds;
            for first in rows(other_seeds).step_by(TILE_ROWS) {
                let is_stored: Vec<_> =
                    rows_from(first).take(TILE_ROWS).map(has_matrix_row).collect();
                let stored = is_stored.iter().filter(|&&has_matrix_row| has_matrix_row).count();
                let entries = start..start + stored * row_count(own_seeds);
                start = entries.end;
                tiles.push(Self { own_seeds, first, is_stored, entries });
            }
        }
        tiles
    }

    pub fn entries(&self) -> Range<usize> {
        self.entries.clone()
    }

    /// The opponent's rows.
    pub fn others(&self) -> impl Iterator<Item = Row> + use<> {
        rows_from(self.first).take(TILE_ROWS)
    }

    /// Has `gather` fill in each strip of mover's rows, and hands `store` the results in runs, each with its
    /// place among the tile's entries.
    #[inline]
    pub fn transpose(
        &self,
        mut gather: impl FnMut(&[Row], &mut [Gathered]),
        mut store: impl FnMut(usize, &[u8]),
    ) {
        let (width, vectors) = (row_count(self.own_seeds), self.is_stored.len().div_ceil(LANES));
        let mut strip: Vec<Gathered> = vec![[u8x16::splat(NONE); _]; STRIP_ROWS];
        let mut owns = rows(self.own_seeds);
        for column in (0..width).step_by(STRIP_ROWS) {
            let columns = STRIP_ROWS.min(width - column);
            strip.iter_mut().for_each(|gathered| gathered[..vectors].fill(u8x16::splat(NONE)));
            gather(&owns.by_ref().take(columns).collect::<ArrayVec<_, STRIP_ROWS>>(), &mut strip);
            let mut at = column;
            let mut runs = [[u8x16::splat(NONE); STRIP_ROWS / LANES]; LANES];
            for (vector, is_stored) in self.is_stored.chunks(LANES).enumerate() {
                for (part, square) in
                    strip.chunks_exact(LANES).take(columns.div_ceil(LANES)).enumerate()
                {
                    let turned = transposed(array::from_fn(|row| square[row][vector]));
                    runs.iter_mut().zip(turned).for_each(|(run, lanes)| run[part] = lanes);
                }
                for (run, _) in
                    runs.iter().zip(is_stored).filter(|(_, has_matrix_row)| **has_matrix_row)
                {
                    let run: &[u8; STRIP_ROWS] = bytemuck::cast_ref(run);
                    // A length known at compile time lets `store` use whole vectors.
                    if columns == STRIP_ROWS {
                        store(at, run)
                    } else {
                        store(at, &run[..columns])
                    }
                    at += width;
                }
            }
        }
    }
}

/// Four perfect shuffles transpose sixteen vectors of sixteen bytes.
#[inline(always)]
fn transposed(square: [u8x16; LANES]) -> [u8x16; LANES] {
    #[inline(always)]
    fn shuffled(rows: [u8x16; LANES]) -> [u8x16; LANES] {
        let mut mixed = rows;
        for row in 0..LANES / 2 {
            mixed[2 * row] = u8x16::unpack_low(rows[row], rows[row + LANES / 2]);
            mixed[2 * row + 1] = u8x16::unpack_high(rows[row], rows[row + LANES / 2]);
        }
        mixed
    }
    shuffled(shuffled(shuffled(shuffled(square))))
}
