//! Turns a layer's values into the contents of its file, plain or [packed](crate::endgame::packed).

use std::{
    io::{self, Write},
    iter,
};

use rayon::prelude::*;

use super::{
    columns::Panel,
    factors::{Factors, Sample},
    strips::{LANES, Strip, Strips},
};
use crate::{
    control::Control,
    endgame::{
        contents::{Fields, Form, PlainWriter, Tangle, preamble},
        index::Layout,
        packed::{
            Coder, GROUP_ENTRIES, PageHead, SECTOR_BYTES, Signpost, factor_bytes, index_bytes,
        },
    },
    format::PAGE_BYTES,
    game::Rules,
    system::vectorised,
};

/// Fills a buffer with the entries of some strips, in order, as the half seeds that the mover takes.
pub(super) type Values<'a> = dyn FnMut(&[Strip], &mut [u8]) -> io::Result<()> + 'a;

/// What a layer's file says beside its values.
pub(super) struct Table<'a> {
    pub rules: Rules,
    pub strips: &'a Strips,
    /// The strips that are taken together, in order.
    pub slabs: &'a [&'a [Strip]],
    pub loop_boards: u64,
    pub tangles: &'a [Tangle],
}

/// The memory that packing takes, beyond that for a slab.
pub(super) fn packing_bytes(layout: &Layout, threads: usize) -> usize {
    /// For the factors of the lower layers' columns that it reads.
    const THREAD_BYTES: usize = 1 << 20;
    let sample = (0..=layout.seeds()).map(|matrix| Sample::bytes(layout.seeds(), matrix)).max();
    index_bytes(layout) as usize + sample.unwrap_or(0) + threads * THREAD_BYTES
}

/// Cuts a buffer for the entries of `strips` into each one's.
pub(super) fn by_strip<'a>(strips: &[Strip], mut entries: &'a mut [u8]) -> Vec<&'a mut [u8]> {
    let take = |strip: &Strip| entries.split_off_mut(..strip.lanes * strip.lines);
    strips.iter().map(take).collect::<Option<_>>().expect("the buffer is for these strips")
}

impl Table<'_> {
    /// Runs on rayon's current pool.
    pub fn write(
        &self,
        form: Form,
        values: &mut Values<'_>,
        file: &mut dyn Write,
        control: &Control,
    ) -> io::Result<()> {
        let mut reader =
            Reader { values, layout: &self.strips.layout, control, entries: Vec::new() };
        if form == Form::Packed {
            return self.pack(&mut reader, file);
        }
        let mut file = PlainWriter::new(file, self.rules, self.strips.seeds(), self.loop_boards)?;
        self.slabs.iter().try_for_each(|strips| file.push(reader.read(strips)?))?;
        file.finish(self.tangles)
    }

    fn pack(&self, reader: &mut Reader<'_, '_>, file: &mut dyn Write) -> io::Result<()> {
        let seeds = self.strips.seeds();
        let mut first_page = preamble(self.rules, seeds, self.loop_boards).to_vec();
        first_page.resize(PAGE_BYTES, 0);
        file.write_all(&first_page)?;
        let coder = Coder::new(Fields::new(self.rules, seeds), seeds);
        let (mut pages, mut all_factors) = (Pages::default(), Vec::new());
        for slabs in self.slabs.chunk_by(|a, b| a[0].matrix == b[0].matrix) {
            let (matrix, start) = (slabs[0][0].matrix, all_factors.len());
            let mut sample = Sample::new(seeds, matrix);
            for strips in slabs {
                sample.add(strips[0].block * LANES, reader.read(strips)?);
            }
            let factors = sample.fit();
            let panel = Panel::new(factors.count, factors.of_columns.chunks(factors.count));
            for strips in slabs {
                let width = strips[0].lines;
                let parts = reader.read(strips)?.par_chunks_mut(width * rows_together(width));
                let parts: Vec<_> =
                    parts.map(|rows| encode(rows, width, &factors, &panel, coder)).collect();
                for (row_factors, codes) in parts {
                    all_factors.extend(row_factors);
                    pages.push(&codes, file)?;
                }
            }
            all_factors.extend(factors.of_columns);
            all_factors.resize(start + factor_bytes(seeds, matrix), 0);
        }
        let directory = pages.finish(file)?;
        self.tangles.iter().try_for_each(|tangle| file.write_all(&tangle.encode()))?;
        file.write_all(bytemuck::cast_slice(&all_factors))?;
        file.write_all(directory.as_flattened())
    }
}

