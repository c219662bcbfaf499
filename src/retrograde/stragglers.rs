//! The last few open boards of a tile, swept one by one.

use std::{iter, ops::Range};

use wide::u8x16;

use super::{
    plane::{CACHE_LINE, Plane, prefetch},
    tile::{LANES, NONE, Tile, stays_in_layer},
};
use crate::{
    endgame::index::{Layout, bare_board, has_matrix_row, row_count, rows},
    game::{Board, Row, Rules},
};

/// Boards whose successors are asked for before any is read, so that the cache misses overlap.
const BATCH: usize = 64;

/// Finds the board of an entry.
pub(super) struct Directory {
    layout: Layout,
    rules: Rules,
    /// By seeds and rank.
    rows: Vec<Vec<Row>>,
}

impl Directory {
    pub fn new(layout: &Layout, rules: Rules) -> Self {
        let table = |seeds| {
            let mut table = Vec::with_capacity(row_count(seeds));
            table.extend(rows(seeds));
            table
        };
        Self { layout: layout.clone(), rules, rows: (0..=layout.seeds()).map(table).collect() }
    }
}

/// For each cache line of a tile's entries, whether it may hold an open board.
pub(super) struct Stragglers(Vec<bool>);

impl Stragglers {
    pub fn new(tile: &Tile) -> Self {
        Self(vec![true; tile.entries().len().div_ceil(CACHE_LINE)])
    }

    /// Calls `update` on each of the tile's `bounds` that differs from its opposite in `plane`,
    /// with that opposite and the least value in `plane` among the successors in the layer.
    pub fn sweep(
        &mut self,
        directory: &Directory,
        tile: &Tile,
        bounds: &mut [u8],
        plane: &Plane,
        mut update: impl FnMut(&mut u8, u8, u8),
    ) {
        if !self.0.contains(&true) {
            return;
        }
        let (plane, opposites) = (plane.as_ref(), &plane.as_ref()[tile.entries()]);
        let owns = &directory.rows[usize::from(tile.own_seeds)];
        let others: Vec<_> = tile.others().filter(|&row| has_matrix_row(row)).collect();
        let (mut batch, mut successors) = (Vec::new(), Vec::new());
        for at in self.open_entries(bounds, opposites).chunks(BATCH) {
            for &at in at {
                let (matrix_row, column) = (at / owns.len() as u32, at % owns.len() as u32);
                let board =
                    bare_board(owns[column as usize], others[matrix_row as usize], directory.rules);
                let first = successors.len();
                for entry in successor_entries(board, &directory.layout) {
                    prefetch(plane, entry);
                    successors.push(entry);
                }
                batch.push((at as usize, first..successors.len()));
            }
            for (at, moves) in batch.drain(..) {
                let least =
                    successors[moves].iter().fold(NONE, |least, &entry| least.min(plane[entry]));
                update(&mut bounds[at], opposites[at], least);
            }
            successors.clear();
        }
    }

    fn open_entries(&mut self, a: &[u8], b: &[u8]) -> Vec<u32> {
        let mut open = Vec::new();
        for (cache_line, is_open) in self.0.iter_mut().enumerate().filter(|(_, is_open)| **is_open)
        {
            let entries = cache_line * CACHE_LINE..a.len().min((cache_line + 1) * CACHE_LINE);
            let mut differing = differences(a, b, entries.clone());
            *is_open = differing != 0;
            while differing != 0 {
                open.push(entries.start as u32 + differing.trailing_zeros());
                differing &= differing - 1;
            }
        }
        open
    }
}

/// A bit for each of up to 64 entries, set where `a` and `b` differ.
fn differences(a: &[u8], b: &[u8], entries: Range<usize>) -> u64 {
    let ((a, a_rest), (b, b_rest)) = (a[entries.clone()].as_chunks(), b[entries].as_chunks());
    let rest = iter::zip(a_rest, b_rest).rfold(0, |bits, (a, b)| bits << 1 | u64::from(a != b));
    iter::zip(a, b).rfold(rest, |bits, (&a, &b)| {
        bits << LANES | u64::from(!u8x16::new(a).simd_eq(u8x16::new(b)).to_bitmask() as u16)
    })
}

fn successor_entries(board: Board, layout: &Layout) -> impl Iterator<Item = usize> {
    let successors = board.own().occupied().map(move |pit| board.play(pit));
    successors.filter(|&next| stays_in_layer(next)).map(|next| layout.entry(next) as usize)
}
