//! How the builder lays a layer out in memory, with a byte or less for each entry.
//!
//! A *matrix* is the boards with one number of seeds in the opponent's row. It is cut into *strips*,
//! each of 64 neighbouring opponent's rows against every mover's row. A strip has a *line* for each
//! mover's row, and a line has a *lane* for each opponent's row. A *cell* numbers a lane of a
//! line among all those of the layer.

use std::{io, ops::Range};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16, u8x64, u16x8, u16x32};
use memmap2::MmapMut;

use crate::{
    endgame::index::{Layout, matrix_row_count, row_count},
    prefetch::prefetch,
    system::{resized_pages, zeroed_pages},
};

pub(super) const LANES: usize = 64;

/// How far ahead to fetch when reading a strip through. The processor's own fetching stops at the
/// end of each page.
pub(super) const LINES_AHEAD: usize = 64;

/// A cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u8; LANES]);

/// How lines are kept in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Full,
    /// Whole seeds take six bits, so three quarters of a line have room for the fourth in their low bits.
    Narrow,
}

impl Width {
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        match self {
            Self::Full => LANES,
            Self::Narrow => size_of::<NarrowLine>(),
        }
    }

    pub fn other(self) -> Self {
        if self == Self::Full { Self::Narrow } else { Self::Full }
    }
}

type NarrowLine = [[u8; LANES / 4]; 3];

// No bit that is shifted out of a byte is kept, so the shifts can work on wider numbers.
#[inline(always)]
fn widened<S: Simd>(simd: S, narrow: &NarrowLine) -> u8x64<S> {
    let a: u16x8<S> = u8x16::load_array_ref(simd, &narrow[0]).bitcast();
    let b: u16x8<S> = u8x16::load_array_ref(simd, &narrow[1]).bitcast();
    let c: u16x8<S> = u8x16::load_array_ref(simd, &narrow[2]).bitcast();
    let d = (a & 0x0303) << 2 | (b & 0x0303) << 4 | (c & 0x0303) << 6;
    (a.combine(b).combine(c.combine(d)) >> 1 & 0x7E7E).bitcast()
}

#[inline(always)]
fn narrowed<S: Simd>(line: u8x64<S>) -> NarrowLine {
    let (low, high) = (line + line).bitcast::<u16x32<S>>().split();
    let ((a, b), (c, d)) = (low.split(), high.split());
    let [a, b, c] = [a | d >> 2 & 0x0303, b | d >> 4 & 0x0303, c | d >> 6 & 0x0303];
    [a.to_bytes().to_array(), b.to_bytes().to_array(), c.to_bytes().to_array()]
}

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
    first_entry: u64,
    first_cell: u64,
}

impl Strip {
    pub fn bytes(self) -> usize {
        self.lines * LANES
    }

    pub fn cells(self) -> Range<u64> {
        self.first_cell..self.first_cell + self.bytes() as u64
    }

    pub fn entry(self, line: usize, lane: usize) -> u64 {
        self.first_entry + (lane * self.lines + line) as u64
    }

    /// The line and the lane of one of its cells.
    pub fn place(self, cell: u64) -> (usize, usize) {
        let at = (cell - self.first_cell) as usize;
        (at / LANES, at % LANES)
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
            let first_cell = all.last().map_or(0, |strip: &Strip| strip.cells().end);
            all.extend((0..rows.div_ceil(LANES)).map(|block| Strip {
                number: first + block,
                matrix,
                block,
                lines,
                lanes: LANES.min(rows - block * LANES),
                first_entry: layout.matrix(matrix).start + (block * LANES * lines) as u64,
                first_cell: first_cell + (block * LANES * lines) as u64,
            }));
            matrices.push(first..all.len());
        }
        Self { layout, all, matrices }
    }

    pub fn seeds(&self) -> u8 {
        self.layout.seeds()
    }

    pub fn at_cell(&self, cell: u64) -> Strip {
        self.all[self.all.partition_point(|strip| strip.cells().end <= cell)]
    }

    pub fn of_matrix(&self, matrix: u8) -> &[Strip] {
        &self.all[self.matrices[usize::from(matrix)].clone()]
    }
}

/// A strip's lines, to be read.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub bytes: &'a [u8],
    pub width: Width,
}

impl<'a> Lines<'a> {
    pub fn full(lines: &'a [Line]) -> Self {
        Self { bytes: bytemuck::cast_slice(lines), width: Width::Full }
    }

    /// The same, for a caller that knows their `width`. The compiler can then drop the other.
    #[inline(always)]
    pub fn known(self, width: Width) -> Self {
        Self { width, ..self }
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, line: usize) -> u8x64<S> {
        match self.width {
            Width::Full => u8x64::load_array_ref(simd, &self.bytes.as_chunks().0[line]),
            Width::Narrow => widened(simd, &self.bytes.as_chunks().0.as_chunks().0[line]),
        }
    }

