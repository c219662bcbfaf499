//! The book as the engine's options set it up.

use rand::Rng;

use crate::{
    book::{Book, BookError},
    game::{Game, Rules, ValuedMove},
};

#[derive(Clone)]
pub(super) struct OwnBook {
    pub is_on: bool,
    /// In thousandths of a point.
    pub variety: u16,
    /// `None` after a bad file.
    book: Option<Book>,
    /// Whether to warn when a game follows other rules than the book. A user's book gets one
    /// warning. The built-in book gets none, since nobody chose it.
    may_warn: bool,
}

impl OwnBook {
    pub fn new(built_in: Option<Book>) -> Self {
        Self { is_on: false, variety: 0, book: built_in, may_warn: false }
    }

    pub fn set_built_in(&mut self, book: Option<Book>) {
        (self.book, self.may_warn) = (book, false);
    }

    pub fn set(&mut self, book: Option<Book>) {
        (self.book, self.may_warn) = (book, true);
    }

    pub fn in_use(&self) -> Option<&Book> {
        self.book.as_ref().filter(|_| self.is_on)
    }

    /// The error to report, if this is the first game under rules that the book is not for.
    pub fn warning(&mut self, rules: Rules) -> Option<BookError> {
        let error = self.in_use()?.check_rules(rules).err()?;
        std::mem::take(&mut self.may_warn).then_some(error)
    }

    pub fn choose(&self, game: &Game, random: &mut impl Rng) -> Option<ValuedMove> {
        self.in_use()?.choose(game, self.variety.into(), random)
    }
}
