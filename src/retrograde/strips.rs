//! How the builder lays a layer out, with a byte for each entry.
//!
//! A *strip* is 64 neighbouring opponent's rows against every mover's row. It has a *line* for each
//! mover's row, and the line has a *lane* for each opponent's row.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::endgame::index::{Layout, matrix_row_count, row_count};

pub(super) const LANES: usize = 64;

/// A cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u8; LANES]);

#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    /// Among all those of the layer, which are in order of entry.
    pub number: usize,
    /// The seeds in the opponent's row.
    pub matrix: u8,
    /// Its number within the matrix.
    pub block: usize,
    pub lines: usize,
    /// Those in use. The last strip of a matrix has some to spare.
    pub lanes: usize,
    pub first_entry: u64,
}

impl Strip {
    pub fn bytes(self) -> usize {
        self.lines * LANES
    }

    pub fn entries(self) -> Range<u64> {
        self.first_entry..self.entry(0, self.lanes)
    }

    pub fn entry(self, line: usize, lane: usize) -> u64 {
        self.first_entry + (lane * self.lines + line) as u64
    }

    /// The line and the lane of one of its entries.
    pub fn place(self, entry: u64) -> (usize, usize) {
        let at = (entry - self.first_entry) as usize;
        (at % self.lines, at / self.lines)
    }
}

/// The strips of a layer.
pub(super) struct Strips {
    pub layout: Layout,
    pub all: Vec<Strip>,
    /// The strips' numbers, by matrix.
    matrices: Vec<Range<usize>>,
}

impl Strips {
    pub fn new(seeds: u8) -> Self {
        let (layout, mut all, mut matrices) = (Layout::new(seeds), Vec::new(), Vec::new());
        for matrix in 0..=seeds {
            let (first, rows, lines) =
                (all.len(), matrix_row_count(matrix), row_count(seeds - matrix));
            all.extend((0..rows.div_ceil(LANES)).map(|block| Strip {
                number: first + block,
                matrix,
                block,
                lines,
                lanes: LANES.min(rows - block * LANES),
                first_entry: layout.matrix(matrix).start + (block * LANES * lines) as u64,
            }));
            matrices.push(first..all.len());
        }
        Self { layout, all, matrices }
    }

    pub fn seeds(&self) -> u8 {
        self.layout.seeds()
    }

    pub fn of_matrix(&self, matrix: u8) -> &[Strip] {
        &self.all[self.matrices[usize::from(matrix)].clone()]
    }
}
