//! A packed table: each entry is guessed, and only the guess's error is stored.
//! docs/table-format.md lays the file out.
//!
//! Each row and each column of a matrix has a few small numbers, its *factors*. The sum of their
//! products is usually within a seed of the entry. An entry's *code* says how many values are
//! nearer to that guess than its own. Codes are stored in unary, so one is found by counting ones,
//! with no need to decode those before it.

use std::{hint::select_unpredictable, iter, ops::Range};

use super::{
    contents::Fields,
    index::{Layout, matrix_row, matrix_row_count, rank, row_count},
};
use crate::{
    format::{Blocks, PAGE_BYTES},
    game::Board,
    prefetch::prefetch,
};

/// The most factors of a row or a column. More would save little room, and slow every read.
pub(crate) const MAX_FACTORS: usize = 32;
/// A sum of products counts a lead of one seed as this much.
pub(crate) const FACTOR_SCALE: i16 = 256;
pub(crate) const SECTOR_BYTES: usize = 128;
/// For each sector of the page, the codes that have ended by its end.
pub(crate) type PageHead = [[u8; 2]; PAGE_BYTES / SECTOR_BYTES];
/// The entries for which the directory has one signpost.
pub(crate) const GROUP_ENTRIES: u64 = 1 << 13;
/// What [`Packed::read_codes`] may write past the last code that it is asked for.
pub(crate) const SPARE_CODES: usize = 80;

/// Where a group of entries begins.
#[derive(Clone, Copy)]
pub(crate) struct Signpost {
    pub page: u32,
    /// The page's codes before the group's first.
    pub before: u16,
    /// All the page's codes.
    pub codes: u16,
}

impl Signpost {
    const BYTES: usize = 8;

    pub fn encode(self) -> [u8; Self::BYTES] {
        (u64::from(self.page) | u64::from(self.before) << 32 | u64::from(self.codes) << 48)
            .to_le_bytes()
    }

    #[inline(always)]
    fn decode(bytes: &[u8]) -> Option<Self> {
        let word = u64::from_le_bytes(*bytes.first_chunk()?);
        Some(Self { page: word as u32, before: (word >> 32) as u16, codes: (word >> 48) as u16 })
    }

    /// The first page that may hold `entry`, and the codes from its start to that entry's.
    #[inline(always)]
    fn place(self, entry: u64) -> (usize, usize) {
        let at = usize::from(self.before) + (entry % GROUP_ENTRIES) as usize;
        let is_later = at >= usize::from(self.codes);
        let passed = if is_later { usize::from(self.codes) } else { 0 };
        (self.page as usize + usize::from(is_later), at - passed)
    }
}

/// The factors of each row and column of a matrix. A narrow one gets fewer, or they would take more
/// room than they save.
pub(crate) fn factor_count(seeds: u8, matrix: u8) -> usize {
    let [rows, columns] = [matrix_row_count(matrix), row_count(seeds - matrix)].map(|it| it as u64);
    let count = (rows * columns / (rows + columns) / 32).clamp(1, MAX_FACTORS as u64);
    1 << count.ilog2()
}

/// The bytes of the factors and the directory, which end the contents.
pub(crate) fn index_bytes(layout: &Layout) -> u64 {
    let factors = (0..=layout.seeds()).map(|matrix| factor_bytes(layout.seeds(), matrix) as u64);
    factors.sum::<u64>() + (layout.entries().div_ceil(GROUP_ENTRIES) + 1) * Signpost::BYTES as u64
}

/// Padded, so that no row's or column's factors lie across two cache lines.
pub(crate) fn factor_bytes(seeds: u8, matrix: u8) -> usize {
    let lines = matrix_row_count(matrix) + row_count(seeds - matrix);
    (lines * factor_count(seeds, matrix)).next_multiple_of(MAX_FACTORS)
}

/// Turns entries into codes and back. It counts in *steps*: the least by which two entries differ.
#[derive(Clone, Copy)]
pub(crate) struct Coder {
    seeds: u8,
    dropped_bits: u8,
}

impl Coder {
    pub fn new(fields: Fields, seeds: u8) -> Self {
        Self { seeds, dropped_bits: fields.dropped_bits }
    }

    /// The half steps that the mover takes, by a sum of products.
    #[inline(always)]
    pub fn guess(self, sum: i16) -> u8 {
        let halves = sum.wrapping_add(i16::from(self.seeds) * FACTOR_SCALE) >> 7;
        (halves.max(0).min(4 * i16::from(self.seeds)) >> self.dropped_bits) as u8
    }

    #[inline(always)]
    pub fn code(self, halves: u8, guess: u8) -> u8 {
        let difference = (halves >> self.dropped_bits << 1).wrapping_sub(guess);
        let is_above = halves >> self.dropped_bits << 1 > guess;
        if is_above { difference.wrapping_sub(1) } else { difference.wrapping_neg() }
    }

