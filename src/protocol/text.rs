//! Lines of bounded length from a peer that may send anything, and their words.

use std::io::{self, BufRead, Read};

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
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start().trim_start_matches('\u{FEFF}').trim().to_owned();
    Ok(Some(TextLine { text, error }))
}

/// The first word of `text`, and the rest without the space around it.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
