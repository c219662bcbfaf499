//! A game with its tags and comments, whatever the file format.

use std::collections::BTreeMap;

use crate::game::{Game, Move};

/// Names with values, in the order of writing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tags(Vec<(String, String)>);

impl Tags {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Replaces the value in its place, or adds the tag at the end.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name.to_owned(), value.to_string())),
        }
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        Some(self.0.remove(self.0.iter().position(|(known, _)| known == name)?).1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// What is said of one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Annotation {
    /// Such as `?!`.
    pub mark: String,
    pub comment: String,
    /// A line that could have been played instead.
    pub alternative: Vec<Move>,
}

impl Annotation {
    /// Line breaks only wrap the text, so they are not kept.
    pub fn add_comment(&mut self, comment: &str) {
        for word in comment.split_whitespace() {
            self.comment.extend((!self.comment.is_empty()).then_some(' '));
            self.comment.extend(word.chars().filter(|letter| !letter.is_control()));
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.add_comment(&other.comment);
        self.mark = other.mark.max(std::mem::take(&mut self.mark));
    }
}

/// What a game file holds. The rules and the start position are the game's, and need no tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub tags: Tags,
    pub game: Game,
    /// By the index of the move.
    pub annotations: BTreeMap<usize, Annotation>,
}

impl Record {
    pub fn new(game: Game) -> Self {
        Self { tags: Tags::default(), game, annotations: BTreeMap::new() }
    }

    pub fn annotate(&mut self, ply: usize) -> &mut Annotation {
        self.annotations.entry(ply).or_default()
    }
}
