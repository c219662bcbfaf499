//! The 64 bytes that open every file. docs/table-format.md lays them out.

use super::error::FileErrorKind;

/// A cache line, so that the body of a mapped file is aligned for any type.
pub(crate) const HEADER_BYTES: usize = 64;

/// The line ending shows up a transfer that took the file for text.
const MAGIC: [u8; 8] = *b"BONDUC\r\n";
const KIND: usize = 8;
const VERSION: usize = 12;
const BODY_BYTES: usize = 16;
const BODY_CHECKSUM: usize = 24;
const HEADER_CHECKSUM: usize = 60;

const BAD_CHECKSUM: FileErrorKind = FileErrorKind::Damaged("the header fails its checksum");

/// A kind of file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub kind: [u8; 4],
    /// The version that is written. Earlier ones are read too.
    pub version: u32,
    /// What errors call it: "not a Bonduc ... file".
    pub name: &'static str,
}

impl Format {
    /// Whether a file that starts with these bytes is of this format, in a version that we know.
    pub fn is_that_of(self, start: &[u8]) -> bool {
        Header::decode(start, self).err().is_none_or(|error| error.is_damage())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub version: u32,
    pub body_bytes: u64,
    pub body_checksum: u32,
}

impl Header {
    pub fn encode(self, format: Format) -> [u8; HEADER_BYTES] {
        let mut bytes = [0; HEADER_BYTES];
        let mut put = |at: usize, field: &[u8]| bytes[at..][..field.len()].copy_from_slice(field);
        put(0, &MAGIC);
        put(KIND, &format.kind);
        put(VERSION, &self.version.to_le_bytes());
        put(BODY_BYTES, &self.body_bytes.to_le_bytes());
        put(BODY_CHECKSUM, &self.body_checksum.to_le_bytes());
        let (fields, checksum) = bytes.split_at_mut(HEADER_CHECKSUM);
        checksum.copy_from_slice(&crc32fast::hash(fields).to_le_bytes());
        bytes
    }

    /// Reads the header of a whole file and checks the file's length, without reading its body.
    pub fn decode(file: &[u8], format: Format) -> Result<Self, FileErrorKind> {
        if file.first_chunk().is_some_and(|bytes| has_damaged_label(bytes, format)) {
            return Err(BAD_CHECKSUM);
        }
        if !MAGIC.iter().chain(&format.kind).zip(file).all(|(ours, theirs)| ours == theirs) {
            return Err(FileErrorKind::Foreign(format.name));
        }
        let found = file.len() as u64;
        let Some(bytes) = file.first_chunk::<HEADER_BYTES>() else {
            return Err(FileErrorKind::Truncated { found, expected: HEADER_BYTES as u64 });
        };
        // Before the checksum, which a later version may move.
        let version = u32::from_le_bytes(field(bytes, VERSION));
        if version > format.version {
            return Err(FileErrorKind::Newer { found: version, known: format.version });
        }
        if !passes_checksum(bytes) {
            return Err(BAD_CHECKSUM);
        }
        let body_bytes = u64::from_le_bytes(field(bytes, BODY_BYTES));
        let expected = body_bytes.saturating_add(HEADER_BYTES as u64);
        if found < expected {
            return Err(FileErrorKind::Truncated { found, expected });
        }
        if found > expected {
            return Err(FileErrorKind::Damaged("it goes on past its stated end"));
        }
        Ok(Self {
            version,
            body_bytes,
            body_checksum: u32::from_le_bytes(field(bytes, BODY_CHECKSUM)),
        })
    }
}

fn passes_checksum(header: &[u8; HEADER_BYTES]) -> bool {
    crc32fast::hash(&header[..HEADER_CHECKSUM]).to_le_bytes() == field(header, HEADER_CHECKSUM)
}

/// Damage to the magic, kind or version would make a file look foreign or newer. It shows in that
/// the header passes its checksum once they are put right.
fn has_damaged_label(header: &[u8; HEADER_BYTES], format: Format) -> bool {
    (1..=format.version).any(|version| {
        let mut mended = *header;
        mended[..BODY_BYTES]
            .copy_from_slice(&[&MAGIC[..], &format.kind, &version.to_le_bytes()].concat());
        mended != *header && passes_checksum(&mended)
    })
}

fn field<const N: usize>(header: &[u8; HEADER_BYTES], at: usize) -> [u8; N] {
    std::array::from_fn(|i| header[at + i])
}
