//! Positions, moves and game files as text.
//!
//! A game file of any format becomes a `Record`, and is written from one. So a new format needs
//!
//! - its way to write a move: a `Spelling` in `read/token.rs`, played in `read/replay.rs`;
//! - its way to write a position: a case of `Setup::read` in `position.rs`;
//! - its names for tags and rules, in `tags.rs`;
//! - and, to be written, a method of `Record` with a `Format` in `write.rs`.

mod annotation;
mod moves;
mod position;
mod read;
mod record;
mod tags;
mod text;
mod write;

pub use annotation::{Annotation, Mark};
pub use moves::{Numbering, UnknownNumbering};
pub(crate) use moves::{bare, joined, parse_moves, play_line, spaced};
pub use position::PositionError;
pub(crate) use position::{Diagram, Setup, SiteFen};
pub(crate) use read::{Expected, Outline, is_game_file, lone_position, read_game};
pub use read::{GameReader, Note, ReadError, ReadGame, ReadOptions, read_games};
pub(crate) use record::played_on;
pub use record::{Node, NodeId, Record};
pub use tags::Tags;
pub(crate) use text::{as_text, decode, decoded, quoted};
