//! Reads lines of bounded length from a peer that may send anything.

use std::io::{self, BufRead, Read};

/// Room for a game of half a million moves.
const MAX_LINE_BYTES: usize = 1 << 20;

/// A line without its byte-order mark and surrounding space.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Line {
    /// After a fault, as much as could be read.
    pub text: String,
    pub fault: Option<LineFault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LineFault {
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("the line is not UTF-8")]
    NotUtf8,
}

/// The next line, or `None` at the end of input. The rest of an overlong line is skipped.
pub(crate) fn read_line(reader: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let fault = if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        reader.skip_until(b'\n')?;
        Some(LineFault::TooLong)
    } else {
        str::from_utf8(&bytes).is_err().then_some(LineFault::NotUtf8)
    };
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start().trim_start_matches('\u{FEFF}').trim().to_owned();
    Ok(Some(Line { text, fault }))
}
