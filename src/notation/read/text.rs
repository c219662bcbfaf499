//! Bytes as text, in whatever encoding an editor saved them.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::MAX_FILE_MIB;

/// Reads all of a file or stream, with `\n` for every kind of line break.
pub(crate) fn read_text(source: impl Read) -> io::Result<String> {
    let (mut bytes, most) = (Vec::new(), MAX_FILE_MIB << 20);
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_MIB} MiB")));
    }
    // A byte-order mark overrides the guess.
    let text = guess_encoding(&bytes).decode(&bytes).0;
    Ok(text.trim_end_matches(['\0', '\u{1A}']).replace("\r\n", "\n").replace('\r', "\n"))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// A stream as UTF-8 with `\n` for every kind of line break, for input that is answered line by
/// line. UTF-16 needs its byte-order mark.
pub(crate) fn decoded(source: impl Read) -> impl Read {
    let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
    LineFeeds { source, was_return: false }
}

/// Ends a line at `\r` without waiting to see whether `\n` follows.
struct LineFeeds<R> {
    source: R,
    was_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.source.read(buffer)?, 0);
            for at in 0..count {
                let byte = buffer[at];
                let was_return = std::mem::replace(&mut self.was_return, byte == b'\r');
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(was_return && byte == b'\n'));
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_has_one_line_feed_for_each_break() {
        let pieces = b"one\rtwo\r\n\nfour\r".chain(&b"\n"[..]).chain(&b"five"[..]);
        assert_eq!(io::read_to_string(decoded(pieces)).unwrap(), "one\ntwo\n\nfour\nfive");
    }
}
