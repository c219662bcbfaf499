//! Plain text: bytes turned into it, users' text quoted in our messages, and values written as it.

use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, BufRead, BufReader, Cursor, Read},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};
use serde::Serializer;

/// The most of a stream that is looked at to tell its encoding.
const BLOCK_BYTES: usize = 1 << 14;

/// The one place where an encoding is chosen. A byte-order mark overrides it when decoding.
fn likeliest_encoding(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    detector.guess(None, Utf8Detection::Allow)
}

/// Bytes in any encoding, as text.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    likeliest_encoding(bytes, true).decode(bytes).0
}

/// A stream in any encoding, as UTF-8 with `\n` for every kind of line break. It never waits for
/// more input than one read gives, so each line can be answered as it comes. It fails at a zero byte,
/// which no text has, unless that only pads the end.
pub(crate) fn decoded<R: Read>(source: R) -> Decoded<R> {
    let source = BufReader::with_capacity(BLOCK_BYTES, source);
    let (decoder, block, was_return, has_ended) = Default::default();
    Decoded { source, decoder, block, was_return, has_ended, tail: None }
}

/// The stream that [`decoded`] returns.
pub(crate) struct Decoded<R> {
    source: BufReader<R>,
    /// `None` while all has been ASCII, which says nothing about the encoding.
    decoder: Option<Decoder>,
    block: Cursor<String>,
    /// Whether the last block ended with `\r`, so that a `\n` may belong to the same line break.
    was_return: bool,
    has_ended: bool,
    tail: Option<Tail>,
}

/// What the stream holds from its first zero on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tail {
    /// Only zeros and Ctrl-Z so far, with which old editors fill the end of a file.
    Padding,
    Binary,
}

impl<R: Read> Decoded<R> {
    /// The name of the encoding, if the text so far is not Unicode and so it had to be guessed.
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        let encoding = self.decoder.as_ref()?.encoding();
        (encoding.output_encoding() != UTF_8).then(|| encoding.name())
    }

    fn decode_block(&mut self) -> io::Result<String> {
        if self.tail == Some(Tail::Binary) {
            let message = "it is not text: unpack it if it is compressed, or else save it as UTF-8";
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        let bytes = self.source.fill_buf()?;
        self.has_ended = bytes.is_empty();
        if self.decoder.is_none() && !bytes.is_ascii() {
            self.decoder = Some(likeliest_encoding(bytes, false).new_decoder());
        }
        let mut ascii = UTF_8.new_decoder();
        let decoder = self.decoder.as_mut().unwrap_or(&mut ascii);
        let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a block is small");
        let mut text = String::with_capacity(room);
        let (_, count, _) = decoder.decode_to_string(bytes, &mut text, self.has_ended);
        self.source.consume(count);
        if let Some(end) = self.tail.map(|_| 0).or_else(|| text.find('\0')) {
            let is_padding = text.drain(end..).all(|c| matches!(c, '\0' | '\u{1A}'));
            self.tail = Some(if is_padding { Tail::Padding } else { Tail::Binary });
        }

        let start = usize::from(self.was_return && text.starts_with('\n'));
        if !text.is_empty() {
            self.was_return = text.ends_with('\r');
        }
        Ok(text[start..].replace("\r\n", "\n").replace('\r', "\n"))
    }
}

impl<R: Read> BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.block.fill_buf()?.is_empty() && !self.has_ended {
            self.block = Cursor::new(self.decode_block()?);
        }
        self.block.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.block.consume(count);
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.block.read(buffer)
    }
}

/// A hyphen, or what keyboards and word processors make of one.
pub(super) const fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−')
}

pub(super) const fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '‘' | '’')
}

/// Quotes input for an error message: escaped so that it stays on one line, and cut short.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN_CHARS: usize = 60;
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// For serde's `serialize_with`: JSON gives the thing in its written form.
pub(crate) fn as_text<S: Serializer>(thing: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(thing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_has_one_line_feed_for_each_break() {
        let pieces = b"one\rtwo\r\n\nfour\r".chain(&b"\n"[..]).chain(&b"five"[..]);
        assert_eq!(io::read_to_string(decoded(pieces)).unwrap(), "one\ntwo\n\nfour\nfive");
    }

    #[test]
    fn the_encoding_is_told_where_ascii_ends() {
        let name = "Первенство города";
        let (bytes, ..) = encoding_rs::WINDOWS_1251.encode(name);
        assert_eq!(decode(&bytes), name);
        let head = "\n".repeat(3 * BLOCK_BYTES);
        let mut stream = decoded(head.as_bytes().chain(&bytes[..]));
        assert_eq!(io::read_to_string(&mut stream).unwrap().trim(), name);
        assert_eq!(stream.guessed_encoding(), Some("windows-1251"));
    }

    #[test]
    fn zeros_may_only_pad_the_end() {
        let padded = || b"one\n\0".chain(&b"\0\x1a"[..]);
        assert_eq!(io::read_to_string(decoded(padded())).unwrap(), "one\n");
        let mut lines = decoded(padded().chain(&b"two"[..])).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "one");
        assert!(lines.next().unwrap().unwrap_err().to_string().starts_with("it is not text"));
    }

    #[test]
    fn a_letter_may_be_cut_between_two_reads() {
        let (head, rest) = "Zoë".as_bytes().split_at(3);
        assert_eq!(io::read_to_string(decoded(head.chain(rest))).unwrap(), "Zoë");
    }
}
