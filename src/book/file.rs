//! A book file: its rules, its records in a group for each length, and the tallies of its sparring.

use std::{cell::LazyCell, cmp::Ordering, ops::Range};

use super::{
    entry::Entry,
    old_formats,
    record::{Effort, Key, Record, Tally, TallyRecord},
};
use crate::{
    format::{FileError, FileErrorKind, Format, NamedBytes, Stored},
    game::{Position, Rules},
};

static BUILT_IN: &[u8] = include_bytes!("../../books/bonduc.book");

/// Records of one length, in order of key.
#[derive(Clone, Debug)]
struct Group {
    /// Its place in the file's body.
    bytes: Range<usize>,
    stride: usize,
    /// How many of each record's bytes are read.
    length: usize,
}

/// An opening book. Clones share the data.
///
/// ```
/// use bonduc::{Book, Game, Position, Rules};
///
/// let page = Book::built_in().look_up(&Game::new(Position::start(Rules::Abapa)));
/// let best = page.moves()[0].valued();
/// assert_eq!(best.first().letter(), 'F');
/// println!("{:+.1} seeds, and {:.0}%", best.value().lead(), 100.0 * best.value().score());
/// ```
#[derive(Clone, Debug)]
pub struct Book {
    file: Stored,
    rules: Rules,
    leaf_nodes: u64,
    groups: Vec<Group>,
}

impl Book {
    pub(crate) const FORMAT: Format = Format { kind: *b"BOOK", version: 4, name: "book" };

    /// The book that is part of the program. It is for Abapa.
    pub fn built_in() -> Self {
        let file = Stored::new(NamedBytes::new("built-in book", BUILT_IN), Self::FORMAT);
        file.and_then(Self::new).expect("the tests check the built-in book")
    }

