//! The book as the engine's options set it up.

use std::path::Path;

use rand::Rng;

use crate::{
    book::{Book, BookError},
    game::{Game, Rules},
    search::Info,
};

pub(super) struct OwnBook {
    pub is_on: bool,
    /// In thousandths of a point.
    pub variety: u16,
    /// `None` after a bad file.
    book: Option<Book>,
    /// The built-in book needs no excuse under other rules, and a user's only one.
    may_complain: bool,
}

impl OwnBook {
    pub fn new() -> Self {
        Self { is_on: false, variety: 0, book: Some(Book::built_in()), may_complain: false }
    }

    /// `None` for the built-in book.
    pub fn open(&mut self, path: Option<&Path>) -> Result<(), BookError> {
        (self.book, self.may_complain) = (None, path.is_some());
        self.book = Some(path.map_or_else(|| Ok(Book::built_in()), Book::open)?);
        Ok(())
    }

    /// The error to report, if this is the first game under rules that the book is not for.
    pub fn complaint(&mut self, rules: Rules) -> Option<BookError> {
        let error = self.book.as_ref().filter(|_| self.is_on)?.check_rules(rules).err()?;
        std::mem::take(&mut self.may_complain).then_some(error)
    }

    pub fn choose(&self, game: &Game, random: &mut impl Rng) -> Option<Info> {
        self.book.as_ref().filter(|_| self.is_on)?.choose(game, self.variety, random)
    }
}