struct Reader<'a, 'v> {
    values: &'a mut Values<'v>,
    layout: &'a Layout,
    control: &'a Control,
    entries: Vec<u8>,
}

impl Reader<'_, '_> {
    fn read(&mut self, strips: &[Strip]) -> io::Result<&mut [u8]> {
        self.control.check().map_err(io::Error::other)?;
        let start = self.layout.matrix(strips[0].matrix).start;
        self.control.report(start as f64 / self.layout.entries() as f64);
        self.entries.resize(strips.iter().map(|strip| strip.lanes * strip.lines).sum(), 0);
        (self.values)(strips, &mut self.entries)?;
        Ok(&mut self.entries)
    }
}

/// As many as a core's cache holds.
fn rows_together(width: usize) -> usize {
    ((1 << 18) / width).max(1)
}

/// The factors of `rows`, and the codes of their entries.
fn encode(
    rows: &mut [u8],
    width: usize,
    factors: &Factors,
    panel: &Panel,
    coder: Coder,
) -> (Vec<i8>, Bits) {
    let mut of_rows = vec![0; rows.len() / width * factors.count];
    for (row, of_row) in iter::zip(rows.chunks(width), of_rows.chunks_mut(factors.count)) {
        factors.of_row(row, of_row);
    }
    let mut bits = Bits::default();
    vectorised(
        #[inline(always)]
        || {
            // Down the rows, so that the columns' factors are fetched once.
            for (vector, first) in (0..width).step_by(LANES).enumerate() {
                let rows =
                    iter::zip(rows.chunks_exact_mut(width), of_rows.chunks_exact(factors.count));
                for (row, of_row) in rows {
                    let guesses = panel.guesses(vector, of_row, coder);
                    if let Some(entries) = row[first..].first_chunk_mut::<LANES>() {
                        for lane in 0..LANES {
                            entries[lane] = coder.code(entries[lane], guesses[lane]);
                        }
                    } else {
                        iter::zip(&mut row[first..], guesses)
                            .for_each(|(it, guess)| *it = coder.code(*it, guess));
                    }
                }
            }
            bits = Bits::unary(rows);
        },
    );
    (of_rows, bits)
}

/// A string of bits, from the low bit of each byte up.
#[derive(Default)]
struct Bits {
    /// At least eight more than the bits fill, so that any of them begin a word.
    bytes: Vec<u8>,
    length: usize,
    /// The bits in the last byte, and above them zeros.
    last: u64,
}

impl Bits {
    /// The most that can be pushed or read at once.
    const WORD: usize = 56;

    /// So many zeros for each code, and then a one.
    #[inline(always)]
    fn unary(codes: &[u8]) -> Self {
        const ONES: u64 = u64::MAX / 0xFF;
        let length = codes.iter().map(|&code| u32::from(code)).sum::<u32>() as usize + codes.len();
        let mut bits = Self::default();
        bits.reserve(length);
        let (groups, rest) = codes.as_chunks();
        for &group in groups {
            let word = u64::from_le_bytes(group);
            // Byte `i` tells where the one of code `i` lies.
            let ends = (word.wrapping_add(ONES << 8)).wrapping_mul(ONES).to_le_bytes();
            if word & (0xE0 * ONES) == 0 && usize::from(ends[7]) < Self::WORD {
                let mut ones = 0;
                for end in ends {
                    ones |= 1_u64.wrapping_shl(end.into());
                }
                bits.push(ones, usize::from(ends[7]) + 1);
            } else {
                bits.push_singly(&group);
            }
        }
        bits.push_singly(rest);
        bits
    }

