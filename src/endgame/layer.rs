//! One table file: the values of all boards with one number of seeds. See docs/table-format.md.

use std::io::{self, Write};

use super::index::Layout;
use crate::{
    format::{FileError, FileErrorKind, Format, HEADER_BYTES, NamedBytes, Stored},
    game::{Board, Lead, Rules, Span},
    prefetch::prefetch,
};

pub(crate) const FORMAT: Format = Format { kind: *b"TABL", version: 1, name: "table" };

/// The rules, the seeds, the bits an entry, five zeros, and the count of boards in loops.
const PREAMBLE_BYTES: usize = 16;
/// An entry's number in six bytes, and the two ends of its span.
const TANGLE_BYTES: usize = 8;

pub(crate) fn file_name(rules: Rules, seeds: u8) -> String {
    format!("{rules}-{seeds:02}.tb")
}

/// The size of a layer's file, but for its few tangled boards.
pub(crate) fn file_bytes(rules: Rules, seeds: u8) -> u64 {
    let values = Packing::new(rules, seeds).bytes(Layout::new(seeds).entries());
    (HEADER_BYTES + PREAMBLE_BYTES) as u64 + values
}

/// A board whose value took a search, because it depends on which boards of its loop were seen.
/// For targets outside `span` it behaves like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tangle {
    pub entry: u64,
    pub span: Span,
}

impl Tangle {
    fn encode(self) -> [u8; TANGLE_BYTES] {
        let mut bytes = self.entry.to_le_bytes();
        [bytes[6], bytes[7]] = [self.span.low, self.span.high].map(|end| end.0.cast_unsigned());
        bytes
    }

    fn decode(mut bytes: [u8; TANGLE_BYTES]) -> Self {
        let [low, high] = [6, 7].map(|at| Lead(std::mem::take(&mut bytes[at]).cast_signed()));
        Self { entry: u64::from_le_bytes(bytes), span: Span { low, high } }
    }
}

/// How entries are packed. Each is the half seeds that the mover takes. Abapa never splits a seed,
/// so there the last bit is dropped.
#[derive(Clone, Copy, Debug)]
struct Packing {
    dropped_bits: u8,
    bits: u8,
}

impl Packing {
    fn new(rules: Rules, seeds: u8) -> Self {
        let dropped_bits = Lead::step(rules).0.trailing_zeros() as u8;
        let largest = (2 * seeds) >> dropped_bits;
        Self { dropped_bits, bits: largest.max(1).ilog2() as u8 + 1 }
    }

    /// Whole groups of eight entries, and a spare byte so that any entry can be read as two bytes.
    fn bytes(self, entries: u64) -> u64 {
        entries.div_ceil(8) * u64::from(self.bits) + 1
    }

    fn write(self, entries: &[u8], file: &mut dyn Write) -> io::Result<()> {
        let mut packed = Vec::new();
        for batch in entries.chunks(1 << 18) {
            packed.clear();
            for group in batch.chunks(8) {
                let push = |word: u64, halves: &u8| {
                    word << self.bits | u64::from(halves >> self.dropped_bits)
                };
                let word = group.iter().rev().fold(0_u64, push);
                let end = packed.len() + usize::from(self.bits);
                packed.extend_from_slice(&word.to_le_bytes());
                packed.truncate(end);
            }
            file.write_all(&packed)?;
        }
        file.write_all(&[0])
    }
}

/// What a layer's file says, with a byte for each entry.
pub(crate) struct Contents<L> {
    pub halves_taken: L,
    /// The boards whose value rests on the repetition rule.
    pub loop_boards: u64,
    /// In order of entry.
    pub tangles: Vec<Tangle>,
}

impl<L: AsRef<[u8]>> Contents<L> {
    pub fn write_body(&self, rules: Rules, seeds: u8, file: &mut dyn Write) -> io::Result<()> {
        file.write_all(&identity(rules, seeds))?;
        file.write_all(&self.loop_boards.to_le_bytes())?;
        Packing::new(rules, seeds).write(self.halves_taken.as_ref(), file)?;
        self.tangles.iter().try_for_each(|tangle| file.write_all(&tangle.encode()))
    }
}

