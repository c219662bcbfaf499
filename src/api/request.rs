//! What the board can ask.

use std::{fmt::Display, str::FromStr, time::Duration};

use serde::{Deserialize, Deserializer, de};

use super::tree::{Refusal, Tree};
use crate::{
    game::{Game, Position, Rules},
    notation::{Numbering, ReadOptions, parse_moves, play_line},
    search::Limits,
};

#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "lowercase")]
pub(super) enum Request {
    About,
    Look { game: Played },
    Line { game: Played, line: String },
    Grow { tree: Tree },
    Write { tree: Tree },
    Arrange { rules: Parsed<Rules>, pits: [u8; 12], stores: [u8; 2], mover: u8 },
    List { rules: Parsed<Rules>, numbering: Option<Parsed<Numbering>>, skip: usize },
    Read { rules: Parsed<Rules>, numbering: Option<Parsed<Numbering>>, index: usize },
    Analyse { game: Played, milliseconds: Milliseconds, book: bool },
    Prove { game: Played, milliseconds: Milliseconds },
    Book { game: Played },
    Choose { game: Played, level: u8, seed: u32 },
    Hint { game: Played },
    Offer { game: Played },
    Dry { game: Played },
    Review { tree: Tree, milliseconds: Milliseconds },
    Puzzles,
    Find { game: Played },
}

/// A field that is written as its type's usual text.
pub(super) struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        String::deserialize(text)?.parse().map(Self).map_err(de::Error::custom)
    }
}

pub(super) fn read_options(rules: Parsed<Rules>, pits: Option<Parsed<Numbering>>) -> ReadOptions {
    ReadOptions::default().with_rules(rules.0).with_numbering(pits.map(|numbering| numbering.0))
}

#[derive(Deserialize)]
#[serde(try_from = "GameFields")]
pub(super) struct Played(pub Game);

#[derive(Deserialize)]
struct GameFields {
    rules: Parsed<Rules>,
    start: Option<Parsed<Position>>,
    moves: String,
}

impl TryFrom<GameFields> for Played {
    type Error = Refusal;

    fn try_from(GameFields { rules, start, moves }: GameFields) -> Result<Self, Refusal> {
        let start = start.map_or(Position::start(rules.0), |start| start.0.with_rules(rules.0));
        let mut game = Game::new(start);
        Tree::check_size(moves.len())?;
        play_line(&mut game, &parse_moves(&moves)?)?;
        Ok(Self(game))
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Milliseconds(u16);

impl From<Milliseconds> for Limits {
    fn from(Milliseconds(count): Milliseconds) -> Self {
        Self::move_time(Duration::from_millis(count.into()))
    }
}