    #[inline(always)]
    fn push_singly(&mut self, codes: &[u8]) {
        for &code in codes {
            (0..code).for_each(|_| self.push(0, 1));
            self.push(1, 1);
        }
    }

    fn reserve(&mut self, more: usize) {
        self.bytes.resize((self.length + more) / 8 + size_of::<u64>(), 0);
    }

    /// Room for them must have been reserved.
    #[inline(always)]
    fn push(&mut self, bits: u64, count: usize) {
        let word = self.last | bits << (self.length % 8);
        self.bytes[self.length / 8..][..8].copy_from_slice(&word.to_le_bytes());
        self.last = word >> ((self.length % 8 + count) & !7);
        self.length += count;
    }

    /// The [`WORD`](Self::WORD) bits from `at` on. Those past the end are zeros.
    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        let bytes = self.bytes.get(at / 8..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |&it| u64::from_le_bytes(it)) >> (at % 8) & ((1 << Self::WORD) - 1)
    }

    fn append(&mut self, other: &Self, first: usize) {
        let mut joined = std::mem::take(self);
        joined.reserve(other.length - first);
        for at in (first..other.length).step_by(Self::WORD) {
            joined.push(other.word(at), Self::WORD.min(other.length - at));
        }
        *self = joined;
    }
}

/// Cuts codes into pages, and keeps the directory of them.
#[derive(Default)]
struct Pages {
    /// Too few to fill a page.
    waiting: Bits,
    written: u32,
    entries: u64,
    directory: Vec<[u8; 8]>,
}

impl Pages {
    const CODE_BITS: usize = 8 * (PAGE_BYTES - size_of::<PageHead>());

    fn push(&mut self, codes: &Bits, file: &mut dyn Write) -> io::Result<()> {
        let (mut bits, mut at) = (std::mem::take(&mut self.waiting), 0);
        bits.append(codes, 0);
        while bits.length - at >= Self::CODE_BITS {
            at += self.write_page(&bits, at, file)?;
        }
        self.waiting.append(&bits, at);
        Ok(())
    }

    /// Returns the directory, whose last signpost points past the last page.
    fn finish(mut self, file: &mut dyn Write) -> io::Result<Vec<[u8; 8]>> {
        let bits = std::mem::take(&mut self.waiting);
        if bits.length > 0 {
            self.write_page(&bits, 0, file)?;
        }
        self.directory.push(Signpost { page: self.written + 1, before: 0, codes: 0 }.encode());
        Ok(self.directory)
    }

    /// Returns the bits that it took. A code that doesn't end on the page is left for the next.
    fn write_page(&mut self, bits: &Bits, first: usize, file: &mut dyn Write) -> io::Result<usize> {
        const HEAD: usize = size_of::<PageHead>();
        let (mut page, mut head, mut codes) = ([0; PAGE_BYTES], PageHead::default(), 0);
        vectorised(
            #[inline(always)]
            || {
                for (at, bytes) in page[HEAD..].as_chunks_mut::<7>().0.iter_mut().enumerate() {
                    bytes.copy_from_slice(&bits.word(first + at * Bits::WORD).to_le_bytes()[..7]);
                }
                for (ended, sector) in iter::zip(&mut head, page.as_chunks::<SECTOR_BYTES>().0) {
                    for &word in sector.as_chunks().0 {
                        codes += u64::from_le_bytes(word).count_ones() as u16;
                    }
                    *ended = codes.to_le_bytes();
                }
            },
        );
        let last = page.iter().rposition(|&byte| byte != 0).expect("no code is as long as a page");
        page[..HEAD].copy_from_slice(head.as_flattened());
        file.write_all(&page)?;
        // The first page of the contents has the preamble.
        self.written += 1;
        let groups =
            self.directory.len() as u64..(self.entries + u64::from(codes)).div_ceil(GROUP_ENTRIES);
        for group in groups {
            let before = (group * GROUP_ENTRIES - self.entries) as u16;
            self.directory.push(Signpost { page: self.written, before, codes }.encode());
        }
        self.entries += u64::from(codes);
        Ok(8 * (last - HEAD) + page[last].ilog2() as usize + 1)
    }
}
