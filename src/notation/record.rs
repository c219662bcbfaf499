//! A game with its tags and comments, whatever the file format.

use std::collections::BTreeMap;

use crate::game::Game;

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

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// What a game file holds. The rules and the start position are the game's, and need no tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub tags: Tags,
    pub game: Game,
    /// Each comment, by the index of the move that it follows.
    pub comments: BTreeMap<usize, String>,
}

impl Record {
    pub fn new(game: Game) -> Self {
        Self { tags: Tags::default(), game, comments: BTreeMap::new() }
    }
}
