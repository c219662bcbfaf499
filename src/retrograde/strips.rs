//! How the builder lays a layer out in memory, with a byte for each entry.
//!
//! A *matrix* is the boards with one number of seeds in the opponent's row. It is cut into *strips*,
//! each of 64 neighbouring opponent's rows against every mover's row. A strip has a *line* for each
//! mover's row, and a line has a *lane* for each opponent's row.

use std::{io, ops::Range};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use crate::{
    endgame::index::{Layout, matrix_row_count, row_count},
    system::zeroed_pages,
};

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

/// Memory for some strips at a time.
pub(super) struct StripMemory(MmapMut);

/// A strip in memory.
pub(super) struct StripBuffer<'a> {
    pub strip: Strip,
    pub lines: &'a mut [Line],
}

impl StripMemory {
    pub fn new(bytes: usize) -> io::Result<Self> {
        zeroed_pages(bytes.max(size_of::<Line>())).map(Self)
    }

    /// Lays `strips` out from its start. They hold whatever was there.
    pub fn lay_out(&mut self, strips: impl IntoIterator<Item = Strip>) -> Vec<StripBuffer<'_>> {
        let mut rest: &mut [Line] = bytemuck::cast_slice_mut(&mut self.0);
        let lay_out = |strip: Strip| StripBuffer {
            strip,
            lines: rest.split_off_mut(..strip.lines).expect("the plan has left room"),
        };
        strips.into_iter().map(lay_out).collect()
    }

    /// The bytes of `strips`, as [`lay_out`](Self::lay_out) lays them out.
    pub fn bytes(&mut self, strips: &[Strip]) -> &mut [u8] {
        &mut self.0[..strips.iter().map(|strip| strip.bytes()).sum()]
    }
}

/// A strip's lines, if it is among `buffers`, whose numbers must be evenly spaced.
pub(super) fn find<'a>(buffers: &'a [StripBuffer<'_>], strip: Strip) -> Option<&'a [Line]> {
    let first = buffers.first()?.strip.number;
    let step = buffers.get(1).map_or(1, |second| second.strip.number - first);
    let found = buffers.get(strip.number.checked_sub(first)? / step)?;
    (found.strip.number == strip.number).then_some(found.lines)
}