fn identity(rules: Rules, seeds: u8) -> [u8; 8] {
    [rules.code(), seeds, Packing::new(rules, seeds).bits, 0, 0, 0, 0, 0]
}

#[derive(Debug)]
pub(crate) struct Layer {
    file: Stored,
    packing: Packing,
    layout: Layout,
    loop_boards: u64,
    tangles_start: usize,
}

impl Layer {
    /// Checks that `file` holds the layer that it should.
    pub fn new(file: NamedBytes, rules: Rules, seeds: u8) -> Result<Self, FileError> {
        let file = Stored::new(file, FORMAT)?;
        let (packing, layout) = (Packing::new(rules, seeds), Layout::new(seeds));
        let tangles_start = PREAMBLE_BYTES as u64 + packing.bytes(layout.entries());
        let fields = file.body().as_chunks().0;
        if fields.first() != Some(&identity(rules, seeds)) {
            let complaint = format!("not the {rules} table for {seeds} seeds");
            return Err(file.error(FileErrorKind::Unsuitable(complaint)));
        }
        let rest = (file.body().len() as u64).checked_sub(tangles_start);
        if rest.is_none_or(|bytes| bytes % TANGLE_BYTES as u64 != 0) {
            return Err(file.error(FileErrorKind::Damaged("its length does not fit its seeds")));
        }
        let loop_boards = u64::from_le_bytes(fields[1]);
        Ok(Self { file, packing, layout, loop_boards, tangles_start: tangles_start as usize })
    }

    pub fn file(&self) -> &Stored {
        &self.file
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn loop_boards(&self) -> u64 {
        self.loop_boards
    }

    #[inline]
    pub fn entries(&self) -> Entries<'_> {
        Entries { bytes: &self.file.body()[PREAMBLE_BYTES..], packing: self.packing }
    }

    /// The value of a board of this layer, whose opponent's row must have a matrix row.
    #[inline]
    pub fn lead(&self, board: Board) -> Lead {
        let seeds = self.layout.seeds();
        // Files are not read through when opened, so a damaged one must give leads in range.
        Lead::from_halves_taken(self.entries().get(self.layout.entry(board)).min(2 * seeds), seeds)
    }

    #[inline]
    pub fn prefetch(&self, board: Board) {
        self.entries().prefetch(self.layout.entry(board));
    }

    pub fn tangles(&self) -> impl Iterator<Item = Tangle> {
        self.tangle_records().iter().copied().map(Tangle::decode)
    }

    /// The span of a board of this layer, if it is tangled. Its opponent's row must have a matrix row.
    pub fn tangle(&self, board: Board) -> Option<Span> {
        let records = self.tangle_records();
        let entry = self.layout.entry(board);
        let at = records.binary_search_by_key(&entry, |&bytes| Tangle::decode(bytes).entry).ok()?;
        let (span, any) = (Tangle::decode(records[at]).span, Span::any(self.layout.seeds()));
        let [low, high] = [span.low, span.high].map(|end| end.clamp(any.low, any.high));
        Some(Span { low, high })
    }

    fn tangle_records(&self) -> &[[u8; TANGLE_BYTES]] {
        self.file.body()[self.tangles_start..].as_chunks().0
    }
}

/// A layer's packed values.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a> {
    bytes: &'a [u8],
    packing: Packing,
}

impl Entries<'_> {
    #[inline]
    pub fn get(self, entry: u64) -> u8 {
        let bit = entry * u64::from(self.packing.bits);
        let pair = &self.bytes[(bit / 8) as usize..][..2];
        let field = u16::from_le_bytes([pair[0], pair[1]]) >> (bit % 8);
        (field as u8 & ((1 << self.packing.bits) - 1)) << self.packing.dropped_bits
    }

    #[inline]
    fn prefetch(self, entry: u64) {
        prefetch(&self.bytes[(entry * u64::from(self.packing.bits) / 8) as usize]);
    }
}
