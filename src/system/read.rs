//! Files as bytes, and the things that are opened from a single file.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use bytes::Bytes;
use memmap2::Mmap;

use crate::{
    book::{Book, BookError},
    eval::Network,
    format::{FileError, NamedBytes},
};

/// The fields are dropped in order, so the watch ends before the addresses can be used again.
struct Mapped {
    #[cfg(unix)]
    _watch: super::bus_error::Watch,
    map: Mmap,
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.map
    }
}

/// Maps a file, so that only the parts that are used are ever read.
pub(crate) fn map(path: &Path) -> Result<NamedBytes, FileError> {
    open(path).and_then(|file| map_open(&file, path)).map_err(|error| FileError::new(path, error))
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

#[expect(unsafe_code, reason = "no memory map is safe from other programs")]
pub(super) fn map_open(file: &File, path: &Path) -> io::Result<NamedBytes> {
    // SAFETY: a map is sound while its file is unchanged. Bonduc never changes a file in place: it
    // renames a new one over it, and the map keeps the old contents.
    let map = unsafe { Mmap::map(file) }?;
    let mapped = Mapped {
        #[cfg(unix)]
        _watch: super::bus_error::Watch::new(path, &map),
        map,
    };
    Ok(NamedBytes::new(path, Bytes::from_owner(mapped)))
}

impl Book {
    /// Reads a book file and checks all of it.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        Self::decode(map(path)?)
    }
}

impl Network {
    /// Reads a network file and checks all of it.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::decode(map(path)?)
    }
}
