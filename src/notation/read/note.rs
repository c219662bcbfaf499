//! Remarks on what was odd in a game, but could be read.

use std::fmt;

use super::numbering::Numbering;

/// Something that the reader had to guess, or that doesn't fit. Show it to whoever gave the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    line: usize,
    text: String,
    numberings: Vec<Numbering>,
}

impl Note {
    pub(super) const fn new(line: usize, text: String) -> Self {
        Self { line, text, numberings: Vec::new() }
    }

    pub(super) fn with_numberings(self, numberings: Vec<Numbering>) -> Self {
        Self { numberings, ..self }
    }

    /// The line of the file, counted from 1.
    pub const fn line(&self) -> usize {
        self.line
    }

    /// The other numberings of the pits that would give a legal game, if the note is about those.
    pub fn numberings(&self) -> &[Numbering] {
        &self.numberings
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
