//! Positions and moves as text.

mod diagram;
mod exercise;
mod json;
mod line;
mod movetext;
mod ogn;
mod playstrategy;
mod position;
mod read;
mod record;

pub(crate) use diagram::Diagram;
pub use exercise::exercise_reader;
pub(crate) use json::as_text;
pub(crate) use line::{LineError, bare, joined, parse_moves, play_line, spaced};
pub(crate) use ogn::Ogn;
pub(crate) use playstrategy::{Pgn, SiteFen};
pub use position::PositionError;
pub(crate) use read::{
    ReadError, Setup, decoded, played_on, read_games, read_moves, read_position, read_tags,
    read_text,
};
pub(crate) use record::{Annotation, Record, Tags};

/// Quotes input for an error message: escaped so that it stays on one line, and cut short.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN_CHARS: usize = 60;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