    /// Reads the bytes of a book file, and checks all of them.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FileError> {
        Self::decode(NamedBytes::new("book", bytes))
    }

    pub(crate) fn decode(file: NamedBytes) -> Result<Self, FileError> {
        let book = Self::new(Stored::new(file, Self::FORMAT)?.into_memory())?;
        book.file.check()?;
        if !book.is_sound() {
            let damage = FileErrorKind::Damaged("a record is no position, or out of order");
            return Err(book.file.error(damage));
        }
        Ok(book)
    }

    fn is_sound(&self) -> bool {
        let is_sorted =
            |group| self.records(group).map(key_of).is_sorted_by(|less, more| less < more);
        // A look-up finds the first group's record, so only the later ones can be hidden.
        let mut later = self.groups[1..].iter().flat_map(|group| self.records(group));
        self.groups.iter().all(is_sorted)
            && later.all(|record| self.find(key_of(record)) == Some(record))
            && self.entries().count() == self.len()
            && self.tallies().count() == self.tally_records().len()
    }

    fn new(file: Stored) -> Result<Self, FileError> {
        let damaged = |what| file.error(FileErrorKind::Damaged(what));
        let cut_short = || damaged("it ends inside a record");
        let (body, mut at) = (file.body(), 0);
        let mut number = || {
            let bytes = body.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
            at += bytes.len();
            Ok::<_, FileError>(u64::from_le_bytes(*bytes))
        };
        let (rules, leaf_nodes) = (number()?, number()?);
        let rules = Rules::ALL.into_iter().find(|known| u64::from(known.code()) == rules);
        let rules = rules.ok_or_else(|| damaged("its rules are unknown"))?;

        let groups = if let Some(stride) = old_formats::stride(file.version()) {
            vec![Group { bytes: at..body.len(), stride, length: Record::LENGTHS[0] }]
        } else {
            let sizes = [number()?, number()?, number()?];
            let group = |(size, length): (u64, usize)| {
                let start = at;
                at = start.saturating_add(usize::try_from(size).unwrap_or(usize::MAX));
                Group { bytes: start..at, stride: length, length }
            };
            sizes.into_iter().zip(Record::LENGTHS).map(group).collect()
        };
        let is_whole = |group: &Group| group.bytes.len().is_multiple_of(group.stride);
        let rest = groups.last().and_then(|last| body.len().checked_sub(last.bytes.end));
        if !groups.iter().all(is_whole)
            || !rest.is_some_and(|rest| rest.is_multiple_of(size_of::<TallyRecord>()))
        {
            return Err(cut_short());
        }
        Ok(Self { file, rules, leaf_nodes, groups })
    }

    /// What follows the header in a file of these entries and tallies.
    pub(crate) fn body(
        rules: Rules,
        leaf_nodes: u64,
        entries: impl Iterator<Item = Entry>,
        tallies: impl Iterator<Item = (Position, Tally)>,
    ) -> Vec<u8> {
        let mut records = Vec::from_iter(entries.map(|entry| entry.record));
        records.sort_unstable_by_key(|record| record.key.number());
        let mut groups = Record::LENGTHS.map(|_| Vec::new());
        for bytes in records.into_iter().map(|record| record.to_bytes(Effort::of(leaf_nodes))) {
            groups[Record::LENGTHS.partition_point(|&length| length < bytes.len())].extend(bytes);
        }
        let mut tallies = Vec::from_iter(tallies.map(|(at, tally)| TallyRecord::new(at, tally)));
        tallies.sort_unstable_by_key(|record| key_of(bytemuck::bytes_of(record)));

        let sizes = groups.iter().map(|group| group.len() as u64);
        let numbers = [rules.code().into(), leaf_nodes].into_iter().chain(sizes);
        let preamble = Vec::from_iter(numbers.flat_map(u64::to_le_bytes));
        [&preamble, &groups.concat(), bytemuck::cast_slice(&tallies)].concat()
    }

    /// The rules that its values hold for.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn check_rules(&self, rules: Rules) -> Result<(), FileError> {
        let complaint =
            || FileErrorKind::Unsuitable(format!("a book for {}, not {rules}", self.rules));
        if rules == self.rules { Ok(()) } else { Err(self.file.error(complaint())) }
    }

    /// The fewest nodes that any leaf was given.
    pub(crate) const fn leaf_nodes(&self) -> u64 {
        self.leaf_nodes
    }

    /// The positions with a move to play.
    pub(crate) fn len(&self) -> usize {
        self.groups.iter().map(|group| group.bytes.len() / group.stride).sum()
    }

    pub(crate) fn entry(&self, position: Position) -> Option<Entry> {
        let record = self.find(Key::of(position).number())?;
        self.entry_of(record).filter(|entry| entry.position == position)
    }

    /// Says whether it has a position under its rules, for a caller that asks of very many. Most are
    /// missing, so a bit for each hash of a key soon takes the place of most searches.
    pub(super) fn membership(&self) -> impl FnMut(Position) -> bool {
        let bits = (8 * self.len()).next_power_of_two().max(64);
        let place = move |key: u64| {
            let bit = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits.ilog2())) as usize;
            (bit / 64, 1 << (bit % 64))
        };
        let filter = LazyCell::new(move || {
            let mut words = vec![0_u64; bits / 64];
            let records = self.groups.iter().flat_map(|group| self.records(group));
            records.map(key_of).map(place).for_each(|(word, bit)| words[word] |= bit);
            words
        });
        // So many searches take about as long as setting the bits.
        let mut searches_first = self.len() / 64;
        move |position| {
            let key = Key::of(position).number();
            let (word, bit) = place(key);
            searches_first = searches_first.saturating_sub(1);
            (searches_first > 0 || filter[word] & bit != 0) && self.find(key).is_some()
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let records = self.groups.iter().flat_map(|group| self.records(group));
        records.filter_map(|record| self.entry_of(record))
    }

    pub(crate) fn tallies(&self) -> impl Iterator<Item = (Position, Tally)> {
        self.tally_records().iter().filter_map(|record| record.unpack(self.rules))
    }

    fn entry_of(&self, record: &[u8]) -> Option<Entry> {
        let record = Record::from_bytes(record, Effort::of(self.leaf_nodes));
        Some(old_formats::upgraded(Entry::decode(record, self.rules)?, self.file.version()))
    }

    /// A binary search. The standard one needs records of a size that is known at compile time.
    fn find(&self, key: u64) -> Option<&[u8]> {
        self.groups.iter().find_map(|group| {
            let mut range = 0..self.records(group).len();
            while !range.is_empty() {
                let middle = range.start.midpoint(range.end);
                let record = self.record(group, middle);
                match key_of(record).cmp(&key) {
                    Ordering::Less => range.start = middle + 1,
                    Ordering::Greater => range.end = middle,
                    Ordering::Equal => return Some(record),
                }
            }
            None
        })
    }

    fn records(&self, group: &Group) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..group.bytes.len() / group.stride).map(|index| self.record(group, index))
    }

    fn record(&self, group: &Group, index: usize) -> &[u8] {
        &self.file.body()[group.bytes.start + index * group.stride..][..group.length]
    }

    fn tally_records(&self) -> &[TallyRecord] {
        let start = self.groups.last().map_or(0, |last| last.bytes.end);
        bytemuck::cast_slice(&self.file.body()[start..])
    }
}

/// Each kind of record starts with its key.
fn key_of(record: &[u8]) -> u64 {
    bytemuck::from_bytes::<Key>(&record[..size_of::<Key>()]).number()
}
