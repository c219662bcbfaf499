//! What both ends of the protocol share: the two dialects, and reading lines from a peer that may
//! send anything.

use std::io::{self, BufRead, Read};

use serde::{Deserialize, Serialize};

use crate::{
    game::Move,
    notation::{decode, joined, spaced},
};

/// A dialect's name is its greeting, and also begins its `…ok` and `…newgame`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum Dialect {
    #[default]
    Uci,
    Ugi,
}

impl Dialect {
    /// The default of `OwnBook`. UGI is for match runners, which bring their own openings.
    pub(super) fn expects_book(self) -> bool {
        self == Self::Uci
    }

    /// Aualé reads only joined letters, and UGI runners only spaced ones.
    pub fn format_moves(self, moves: &[Move]) -> String {
        match self {
            Self::Uci => joined(moves),
            Self::Ugi => spaced(moves),
        }
    }
}

/// Room for a game of half a million moves.
const MAX_LINE_BYTES: usize = 1 << 20;

/// A line without its byte-order mark and surrounding space.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TextLine {
    /// After an error, as much as could be read.
    pub text: String,
    pub error: Option<TextError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TextError {
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("the line is not UTF-8")]
    NotUtf8,
}

/// The next line, or `None` at the end of input. The rest of an overlong line is skipped.
pub(crate) fn read_line(reader: &mut impl BufRead) -> io::Result<Option<TextLine>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let error = if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        reader.skip_until(b'\n')?;
        Some(TextError::TooLong)
    } else {
        str::from_utf8(&bytes).is_err().then_some(TextError::NotUtf8)
    };
    let text = decode(&bytes);
    let text = text.trim_start().trim_start_matches('\u{FEFF}').trim().to_owned();
    Ok(Some(TextLine { text, error }))
}

/// The first word of `text`, and the rest without the space around it.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