    /// A checksum is no guard against a forged file, which must still give entries in range.
    #[inline(always)]
    pub fn entry(self, code: u8, guess: u8) -> u8 {
        let offset =
            if (code ^ guess) & 1 == 0 { code.wrapping_neg() } else { code.wrapping_add(1) };
        (guess.wrapping_add(offset) >> 1 << self.dropped_bits).min(2 * self.seeds)
    }
}

/// Finds things in a packed file. Each method gives `None` if it meets bytes that fail their
/// checksum, or that make no sense.
pub(crate) struct Packed {
    pub coder: Coder,
    matrices: Vec<MatrixFactors>,
    directory: usize,
    /// The bytes of the pages of codes, and then those of the tangles.
    pub(super) pages: Range<usize>,
    pub(super) tangles: Range<usize>,
}

/// Where a matrix's factors begin.
#[derive(Clone, Copy)]
struct MatrixFactors {
    count: usize,
    rows: usize,
    columns: usize,
}

impl Packed {
    pub(super) fn new(blocks: &Blocks, layout: &Layout, fields: Fields) -> Option<Self> {
        let (length, seeds) = (blocks.unchecked().len(), layout.seeds());
        let index = (length as u64).checked_sub(index_bytes(layout))? as usize;
        let (mut matrices, mut rows) = (Vec::new(), index);
        for matrix in 0..=seeds {
            let count = factor_count(seeds, matrix);
            let columns = rows + count * matrix_row_count(matrix);
            matrices.push(MatrixFactors { count, rows, columns });
            rows += factor_bytes(seeds, matrix);
        }
        let end = Signpost::decode(blocks.get(length - Signpost::BYTES, Signpost::BYTES)?)?;
        let end = (end.page as usize).checked_mul(PAGE_BYTES)?;
        (PAGE_BYTES..=index).contains(&end).then(|| Self {
            coder: Coder::new(fields, seeds),
            matrices,
            directory: rows,
            pages: PAGE_BYTES..end,
            tangles: end..index,
        })
    }

    /// The half seeds that the mover takes.
    pub(super) fn get(&self, blocks: &Blocks, layout: &Layout, board: Board) -> Option<u8> {
        let (matrix, entry) = (board.other().seeds(), layout.entry(board));
        self.prefetch(blocks, entry, board);
        let row = self.row_factors(blocks, matrix, matrix_row(board.other()))?;
        let column = self.column_factors(blocks, matrix, rank(board.own()))?;
        let (page, bit) = self.seek(blocks, entry)?;
        let bytes = &self.page(blocks, page)?[bit / 8..];
        let (mut zeros, mut byte) = (0, usize::from(*bytes.first()?) >> (bit % 8) << (bit % 8));
        while byte == 0 {
            zeros += 8;
            byte = (*bytes.get(zeros / 8)?).into();
        }
        let code = zeros + byte.trailing_zeros() as usize - bit % 8;
        let products = iter::zip(row, column).map(|(&a, &b)| i16::from(a) * i16::from(b));
        Some(self.coder.entry(code as u8, self.coder.guess(products.fold(0, i16::wrapping_add))))
    }

    /// Starts to fetch what [`get`](Self::get) will read, and tells which page has the code.
    #[inline]
    pub(super) fn prefetch(&self, blocks: &Blocks, entry: u64, board: Board) -> Option<usize> {
        let MatrixFactors { count, rows, columns } =
            self.matrices[usize::from(board.other().seeds())];
        let contents = blocks.unchecked().as_ptr();
        prefetch(contents.wrapping_add(rows + count * matrix_row(board.other())));
        prefetch(contents.wrapping_add(columns + count * rank(board.own())));
        self.prefetch_codes(blocks, entry, 1)
    }

    /// The same for `count` codes from that of `entry` on.
    #[inline(always)]
    pub fn prefetch_codes(&self, blocks: &Blocks, entry: u64, count: usize) -> Option<usize> {
        let signpost = self.signpost(blocks, entry)?;
        let (page, at) = signpost.place(entry);
        // Codes are about equally long from one end of a page to the other.
        let place = |at: usize| (at * PAGE_BYTES) as u32 / u32::from(signpost.codes.max(1));
        let start = blocks.unchecked().as_ptr().wrapping_add(page.wrapping_mul(PAGE_BYTES));
        prefetch(start);
        let first = place(at) as usize / SECTOR_BYTES * SECTOR_BYTES;
        for line in 0..=(SECTOR_BYTES + count / 4) / 64 {
            prefetch(start.wrapping_add(first + 64 * line));
        }
        Some(page)
    }

