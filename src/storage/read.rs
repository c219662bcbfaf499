//! Files opened for reading: mapped from disk, copied to memory, or built into the program.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use memmap2::Mmap;

use super::{Fault, FileError, Format, HEADER_BYTES, header::Header};

/// A file whose header and length have been checked. Its body is read only when asked for.
#[derive(Debug)]
pub(crate) struct Stored {
    path: PathBuf,
    bytes: Bytes,
    body_checksum: u32,
}

#[derive(Debug)]
enum Bytes {
    BuiltIn(&'static [u8]),
    Mapped(Mmap),
    Copied(Box<[u8]>),
}

impl Bytes {
    #[inline]
    fn get(&self) -> &[u8] {
        match self {
            Self::BuiltIn(bytes) => bytes,
            Self::Mapped(map) => map,
            Self::Copied(bytes) => bytes,
        }
    }
}

impl Stored {
    pub fn open(path: &Path, format: Format) -> Result<Self, FileError> {
        let map = map(path, format).map_err(|fault| FileError::new(path, fault))?;
        Self::new(path, Bytes::Mapped(map), format)
    }

    /// Lets go of the file, so that its owner may write over it.
    pub fn into_memory(self) -> Self {
        Self { bytes: Bytes::Copied(self.bytes.get().into()), ..self }
    }

    /// `name` stands for the path in errors.
    pub fn built_in(name: &str, bytes: &'static [u8], format: Format) -> Result<Self, FileError> {
        Self::new(Path::new(name), Bytes::BuiltIn(bytes), format)
    }

    fn new(path: &Path, bytes: Bytes, format: Format) -> Result<Self, FileError> {
        let header =
            Header::decode(bytes.get(), format).map_err(|fault| FileError::new(path, fault))?;
        Ok(Self { path: path.to_owned(), bytes, body_checksum: header.body_checksum })
    }

    #[inline]
    pub fn body(&self) -> &[u8] {
        &self.bytes.get()[HEADER_BYTES..]
    }

    /// Reads the whole body and compares it with its checksum.
    pub fn check(&self) -> Result<(), FileError> {
        if crc32fast::hash(self.body()) == self.body_checksum {
            Ok(())
        } else {
            Err(self.error(Fault::Damaged("the contents fail their checksum")))
        }
    }

    /// An error that names this file.
    pub fn error(&self, fault: Fault) -> FileError {
        FileError::new(&self.path, fault)
    }
}

#[allow(unsafe_code)]
fn map(path: &Path, format: Format) -> Result<Mmap, Fault> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::Foreign(format.name));
    }
    let file = File::open(path)?;
    // SAFETY: a map is sound while its file is unchanged. Bonduc never changes a file in place: it
    // renames a new one over it, and the map keeps the old contents.
    Ok(unsafe { Mmap::map(&file) }?)
}
