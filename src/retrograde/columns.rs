//! Reads a finished layer in bulk, whether it is plain or packed: the same columns of a matrix, from
//! one row after another.

use std::{iter, ops::Range};

use super::strips::LANES;
use crate::{
    endgame::{
        index::row_count,
        layer::{Entries, Layer},
        packed::{Coder, Packed, SPARE_CODES, factor_count},
    },
    format::Blocks,
    prefetch::prefetch,
    system::{for_each_in_eights, vectorised},
};

/// It is quicker to seek a code than to decode so many before it.
const LONGEST_GAP: u32 = 256;
/// The entries at the start of a span that are fetched. The processor sees for itself what follows.
const FETCHED_ENTRIES: usize = 1024;

/// A column that is wanted, and where its entry goes.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub column: u32,
    pub place: u32,
}

/// Some columns of a matrix. The layer must have passed a check of the whole.
pub(super) struct Columns<'a> {
    layer: &'a Layer,
    matrix: u8,
    start: u64,
    width: u64,
    /// By column.
    wanted: Vec<Wanted>,
    /// Stretches of `wanted` that have no long gap.
    spans: Vec<Range<usize>>,
    /// Empty if the layer is plain.
    factors: Panel,
}

/// Room for reading, which a thread keeps from one read to the next.
#[derive(Default)]
pub(super) struct Room {
    codes: Vec<u8>,
    chosen: Vec<u8>,
}

impl<'a> Columns<'a> {
    pub fn new(layer: &'a Layer, matrix: u8, mut wanted: Vec<Wanted>) -> Self {
        wanted.sort_by_key(|it| it.column);
        let (layout, mut end) = (layer.layout(), 0);
        let spans = wanted.chunk_by(|a, b| b.column - a.column <= LONGEST_GAP).map(|span| {
            end += span.len();
            end - span.len()..end
        });
        let factors = match layer.entries() {
            (blocks, Entries::Packed(packed)) => {
                let of = |it: &Wanted| packed.column_factors(blocks, matrix, it.column as usize);
                let factors = wanted.iter().map(|it| layer.found(of(it)).unwrap_or_default());
                Panel::new(factor_count(layout.seeds(), matrix), factors)
            }
            (_, Entries::Plain(_)) => Panel::default(),
        };
        let (start, width) =
            (layout.matrix(matrix).start, row_count(layout.seeds() - matrix) as u64);
        Self { layer, matrix, start, width, spans: spans.collect(), wanted, factors }
    }

    /// Neighbouring columns, whose entries go side by side.
    pub fn of_range(layer: &'a Layer, matrix: u8, columns: Range<usize>) -> Self {
        let wanted = (0..).zip(columns).map(|(place, at)| Wanted { column: at as u32, place });
        Self::new(layer, matrix, wanted.collect())
    }

    /// Starts to fetch what a read of `row` will need.
    #[inline]
    pub fn prefetch(&self, row: usize) {
        for span in &self.spans {
            let (first, count) = self.extent(row, span);
            let count = count.min(FETCHED_ENTRIES);
            match self.layer.entries() {
                (blocks, Entries::Packed(packed)) => {
                    _ = packed.prefetch_codes(blocks, first, count)
                }
                (blocks, Entries::Plain(fields)) => {
                    for at in (fields.place(first)..=fields.place(first + count as u64)).step_by(64)
                    {
                        prefetch(blocks.unchecked().as_ptr().wrapping_add(at));
                    }
                }
            }
        }
    }

    /// Copies the entries in `row` of columns from [`of_range`](Self::of_range).
    pub fn read(&self, row: usize, entries: &mut [u8], room: &mut Room) {
        if let (blocks, Entries::Plain(fields)) = self.layer.entries() {
            let (first, count) = self.extent(row, &(0..self.wanted.len()));
            return fields.read(blocks.unchecked(), first, &mut entries[..count]);
        }
        entries.fill(u8::MAX);
        self.lower(row, entries, room);
    }

