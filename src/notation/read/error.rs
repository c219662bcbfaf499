//! What the reader tells its user: errors, and notes on what was odd but readable.

use std::fmt;

use crate::notation::{moves::Numbering, text::quoted};

/// Ends the message for text that is nothing that we know.
pub(super) const FORMS: &str = "a position is written as 4-4-4-4-4-4-4-4-4-4-4-4-0-0-S (pits A to \
    f, South's store, North's store, S or N to move) or as 4S,4S,4S,4S,4S,4S/4S,4S,4S,4S,4S,4S 0 0 \
    S, and moves as FfBe, 1. F f 2. B e, d1e2 c2b1 or pit numbers";

/// A game, or a position, that can't be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct ReadError {
    pub(super) line: Option<usize>,
    /// In it a "move" is a ply, counted from 1.
    pub(super) message: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Damaged,
    Foreign,
    Fatal,
    Ambiguous(Vec<Numbering>),
}

impl ReadError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self { line: None, message: message.to_string(), kind: Kind::Damaged }
    }

    pub(super) fn at(line: usize, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }

    pub(super) fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The line of the file, counted from 1, if the error has one.
    pub const fn line(&self) -> Option<usize> {
        self.line
    }

    /// Whether this is a game of something else, such as chess, and not a damaged game of Oware.
    pub const fn is_foreign(&self) -> bool {
        matches!(self.kind, Kind::Foreign)
    }

    /// Whether the rest of the input could not be looked at, so that games may be missing.
    pub const fn is_fatal(&self) -> bool {
        matches!(self.kind, Kind::Fatal)
    }

    /// The numberings of the pits to choose from, if the error is that several give a legal game.
    pub fn numberings(&self) -> &[Numbering] {
        match &self.kind {
            Kind::Ambiguous(numberings) => numberings,
            _ => &[],
        }
    }
}

pub(super) fn not_a_move(word: impl ToString) -> String {
    format!("{} is not a move", quoted(&word.to_string()))
}

/// Something that the reader had to guess, or that doesn't fit. Show it to whoever gave the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    line: usize,
    text: String,
}

impl Note {
    pub(super) fn at(line: usize, text: impl ToString) -> Self {
        Self { line, text: text.to_string() }
    }

    /// The line of the file, counted from 1.
    pub const fn line(&self) -> usize {
        self.line
    }

    /// The note without its line.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.text)
    }
}
