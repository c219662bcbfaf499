//! Files that are mapped into memory.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::Arc,
};

use bytes::Bytes;
use memmap2::Mmap;

use crate::{
    endgame::layer::Reads,
    format::{FileError, NamedBytes},
};

/// A file's bytes in memory. Clones share the map.
#[derive(Clone)]
pub(super) struct Mapped(Arc<Map>);

/// The fields are dropped in order, so the watch ends before the addresses can be used again.
struct Map {
    #[cfg(unix)]
    watch: super::bus_error::Watch,
    bytes: Mmap,
}

impl Mapped {
    /// If the file is cut short while in use, the process ends with `exit_message`. Without one the
    /// bytes turn to zeros, and [`has_failed`](Self::has_failed) tells of it. Windows doesn't let a
    /// mapped file be cut short.
    #[expect(unsafe_code, reason = "no memory map is safe from other programs")]
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn new(file: &File, exit_message: Option<String>) -> io::Result<Self> {
        // SAFETY: a map is sound while its file is unchanged. Bonduc never changes a file in place:
        // it renames a new one over it, and the map keeps the old contents.
        let bytes = unsafe { Mmap::map(file) }?;
        Ok(Self(Arc::new(Map {
            #[cfg(unix)]
            watch: super::bus_error::Watch::new(&bytes, exit_message),
            bytes,
        })))
    }

    pub fn has_failed(&self) -> bool {
        #[cfg(unix)]
        return self.0.watch.has_failed();
        #[cfg(not(unix))]
        false
    }

    /// Tells the system how `part` of these bytes will be read.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn expect(&self, reads: Reads, part: &[u8]) {
        #[cfg(unix)]
        {
            let advice = match reads {
                Reads::Scattered => memmap2::Advice::Random,
                Reads::InBulk => memmap2::Advice::Normal,
                Reads::Soon => memmap2::Advice::WillNeed,
            };
            let start = part.as_ptr().addr() - self.0.bytes.as_ptr().addr();
            let _only_a_hint = self.0.bytes.advise_range(advice, start, part.len());
        }
    }

    pub fn named(self, path: &Path) -> NamedBytes {
        NamedBytes::new(path, Bytes::from_owner(self))
    }
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}

/// Maps a file, so that only the parts that are used are ever read.
pub(crate) fn map(path: &Path) -> Result<NamedBytes, FileError> {
    let mapped = open(path).and_then(|file| Mapped::new(&file, Some(last_words(path))));
    Ok(mapped.map_err(|error| FileError::new(path, error))?.named(path))
}

/// The message that the process ends with if this mapped file fails.
pub(super) fn last_words(path: &Path) -> String {
    format!("error: {}: cut short, or no longer readable, while in use\n", path.display())
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}
