//! A file's bytes under their header: checked for reading, and sealed for writing.

use std::{
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use bytes::Bytes;

use super::{
    error::{FileError, FileErrorKind},
    header::{Format, HEADER_BYTES, Header},
};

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
    body: Bytes,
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

    pub(super) fn shared_body(&self) -> &Bytes {
        &self.body
    }

    /// The version of its format that the file was written in.
    pub fn version(&self) -> u32 {
        self.header.version
    }

    /// That of the body, as the header states it.
    pub fn checksum(&self) -> u32 {
        self.header.body_checksum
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
    let mut body = Summed { file: &mut file, bytes: 0, hasher: crc32fast::Hasher::new() };
    fill(&mut body)?;
    let header = Header {
        version: format.version,
        body_bytes: body.bytes,
        body_checksum: body.hasher.finalize(),
    };
    file.rewind()?;
    file.write_all(&header.encode(format))
}

struct Summed<W> {
    file: W,
    bytes: u64,
    hasher: crc32fast::Hasher,
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
