//! What every table file says, and how a plain one holds its entries. See docs/table-format.md.

use std::io::{self, Write};

use super::index::Layout;
use crate::{
    format::{Cut, Format, HEADER_BYTES},
    game::{Lead, Rules, Span},
};

/// That of packed layers.
pub(crate) const FORMAT: Format = Format { kind: *b"TABL", version: 3, name: "table" };
/// That of plain layers. Format 1 has the same contents, without the checksums of their blocks.
pub(crate) const PLAIN_FORMAT: Format = Format { version: 2, ..FORMAT };
/// Layers up to here are small, and stay plain so that a probe is a single read.
pub(crate) const PLAIN_SEEDS: u8 = 24;

/// How a file holds its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    Packed,
}

impl Form {
    /// That of a layer, if those up to `plain_seeds` are plain.
    pub fn of(seeds: u8, plain_seeds: u8) -> Self {
        if seeds <= plain_seeds { Self::Plain } else { Self::Packed }
    }

    pub fn format(self) -> (Format, Cut) {
        match self {
            Self::Plain => (PLAIN_FORMAT, Cut::LARGE),
            Self::Packed => (FORMAT, Cut::PAGES),
        }
    }

    /// The size of a layer's file: exact for a plain one but for its few tangled boards, and
    /// generous for a large packed one.
    pub fn file_bytes(self, rules: Rules, seeds: u8) -> u64 {
        let tenths_of_a_bit = if rules == Rules::Abapa { 23 } else { 40 };
        let contents = match self {
            Self::Plain => tangles_start(rules, seeds),
            Self::Packed => Layout::new(seeds).entries() * tenths_of_a_bit / 80,
        };
        HEADER_BYTES as u64 + self.format().1.body_bytes(contents)
    }
}

/// The rules, the seeds, the bits an entry, five zeros, and the count of boards in loops.
pub(super) const PREAMBLE_BYTES: usize = 16;
/// An entry's number in six bytes, and the two ends of its span.
pub(super) const TANGLE_BYTES: usize = 8;

pub(crate) fn file_name(rules: Rules, seeds: u8) -> String {
    format!("{rules}-{seeds:02}.tb")
}

pub(super) fn tangles_start(rules: Rules, seeds: u8) -> u64 {
    PREAMBLE_BYTES as u64 + Fields::new(rules, seeds).bytes(Layout::new(seeds).entries())
}

/// A board whose value took a search, because it depends on which boards of its loop were seen.
/// For targets outside `span` it behaves like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tangle {
    pub entry: u64,
    pub span: Span,
}

impl Tangle {
    pub fn encode(self) -> [u8; TANGLE_BYTES] {
        let mut bytes = self.entry.to_le_bytes();
        [bytes[6], bytes[7]] = [self.span.low, self.span.high].map(|end| end.0.cast_unsigned());
        bytes
    }

    pub(super) fn decode(mut bytes: [u8; TANGLE_BYTES]) -> Self {
        let [low, high] = [6, 7].map(|at| Lead(std::mem::take(&mut bytes[at]).cast_signed()));
        Self { entry: u64::from_le_bytes(bytes), span: Span { low, high } }
    }
}

/// The bits of a plain file's entries. Each is the half seeds that the mover takes. Abapa never splits a seed,
/// so there the last bit is dropped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fields {
    pub(super) dropped_bits: u8,
    bits: u8,
}

impl Fields {
    pub fn new(rules: Rules, seeds: u8) -> Self {
        let dropped_bits = Lead::step(rules).0.trailing_zeros() as u8;
        let largest = (2 * seeds) >> dropped_bits;
        Self { dropped_bits, bits: largest.max(1).ilog2() as u8 + 1 }
    }

    /// Whole groups of eight entries, and a spare byte so that any entry can be read as two bytes.
    fn bytes(self, entries: u64) -> u64 {
        entries.div_ceil(8) * u64::from(self.bits) + 1
    }

    /// Where in the contents the first of an entry's two bytes lies.
    #[inline(always)]
    pub fn place(self, entry: u64) -> usize {
        PREAMBLE_BYTES + (entry * u64::from(self.bits) / 8) as usize
    }

    /// An entry, from the two bytes at its place.
    #[inline(always)]
    pub fn get(self, entry: u64, pair: &[u8]) -> u8 {
        let field = u16::from_le_bytes([pair[0], pair[1]]) >> (entry * u64::from(self.bits) % 8);
        (field as u8 & ((1 << self.bits) - 1)) << self.dropped_bits
    }

    /// Fills `entries` from entry `first` of a file's contents on.
    pub fn read(self, contents: &[u8], first: u64, entries: &mut [u8]) {
        let (mut at, shift) = (self.place(first), first * u64::from(self.bits) % 8);
        let mut done = 0;
        for group in entries.as_chunks_mut().0 {
            let Some(&word) = contents[at..].first_chunk() else { break };
            *group = self.unpack(u64::from_le_bytes(word) >> shift);
            (at, done) = (at + usize::from(self.bits), done + group.len());
        }
        for (entry, halves) in (first + done as u64..).zip(&mut entries[done..]) {
            *halves = self.get(entry, &contents[self.place(entry)..]);
        }
    }

