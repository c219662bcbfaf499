//! Positions, moves and game files as text.

mod annotation;
mod diagram;
mod escape;
mod exercise;
mod line;
mod movetext;
mod ogn;
mod playstrategy;
mod position;
mod read;
mod record;
mod result;
mod tags;
mod text;

pub use annotation::{Annotation, Mark};
pub(crate) use diagram::Diagram;
pub use exercise::exercise_reader;
pub(crate) use line::{LineError, bare, joined, parse_moves, play_line, spaced};
pub(crate) use playstrategy::SiteFen;
pub use position::PositionError;
pub use read::{
    GameReader, Note, Numbering, ReadError, ReadGame, ReadOptions, UnknownNumbering, read_games,
};
pub(crate) use read::{
    Setup, TextLines, is_game_file, read_game, read_moves, read_noted_moves, read_noted_opening,
    read_noted_position, read_position, read_tags,
};
pub use record::{Node, NodeId, Record};
pub(crate) use result::played_on;
pub use tags::Tags;
pub(crate) use text::{as_text, decode, decoded, quoted};
