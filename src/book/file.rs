//! A book file: its rules, the nodes spent on each leaf, and its records in order of key.

use std::path::Path;

use super::{
    BookError, Entry,
    entry::{RECORD_BYTES, Record, key, key_in},
};
use crate::{
    game::{Position, Rules},
    storage::{Fault, Format, Stored, write_stored},
};

const FORMAT: Format = Format { kind: *b"BOOK", version: 1, name: "book" };
static BUILT_IN: &[u8] = include_bytes!("../../books/bonduc.book");
const PREAMBLE_BYTES: usize = 16;

#[derive(Debug)]
pub(crate) struct Book {
    file: Stored,
    rules: Rules,
    leaf_nodes: u64,
}

impl Book {
    /// It is for Abapa.
    pub fn built_in() -> Self {
        let file = Stored::built_in("built-in book", BUILT_IN, FORMAT);
        file.and_then(Self::new).expect("the tests check the built-in book")
    }

    /// Reads a file and checks all of it.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let book = Self::new(Stored::open(path, FORMAT)?.into_memory())?;
        book.file.check()?;
        let is_sorted = book.records().is_sorted_by(|a, b| key_in(a) < key_in(b));
        if !is_sorted || book.entries().count() != book.len() {
            return Err(book
                .file
                .error(Fault::Damaged("a record is no position, or out of order")));
        }
        Ok(book)
    }

    fn new(file: Stored) -> Result<Self, BookError> {
        let damaged = |what| file.error(Fault::Damaged(what));
        let bytes = file.body().len().checked_sub(PREAMBLE_BYTES);
        if !bytes.is_some_and(|bytes| bytes.is_multiple_of(RECORD_BYTES)) {
            return Err(damaged("it ends inside a record"));
        }
        let [rules, leaf_nodes] = [0, 1].map(|i| u64::from_le_bytes(file.body().as_chunks().0[i]));
        let rules = Rules::ALL.into_iter().find(|known| u64::from(known.code()) == rules);
        let rules = rules.ok_or_else(|| damaged("its rules are unknown"))?;
        Ok(Self { file, rules, leaf_nodes })
    }

    pub(super) fn write(
        path: &Path,
        rules: Rules,
        leaf_nodes: u64,
        entries: impl Iterator<Item = Entry>,
    ) -> Result<(), BookError> {
        let mut records: Vec<Record> = entries.map(|entry| entry.encode()).collect();
        records.sort_unstable_by_key(key_in);
        write_stored(path, FORMAT, |file| {
            file.write_all(&u64::from(rules.code()).to_le_bytes())?;
            file.write_all(&leaf_nodes.to_le_bytes())?;
            file.write_all(records.as_flattened())
        })
    }

    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub fn check_rules(&self, rules: Rules) -> Result<(), BookError> {
        let complaint = || Fault::Unsuitable(format!("a book for {}, not {rules}", self.rules));
        if rules == self.rules { Ok(()) } else { Err(self.file.error(complaint())) }
    }

    /// The fewest nodes that any leaf was given.
    pub const fn leaf_nodes(&self) -> u64 {
        self.leaf_nodes
    }

    /// The positions with a move to play.
    pub fn len(&self) -> usize {
        self.records().len()
    }

    pub fn entry(&self, position: Position) -> Option<Entry> {
        let place = self.records().binary_search_by_key(&key(position), key_in).ok()?;
        Entry::decode(&self.records()[place], self.rules).filter(|entry| entry.position == position)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.records().iter().filter_map(|record| Entry::decode(record, self.rules))
    }

    fn records(&self) -> &[Record] {
        self.file.body()[PREAMBLE_BYTES..].as_chunks().0
    }
}