    /// Spreads the eight entries in the low `bits` bytes over a byte each, by halving thrice.
    #[inline]
    fn unpack(self, word: u64) -> [u8; 8] {
        let rounds = [(2, 1), (1, 0x0000_0001_0000_0001), (0, 0x0001_0001_0001_0001)];
        let word = rounds.into_iter().fold(word, |word, (round, starts): (u8, u64)| {
            let low = starts * ((1 << (self.bits << round)) - 1);
            word & low | (word >> (self.bits << round) & low) << (8 << round)
        });
        (word << self.dropped_bits).to_le_bytes()
    }

    /// Squeezes eight entries of a byte each into the low `bits` bytes, by joining neighbours thrice.
    #[inline]
    fn pack(self, group: [u8; 8]) -> u64 {
        const LOW_HALVES: [u64; 3] = [0x00FF_00FF_00FF_00FF, 0x0000_FFFF_0000_FFFF, 0xFFFF_FFFF];
        // A dropped bit is zero, so it does no harm in the byte below.
        let word = u64::from_le_bytes(group) >> self.dropped_bits;
        (0..).zip(LOW_HALVES).fold(word, |word, (round, low)| {
            word & low | (word & !low) >> ((8 - self.bits) << round)
        })
    }
}

/// Writes what a plain file says, in one pass.
pub(crate) struct PlainWriter<'a> {
    file: &'a mut dyn Write,
    fields: Fields,
    /// Entries that don't fill a group of eight yet.
    waiting: Vec<u8>,
    packed: Vec<u8>,
}

impl<'a> PlainWriter<'a> {
    /// `loop_boards` are those whose value rests on the repetition rule.
    pub fn new(
        file: &'a mut dyn Write,
        rules: Rules,
        seeds: u8,
        loop_boards: u64,
    ) -> io::Result<Self> {
        file.write_all(&preamble(rules, seeds, loop_boards))?;
        Ok(Self {
            file,
            fields: Fields::new(rules, seeds),
            waiting: Vec::new(),
            packed: Vec::new(),
        })
    }

    /// The next entries, each as the half seeds that the mover takes.
    pub fn push(&mut self, entries: &[u8]) -> io::Result<()> {
        let (fields, bytes) = (self.fields, usize::from(self.fields.bits));
        for batch in entries.chunks(1 << 18) {
            self.waiting.extend_from_slice(batch);
            let groups = self.waiting.as_chunks().0;
            self.packed.resize(groups.len() * bytes + size_of::<u64>(), 0);
            for (at, &group) in groups.iter().enumerate() {
                let word = fields.pack(group).to_le_bytes();
                self.packed[at * bytes..][..word.len()].copy_from_slice(&word);
            }
            self.file.write_all(&self.packed[..groups.len() * bytes])?;
            self.waiting.drain(..groups.as_flattened().len());
        }
        Ok(())
    }

    /// `tangles` are in order of entry.
    pub fn finish(mut self, tangles: &[Tangle]) -> io::Result<()> {
        self.push(&[0; 7])?;
        self.file.write_all(&[0])?;
        tangles.iter().try_for_each(|tangle| self.file.write_all(&tangle.encode()))
    }
}

/// The first half of the preamble.
pub(super) fn identity(rules: Rules, seeds: u8) -> [u8; 8] {
    [rules.code(), seeds, Fields::new(rules, seeds).bits, 0, 0, 0, 0, 0]
}

pub(crate) fn preamble(rules: Rules, seeds: u8, loop_boards: u64) -> [u8; PREAMBLE_BYTES] {
    bytemuck::cast([identity(rules, seeds), loop_boards.to_le_bytes()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_entries_reads_as_it_was_written_from_any_start() {
        for (rules, seeds) in
            Rules::ALL.into_iter().flat_map(|it| [1, 3, 7, 9, 24, 48].map(|n| (it, n)))
        {
            let step = Lead::step(rules).0 as u8;
            let halves = |at: u32| (at * 37 % u32::from(2 * seeds + 1)) as u8 / step * step;
            let (entries, mut file) = (Vec::from_iter((0..80).map(halves)), Vec::new());
            let mut writer = PlainWriter::new(&mut file, rules, seeds, 0).unwrap();
            writer.push(&entries).and_then(|()| writer.finish(&[])).unwrap();
            for first in 0..entries.len() {
                let mut read = vec![u8::MAX; entries.len() - first];
                Fields::new(rules, seeds).read(&file, first as u64, &mut read);
                assert_eq!(read, entries[first..]);
            }
        }
    }
}