    /// Lowers each wanted place of `least` to its column's entry in `row`.
    pub fn lower(&self, row: usize, least: &mut [u8], room: &mut Room) {
        vectorised(
            #[inline(always)]
            || match self.layer.entries() {
                (blocks, Entries::Plain(fields)) => {
                    let (contents, fields) = (blocks.unchecked(), *fields);
                    let start = self.start + self.width * row as u64;
                    for_each_in_eights(
                        &self.wanted,
                        #[inline(always)]
                        |Wanted { column, place }| {
                            let (entry, least) =
                                (start + u64::from(column), &mut least[place as usize]);
                            let at = fields.place(entry);
                            *least = fields.get(entry, &contents[at..at + 2]).min(*least);
                        },
                    );
                }
                (blocks, Entries::Packed(packed)) => {
                    let Some(entries) = self.layer.found(self.unpack(blocks, packed, row, room))
                    else {
                        return;
                    };
                    let mut at = 0;
                    for_each_in_eights(
                        &self.wanted,
                        #[inline(always)]
                        |Wanted { place, .. }| {
                            least[place as usize] = entries[at].min(least[place as usize]);
                            at += 1;
                        },
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn unpack<'r>(
        &self,
        blocks: &Blocks,
        packed: &Packed,
        row: usize,
        Room { codes, chosen }: &'r mut Room,
    ) -> Option<&'r [u8]> {
        let row_factors = packed.row_factors(blocks, self.matrix, row)?;
        let chosen = at_least(chosen, self.wanted.len().next_multiple_of(LANES));
        for span in &self.spans {
            let (first, count) = self.extent(row, span);
            let (codes, wanted) =
                (at_least(codes, count + SPARE_CODES), &self.wanted[span.clone()]);
            packed.read_codes(blocks, first, codes)?;
            for (code, it) in iter::zip(&mut chosen[span.clone()], wanted) {
                *code = codes[(it.column - wanted[0].column) as usize];
            }
        }
        let coder = packed.coder;
        for (at, codes) in chosen.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let guesses = self.factors.guesses(at, row_factors, coder);
            for lane in 0..LANES {
                codes[lane] = coder.entry(codes[lane], guesses[lane]);
            }
        }
        Some(chosen)
    }

    /// A span's first entry, and how many there are from that to its last.
    #[inline(always)]
    fn extent(&self, row: usize, span: &Range<usize>) -> (u64, usize) {
        let (first, last) = (self.wanted[span.start].column, self.wanted[span.end - 1].column);
        (self.start + self.width * row as u64 + u64::from(first), (last - first) as usize + 1)
    }
}

#[inline(always)]
fn at_least(buffer: &mut Vec<u8>, length: usize) -> &mut [u8] {
    if buffer.len() < length {
        buffer.resize(length, 0);
    }
    &mut buffer[..length]
}

/// Columns' factors, laid out so that a vector has one factor of 64 columns.
#[derive(Default)]
pub(super) struct Panel {
    count: usize,
    vectors: Vec<[i8; LANES]>,
}

impl Panel {
    /// Each of `columns` has `count` factors.
    pub fn new<'a>(count: usize, columns: impl ExactSizeIterator<Item = &'a [i8]>) -> Self {
        let mut vectors = vec![[0; LANES]; columns.len().div_ceil(LANES) * count];
        for (at, factors) in columns.enumerate() {
            for (vector, &factor) in iter::zip(&mut vectors[at / LANES * count..], factors) {
                vector[at % LANES] = factor;
            }
        }
        Self { count, vectors }
    }

    /// For a row with these factors, and the columns of one vector.
    #[inline(always)]
    pub fn guesses(&self, vector: usize, row: &[i8], coder: Coder) -> [u8; LANES] {
        let (mut sums, mut guesses) = ([0_i16; LANES], [0; LANES]);
        for (factors, &weight) in iter::zip(&self.vectors[vector * self.count..], row) {
            for lane in 0..LANES {
                sums[lane] =
                    sums[lane].wrapping_add(i16::from(factors[lane]).wrapping_mul(weight.into()));
            }
            // Keeps the compiler from vectorising across the factors instead, which takes gathers.
            std::hint::black_box(());
        }
        for lane in 0..LANES {
            guesses[lane] = coder.guess(sums[lane]);
        }
        guesses
    }
}