    /// A line past the end reads as `missing`.
    #[inline(always)]
    pub fn load_or<S: Simd>(self, simd: S, line: usize, missing: &Line) -> u8x64<S> {
        match self.width {
            Width::Full => u8x64::load_array_ref(
                simd,
                self.bytes.as_chunks().0.get(line).unwrap_or(&missing.0),
            ),
            Width::Narrow if line < self.bytes.len() / size_of::<NarrowLine>() => {
                self.load(simd, line)
            }
            Width::Narrow => u8x64::load_array_ref(simd, &missing.0),
        }
    }

    pub fn get(self, line: usize) -> Line {
        Line(dispatch!(Level::new(), simd => self.load(simd, line).to_array()))
    }

    /// Any line will do, even one past the end.
    #[inline(always)]
    pub fn prefetch(self, line: usize) {
        let start = self.bytes.as_ptr().wrapping_add(line * self.width.bytes());
        prefetch(start);
        if self.width == Width::Narrow {
            prefetch(start.wrapping_add(Width::Narrow.bytes() - 1));
        }
    }

    /// Fills `lines` with these, or with what each lane leaves `of_all`.
    pub fn copy_to(self, lines: &mut [Line], of_all: Option<u8>) {
        dispatch!(Level::new(), simd => for (at, line) in lines.iter_mut().enumerate() {
            self.prefetch(at + LINES_AHEAD);
            let lanes = self.load(simd, at);
            match of_all {
                Some(all) => (u8x64::splat(simd, all) - lanes).store_array(&mut line.0),
                None => lanes.store_array(&mut line.0),
            }
        });
    }
}

/// A strip in memory.
pub(super) struct StripBuffer<'a> {
    pub strip: Strip,
    bytes: &'a mut [u8],
    width: Width,
}

impl StripBuffer<'_> {
    #[inline(always)]
    pub fn lines(&self) -> Lines<'_> {
        Lines { bytes: self.bytes, width: self.width }
    }

    /// For a strip that is known not to be narrow.
    pub fn full(&mut self) -> &mut [Line] {
        assert_eq!(self.width, Width::Full);
        bytemuck::cast_slice_mut(self.bytes)
    }

    /// As [`Lines::known`].
    #[inline(always)]
    pub fn known(&mut self, width: Width) -> StripBuffer<'_> {
        StripBuffer { strip: self.strip, bytes: self.bytes, width }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, line: u8x64<S>) {
        match self.width {
            Width::Full => line.store_array(&mut self.bytes.as_chunks_mut().0[at]),
            Width::Narrow => self.bytes.as_chunks_mut().0.as_chunks_mut().0[at] = narrowed(line),
        }
    }

    pub fn copy_from(&mut self, lines: Lines<'_>) {
        dispatch!(Level::new(), simd => for at in 0..self.strip.lines {
            self.store(at, lines.load(simd, at));
        });
    }
}

/// Memory for some strips at a time.
pub(super) struct StripMemory {
    pages: MmapMut,
    width: Width,
}

impl StripMemory {
    pub fn new(bytes: usize, width: Width) -> io::Result<Self> {
        Ok(Self { pages: zeroed_pages(bytes.max(size_of::<Line>()))?, width })
    }

    /// Keeps the pages that it has, which are far quicker to use again than new ones to fault in.
    pub fn resized(self, bytes: usize, width: Width) -> io::Result<Self> {
        Ok(Self { pages: resized_pages(self.pages, bytes.max(size_of::<Line>()))?, width })
    }

    /// Lays `strips` out from its start. They hold whatever was there.
    pub fn lay_out(&mut self, strips: impl IntoIterator<Item = Strip>) -> Vec<StripBuffer<'_>> {
        self.lay_out_after(0, strips)
    }

    /// The same, after so many lines of other strips.
    pub fn lay_out_after(
        &mut self,
        lines: usize,
        strips: impl IntoIterator<Item = Strip>,
    ) -> Vec<StripBuffer<'_>> {
        let (mut rest, width) = (&mut self.pages[lines * self.width.bytes()..], self.width);
        let lay_out = |strip: Strip| {
            let bytes = rest.split_off_mut(..strip.lines * width.bytes());
            StripBuffer { strip, bytes: bytes.expect("the plan has left room"), width }
        };
        strips.into_iter().map(lay_out).collect()
    }

    /// The bytes of `strips`, as [`lay_out`](Self::lay_out) lays them out.
    pub fn bytes(&mut self, strips: &[Strip]) -> &mut [u8] {
        &mut self.pages[..strips.iter().map(|strip| strip.lines * self.width.bytes()).sum()]
    }
}

/// A strip's lines, if it is among `buffers`, whose numbers must be evenly spaced.
pub(super) fn find<'a>(buffers: &'a [StripBuffer<'_>], strip: Strip) -> Option<Lines<'a>> {
    let first = buffers.first()?.strip.number;
    let step = buffers.get(1).map_or(1, |second| second.strip.number - first);
    let found = buffers.get(strip.number.checked_sub(first)? / step)?;
    (found.strip.number == strip.number).then(|| found.lines())
}
