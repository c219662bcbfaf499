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

/// Maps a file, so that only the parts that are used are ever read.
#[expect(unsafe_code, reason = "no memory map is safe from other programs")]
pub(crate) fn map(path: &Path) -> Result<NamedBytes, FileError> {
    let map = || {
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        // SAFETY: a map is sound while its file is unchanged. Bonduc never changes a file in place:
        // it renames a new one over it, and the map keeps the old contents.
        unsafe { Mmap::map(&File::open(path)?) }
    };
    let map = map().map_err(|error| FileError::new(path, error))?;
    Ok(NamedBytes::new(path, Bytes::from_owner(map)))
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
