//! Earlier entrances to the reader, until their callers have moved to `read_game`.
#![allow(dead_code, missing_docs, reason = "to be deleted")]

use std::io::{self, BufRead, Read};

use super::{
    moves::Numbering,
    read::{Expected, Note, ReadError, ReadOptions, read_game, read_games},
    text::decoded,
};
use crate::game::{Game, Position, Rules};

pub(crate) fn read_moves(start: Position, text: &str) -> Result<Game, ReadError> {
    let options = ReadOptions::default().expecting(Expected::MovesFrom(start));
    Ok(read_game(text, options)?.record.into_game())
}

pub(crate) fn read_position(text: &str, rules: Rules) -> Result<((), Game), ReadError> {
    Ok(((), read_game(text, ReadOptions::default().with_rules(rules))?.record.into_game()))
}

pub(crate) fn read_noted_position(
    text: &str,
    options: ReadOptions,
) -> Result<((), Game), ReadError> {
    Ok(((), Game::read(text, options)?))
}

pub(crate) fn read_noted_opening(
    text: &str,
    options: ReadOptions,
) -> Result<(Game, Option<Note>), ReadError> {
    read_game(text, options).map(|mut read| (read.record.into_game(), read.notes.pop()))
}

pub(crate) struct TextLines;

impl TextLines {
    #[allow(clippy::new_ret_no_self, reason = "to be deleted")]
    pub fn new(source: impl Read) -> impl Iterator<Item = io::Result<String>> {
        decoded(source).lines().map(|line| Ok(line? + "\n"))
    }
}

impl ReadOptions {
    pub(crate) const fn without_guessing(self) -> Self {
        self
    }
}

impl Note {
    pub(crate) const fn numberings(&self) -> &[Numbering] {
        &[]
    }
}

pub fn exercise_reader(bytes: &[u8]) -> bool {
    read_games(bytes, ReadOptions::default()).flatten().count() > 0
}
