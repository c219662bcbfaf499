//! Our binary files: a body under a header with a version and checksums. docs/table-format.md lays
//! the header out.

use std::{
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;

use super::error::{FileError, FileErrorKind};

/// A cache line, so that the body of a mapped file is aligned for any type.
pub(crate) const HEADER_BYTES: usize = size_of::<Header>();
/// The line ending shows up a transfer that took the file for text.
const MAGIC: [u8; 8] = *b"BONDUC\r\n";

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
        start.len() >= MAGIC.len()
            && Header::decode(start, self).err().is_none_or(|error| error.is_damage())
    }
}

/// A whole file, which may be mapped from disk, in memory, or built into the program.
#[derive(Debug)]
pub(crate) struct NamedBytes {
    /// What errors call it: its path, if it has one.
    pub name: PathBuf,
    pub bytes: Bytes,
}

impl NamedBytes {
    pub fn new(name: impl AsRef<Path>, bytes: impl Into<Bytes>) -> Self {
        Self { name: name.as_ref().to_owned(), bytes: bytes.into() }
    }
}

/// A file whose header and length have been checked. Its body is read only when asked for.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    name: PathBuf,
    pub(super) body: Bytes,
    header: Header,
}

impl Stored {
    pub fn new(NamedBytes { name, bytes }: NamedBytes, format: Format) -> Result<Self, FileError> {
        let header = Header::decode(&bytes, format).map_err(|kind| FileError::new(&name, kind))?;
        Ok(Self { name, body: bytes.slice(HEADER_BYTES..), header })
    }

    /// Lets go of a mapped file, so that its owner may write over it.
    pub fn into_memory(self) -> Self {
        Self { body: Bytes::copy_from_slice(&self.body), ..self }
    }

    #[inline]
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// The version of its format that the file was written in.
    pub fn version(&self) -> u32 {
        u32::from_le_bytes(self.header.version)
    }

    /// The checksum of the body, as the header states it.
    pub fn checksum(&self) -> u32 {
        u32::from_le_bytes(self.header.body_checksum)
    }

    /// Reads the whole body and compares it with its checksum.
    pub fn check(&self) -> Result<(), FileError> {
        self.compare(crc32fast::hash(self.body())).map_err(|kind| self.error(kind))
    }

    /// Compares the checksum of the body, as it was read, with the header's.
    pub(super) fn compare(&self, checksum: u32) -> Result<(), FileErrorKind> {
        let damage = FileErrorKind::Damaged("the contents fail their checksum");
        if checksum == self.checksum() { Ok(()) } else { Err(damage) }
    }

    /// An error that names this file.
    pub fn error(&self, kind: FileErrorKind) -> FileError {
        FileError::new(&self.name, kind)
    }
}

/// Writes a file for [`Stored`]: a header, then the body from `fill`.
pub(crate) fn write_sealed(
    mut file: impl Write + Seek,
    format: Format,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    file.write_all(&[0; HEADER_BYTES])?;
    let (mut length, mut hasher) = (0_u64, crc32fast::Hasher::new());
    fill(&mut Tee(&mut file, |bytes: &[u8]| {
        hasher.update(bytes);
        length += bytes.len() as u64;
    }))?;
    let mut header = Header {
        body_bytes: length.to_le_bytes(),
        body_checksum: hasher.finalize().to_le_bytes(),
        ..Header::zeroed().labelled(format.kind, format.version)
    };
    header.checksum = header.expected_checksum();
    file.rewind()?;
    file.write_all(bytemuck::bytes_of(&header))
}

/// A writer that also shows a function all that is written.
pub(super) struct Tee<W, F>(pub W, pub F);

impl<W: Write, F: FnMut(&[u8])> Write for Tee<W, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The bytes that open every file. Numbers are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    kind: [u8; 4],
    version: [u8; 4],
    body_bytes: [u8; 8],
    body_checksum: [u8; 4],
    unused: [u8; 32],
    /// The checksum of all the fields before it.
    checksum: [u8; 4],
}

impl Header {
    /// Reads the header of a whole file and checks the file's length, without reading its body.
    fn decode(file: &[u8], format: Format) -> Result<Self, FileErrorKind> {
        const BAD_CHECKSUM: FileErrorKind = FileErrorKind::Damaged("the header fails its checksum");
        let header = file.get(..HEADER_BYTES).map(bytemuck::pod_read_unaligned::<Self>);
        if header.is_some_and(|header| header.has_damaged_label(format)) {
            return Err(BAD_CHECKSUM);
        }
        if !MAGIC.iter().chain(&format.kind).zip(file).all(|(ours, theirs)| ours == theirs) {
            return Err(FileErrorKind::Foreign(format.name));
        }
        let found = file.len() as u64;
        let header =
            header.ok_or(FileErrorKind::Truncated { found, expected: HEADER_BYTES as u64 })?;
        // Before the checksum, which a later version may move.
        let version = u32::from_le_bytes(header.version);
        if version > format.version {
            return Err(FileErrorKind::Newer { found: version, known: format.version });
        }
        if header.checksum != header.expected_checksum() {
            return Err(BAD_CHECKSUM);
        }
        let expected = u64::from_le_bytes(header.body_bytes).saturating_add(HEADER_BYTES as u64);
        if found < expected {
            return Err(FileErrorKind::Truncated { found, expected });
        }
        if found > expected {
            return Err(FileErrorKind::Damaged("it goes on past its stated end"));
        }
        Ok(header)
    }

    const fn labelled(self, kind: [u8; 4], version: u32) -> Self {
        Self { magic: MAGIC, kind, version: version.to_le_bytes(), ..self }
    }

    fn expected_checksum(&self) -> [u8; 4] {
        let fields = &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, checksum)];
        crc32fast::hash(fields).to_le_bytes()
    }

    /// Damage to the magic, kind or version would make a file look foreign or newer. It shows in that
    /// the header passes its checksum once they are put right.
    fn has_damaged_label(self, format: Format) -> bool {
        let mut mended = (1..=format.version).map(|version| self.labelled(format.kind, version));
        mended.any(|mended| mended != self && mended.expected_checksum() == self.checksum)
    }
}