    #[inline(always)]
    pub fn row_factors<'a>(&self, blocks: &'a Blocks, matrix: u8, row: usize) -> Option<&'a [i8]> {
        let MatrixFactors { count, rows, .. } = self.matrices[usize::from(matrix)];
        blocks.get(rows + count * row, count).map(bytemuck::cast_slice)
    }

    #[inline(always)]
    pub fn column_factors<'a>(
        &self,
        blocks: &'a Blocks,
        matrix: u8,
        at: usize,
    ) -> Option<&'a [i8]> {
        let MatrixFactors { count, columns, .. } = self.matrices[usize::from(matrix)];
        blocks.get(columns + count * at, count).map(bytemuck::cast_slice)
    }

    /// Fills `codes` from that of `entry` on, but for the last [`SPARE_CODES`].
    #[inline(always)]
    pub fn read_codes(&self, blocks: &Blocks, entry: u64, codes: &mut [u8]) -> Option<()> {
        let (mut page, mut bit) = self.seek(blocks, entry)?;
        let (wanted, mut filled) = (codes.len() - SPARE_CODES, 0);
        loop {
            // The bits before the first code are read as zeros, which its length must leave out.
            let (mut mask, mut zeros) = (u64::MAX << (bit % 64), (bit as u64 % 64).wrapping_neg());
            for &word in &self.page(blocks, page)?.as_chunks().0[bit / 64..] {
                let room: &mut [u8; SPARE_CODES] = codes[filled..].first_chunk_mut()?;
                let mut ended = 0;
                for byte in (u64::from_le_bytes(word) & mask).to_le_bytes() {
                    *room[ended % 64..].first_chunk_mut()? =
                        zeros.wrapping_add(LENGTHS[usize::from(byte)]).to_le_bytes();
                    ended += byte.count_ones() as usize;
                    zeros = select_unpredictable(byte == 0, zeros, 0)
                        .wrapping_add(byte.leading_zeros().into());
                }
                (filled, mask) = (filled + ended, u64::MAX);
                if filled >= wanted {
                    return Some(());
                }
            }
            (page, bit) = (page + 1, 8 * size_of::<PageHead>());
        }
    }

    /// The page that has an entry's code, and the bit at which it begins.
    #[inline(always)]
    fn seek(&self, blocks: &Blocks, entry: u64) -> Option<(usize, usize)> {
        let (mut page, mut before) = self.signpost(blocks, entry)?.place(entry);
        loop {
            let bytes = self.page(blocks, page)?;
            let head: &PageHead = bytes.as_chunks().0.first_chunk()?;
            let ended = |sector: usize| usize::from(u16::from_le_bytes(head[sector]));
            match before.checked_sub(ended(head.len() - 1)) {
                Some(left) => (page, before) = (page + 1, left),
                None if before == 0 => return Some((page, 8 * size_of::<PageHead>())),
                None => {
                    let mut sector = 0;
                    for &count in head {
                        sector += u16::from(u16::from_le_bytes(count) < before as u16);
                    }
                    let sector = usize::from(sector);
                    let start = (sector * SECTOR_BYTES).max(size_of::<PageHead>());
                    let ones = before.checked_sub(sector.checked_sub(1).map_or(0, ended))?;
                    return Some((page, 8 * start + after_ones(&bytes[start..], ones as u32)?));
                }
            }
        }
    }

    #[inline(always)]
    fn signpost(&self, blocks: &Blocks, entry: u64) -> Option<Signpost> {
        let at = self.directory + (entry / GROUP_ENTRIES) as usize * Signpost::BYTES;
        Signpost::decode(blocks.get(at, Signpost::BYTES)?)
    }

    #[inline(always)]
    fn page<'a>(&self, blocks: &'a Blocks, page: usize) -> Option<&'a [u8; PAGE_BYTES]> {
        let start = page.checked_mul(PAGE_BYTES).filter(|start| self.pages.contains(start))?;
        blocks.get(start, PAGE_BYTES)?.first_chunk()
    }
}

/// The bit that follows the first so many ones of `bytes`.
#[inline(always)]
fn after_ones(bytes: &[u8], mut ones: u32) -> Option<usize> {
    for (at, &word) in bytes.as_chunks().0.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        if ones > word.count_ones() {
            ones -= word.count_ones();
            continue;
        }
        let mut bit = 0;
        for width in [32, 16, 8, 4, 2, 1] {
            let low = (word >> bit & ((1 << width) - 1)).count_ones();
            let is_later = u32::from(low < ones);
            (ones, bit) = (ones - is_later * low, bit + is_later * width);
        }
        return Some(64 * at + bit as usize + 1);
    }
    None
}

/// For each byte, the codes that end within it: the zeros before each of its ones, a byte for each.
static LENGTHS: [u64; 256] = {
    let (mut table, mut at) = ([0; 256], 0);
    while at < 8 * table.len() {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 0 && byte >> bit != 0 {
            table[byte] += 1 << (8 * (byte & ((1 << bit) - 1)).count_ones());
        }
        at += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{ALL_SEEDS, Lead, Rules};

    #[test]
    fn every_entry_comes_back_from_its_code_whatever_the_guess() {
        for rules in Rules::ALL {
            let coder = Coder::new(Fields::new(rules, ALL_SEEDS), ALL_SEEDS);
            for guess in (i16::MIN..i16::MAX).step_by(100).map(|sum| coder.guess(sum)) {
                for halves in (0..=2 * ALL_SEEDS).step_by(Lead::step(rules).0 as usize) {
                    assert_eq!(coder.entry(coder.code(halves, guess), guess), halves);
                }
            }
            assert_eq!(coder.code(ALL_SEEDS + 6, coder.guess(6 * FACTOR_SCALE - 100)), 0);
        }
    }
}
