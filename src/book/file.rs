//! A book file: its rules, and its records in order of key.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

use super::{
    entry::Entry,
    old_formats,
    record::{Key, Record},
};
use crate::{
    format::{FileError, FileErrorKind, Format, NamedBytes, Stored},
    game::{Position, Rules},
};

static BUILT_IN: &[u8] = include_bytes!("../../books/bonduc.book");

/// What stands before the records.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Preamble {
    rules: [u8; 8],
    leaf_nodes: [u8; 8],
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
    record_bytes: usize,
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
        let is_sorted = (0..book.len()).map(|index| book.key_at(index)).is_sorted_by(|a, b| a < b);
        if !is_sorted || book.entries().count() != book.len() {
            let damage = FileErrorKind::Damaged("a record is no position, or out of order");
            return Err(book.file.error(damage));
        }
        Ok(book)
    }

    fn new(file: Stored) -> Result<Self, FileError> {
        let damaged = |what| file.error(FileErrorKind::Damaged(what));
        let record_bytes = old_formats::record_bytes(file.version());
        let parts = file.body().split_at_checked(size_of::<Preamble>());
        let parts = parts.filter(|(_, records)| records.len().is_multiple_of(record_bytes));
        let (preamble, _) = parts.ok_or_else(|| damaged("it ends inside a record"))?;
        let preamble: &Preamble = bytemuck::from_bytes(preamble);
        let [rules, leaf_nodes] = [preamble.rules, preamble.leaf_nodes].map(u64::from_le_bytes);
        let rules = Rules::ALL.into_iter().find(|known| u64::from(known.code()) == rules);
        let rules = rules.ok_or_else(|| damaged("its rules are unknown"))?;
        Ok(Self { file, rules, leaf_nodes, record_bytes })
    }

    /// What follows the header in a file of these entries.
    pub(crate) fn body(
        rules: Rules,
        leaf_nodes: u64,
        entries: impl Iterator<Item = Entry>,
    ) -> Vec<u8> {
        let [rules, leaf_nodes] = [rules.code().into(), leaf_nodes].map(u64::to_le_bytes);
        let mut records: Vec<Record> = entries.map(|entry| entry.record).collect();
        records.sort_unstable_by_key(|record| record.key.number());
        [bytemuck::bytes_of(&Preamble { rules, leaf_nodes }), bytemuck::cast_slice(&records)]
            .concat()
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
        self.records().len() / self.record_bytes
    }

    /// A binary search. The standard one needs records of a size that is known at compile time.
    pub(crate) fn entry(&self, position: Position) -> Option<Entry> {
        let (key, mut range) = (Key::of(position).number(), 0..self.len());
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match self.key_at(middle).cmp(&key) {
                Ordering::Less => range.start = middle + 1,
                Ordering::Greater => range.end = middle,
                Ordering::Equal => {
                    return self.entry_at(middle).filter(|it| it.position == position);
                }
            }
        }
        None
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.len()).filter_map(|index| self.entry_at(index))
    }

    fn entry_at(&self, index: usize) -> Option<Entry> {
        old_formats::entry(self.record(index), self.file.version(), self.rules, self.leaf_nodes)
    }

    fn key_at(&self, index: usize) -> u64 {
        bytemuck::from_bytes::<Key>(&self.record(index)[..size_of::<Key>()]).number()
    }

    fn record(&self, index: usize) -> &[u8] {
        &self.records()[index * self.record_bytes..][..self.record_bytes]
    }

    fn records(&self) -> &[u8] {
        &self.file.body()[size_of::<Preamble>()..]
    }
}
