//! The one reader for what people write: positions, moves and games in any notation that we know.
//! docs/notation.md lists the forms. The protocol has its own, strict, parser.
//!
//! `text` turns bytes into lines, `lexer` cuts those into tokens, and `draft` gathers the tokens of
//! one game. `replay` plays a draft into a record, and `games` does all this game after game.

mod brackets;
mod draft;
mod error;
mod games;
mod lexer;
mod limits;
mod moves;
mod note;
mod numbering;
mod options;
mod prose;
mod replay;
mod setup;
mod snippets;
mod split;
mod tags;
mod text;
mod tree;
mod words;

pub use error::ReadError;
pub use games::{GameReader, read_games};
pub use note::Note;
pub use numbering::{Numbering, UnknownNumbering};
pub use options::ReadOptions;
pub use replay::ReadGame;
pub(crate) use setup::Setup;
pub(crate) use snippets::{
    is_game_file, read_game, read_moves, read_noted_moves, read_noted_opening, read_noted_position,
    read_position, read_tags,
};
pub(crate) use text::TextLines;
