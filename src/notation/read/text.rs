//! Bytes as lines of text, in whatever encoding an editor saved them.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::limits::{MAX_BYTES, MAX_MIB};

/// Decodes the bytes that were looked at to guess the encoding, and then the rest.
type Decoder<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

/// The lines of a file or stream, each with `\n` for whatever break it has. None follows an error.
pub(crate) struct TextLines<R> {
    source: Option<BufReader<LineFeeds<Decoder<R>>>>,
    /// An error in reading the first bytes, kept for the first call of `next`.
    error: Option<io::Error>,
}

impl<R: Read> TextLines<R> {
    pub fn new(mut source: R) -> Self {
        let mut head = Vec::new();
        let error = source.by_ref().take(2).read_to_end(&mut head).err();
        let source = DecodeReaderBytesBuilder::new()
            .encoding(guess_encoding(&head))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(source));
        let source = BufReader::new(LineFeeds { source, was_return: false });
        Self { source: error.is_none().then_some(source), error }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        let Some(source) = &mut self.source else { return self.error.take().map_or(Ok(None), Err) };
        let mut bytes = Vec::new();
        if source.take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? > MAX_BYTES {
            return Err(io::Error::other(format!("a line is larger than {MAX_MIB} MiB")));
        }
        let mut line = String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        });
        // Old editors pad the end of a file with these.
        line.truncate(line.trim_end_matches(['\0', '\u{1A}']).len());
        Ok((!line.is_empty()).then_some(line))
    }
}

impl<R: Read> Iterator for TextLines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.read_line().transpose();
        if !matches!(line, Some(Ok(_))) {
            self.source = None;
        }
        line
    }
}

/// UTF-16 without a byte-order mark, which the decoder can't tell by itself.
fn guess_encoding(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [1..=255, 0] => Some(UTF_16LE),
        [0, 1..=255] => Some(UTF_16BE),
        _ => None,
    }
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
