//! Positions and moves as text.

mod diagram;
mod line;
mod ogn;
mod position;
mod record;

pub(crate) use diagram::Diagram;
pub(crate) use line::{LineError, joined, parse_moves, play_line, spaced};
pub(crate) use ogn::{Ogn, read_tags};
pub use position::PositionError;
pub(crate) use record::{Record, Tags};

/// Quotes input for an error message: escaped so that it stays on one line, and cut short.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN_CHARS: usize = 60;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
