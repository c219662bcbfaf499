//! A book file: its rules, the nodes spent on each leaf, and its records in order of key.

use std::{
    io::{self, Write},
    slice::ChunksExact,
};

use super::{
    Entry,
    entry::{RECORD_BYTES, Record, VALUES_END, key, key_in},
};
use crate::{
    format::{FileError, FileErrorKind, Format, NamedBytes, Stored},
    game::{Position, Rules},
};

static BUILT_IN: &[u8] = include_bytes!("../../books/bonduc.book");
const PREAMBLE_BYTES: usize = 16;

/// A book file that can't be used. It displays as the path and what is wrong.
pub type BookError = FileError;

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
}

impl Book {
    pub(crate) const FORMAT: Format = Format { kind: *b"BOOK", version: 3, name: "book" };

    /// The book that is part of the program. It is for Abapa.
    pub fn built_in() -> Self {
        let file = Stored::new(NamedBytes::new("built-in book", BUILT_IN), Self::FORMAT);
        file.and_then(Self::new).expect("the tests check the built-in book")
    }

    /// Reads the bytes of a book file, and checks all of them.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, BookError> {
        Self::decode(NamedBytes::new("book", bytes))
    }

    pub(crate) fn decode(file: NamedBytes) -> Result<Self, BookError> {
        let book = Self::new(Stored::new(file, Self::FORMAT)?.into_memory())?;
        book.file.check()?;
        let is_sorted = book.records().is_sorted_by(|a, b| key_in(a) < key_in(b));
        if !is_sorted || book.entries().count() != book.len() {
            let damage = FileErrorKind::Damaged("a record is no position, or out of order");
            return Err(book.file.error(damage));
        }
        Ok(book)
    }

    fn new(file: Stored) -> Result<Self, BookError> {
        let damaged = |what| file.error(FileErrorKind::Damaged(what));
        let bytes = file.body().len().checked_sub(PREAMBLE_BYTES);
        if !bytes.is_some_and(|bytes| bytes.is_multiple_of(record_bytes(&file))) {
            return Err(damaged("it ends inside a record"));
        }
        let [rules, leaf_nodes] = [0, 1].map(|i| u64::from_le_bytes(file.body().as_chunks().0[i]));
        let rules = Rules::ALL.into_iter().find(|known| u64::from(known.code()) == rules);
        let rules = rules.ok_or_else(|| damaged("its rules are unknown"))?;
        Ok(Self { file, rules, leaf_nodes })
    }

    pub(crate) fn write_body(
        rules: Rules,
        leaf_nodes: u64,
        entries: impl Iterator<Item = Entry>,
        file: &mut dyn Write,
    ) -> io::Result<()> {
        let mut records: Vec<Record> = entries.map(|entry| entry.encode()).collect();
        records.sort_unstable_by_key(|record| key_in(record));
        file.write_all(&u64::from(rules.code()).to_le_bytes())?;
        file.write_all(&leaf_nodes.to_le_bytes())?;
        file.write_all(records.as_flattened())
    }

    /// The rules that its values hold for.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn check_rules(&self, rules: Rules) -> Result<(), BookError> {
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
        self.records().len()
    }

    pub(crate) fn entry(&self, position: Position) -> Option<Entry> {
        let (body, key) = (&self.file.body()[PREAMBLE_BYTES..], key(position));
        let record = match record_bytes(&self.file) {
            RECORD_BYTES => find::<RECORD_BYTES>(body, key),
            _ => find::<VALUES_END>(body, key),
        };
        self.entry_in(record?).filter(|entry| entry.position == position)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.records().filter_map(|record| self.entry_in(record))
    }

    /// The marks of format 1 came of the playing search, and so are only beliefs.
    fn entry_in(&self, record: &[u8]) -> Option<Entry> {
        let entry = Entry::decode(record, self.rules)?;
        Some(if self.file.version() == 1 { entry.doubting(|_| true) } else { entry })
    }

    fn records(&self) -> ChunksExact<'_, u8> {
        self.file.body()[PREAMBLE_BYTES..].chunks_exact(record_bytes(&self.file))
    }
}

fn record_bytes(file: &Stored) -> usize {
    if file.version() < 3 { VALUES_END } else { RECORD_BYTES }
}

fn find<const BYTES: usize>(records: &[u8], key: u64) -> Option<&[u8]> {
    let records = records.as_chunks::<BYTES>().0;
    let place = records.binary_search_by_key(&key, |record| key_in(record)).ok()?;
    Some(&records[place])
}
