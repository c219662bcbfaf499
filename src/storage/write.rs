//! Writes that leave either the old file or the whole new one.

use std::{
    fs,
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use super::{FileError, Format, HEADER_BYTES, header::Header};

/// Replaces `path` with what `fill` writes, or leaves it as it was.
pub(crate) fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> io::Result<()>,
) -> Result<(), FileError> {
    let write = || {
        let mut file = BufWriter::new(AtomicWriteFile::open(target(path)?)?);
        fill(&mut file)?;
        file.into_inner()?.commit()
    };
    write().map_err(|error| FileError::new(path, error))
}

/// The file that `path` stands for, since a rename would replace a link or a device itself.
pub(super) fn target(path: &Path) -> io::Result<PathBuf> {
    let Ok(existing) = path.canonicalize() else { return Ok(path.to_owned()) };
    if existing.is_file() { Ok(existing) } else { Err(io::Error::other("not a regular file")) }
}

/// Atomically writes a file for [`Stored`](super::Stored): a header, then the body from `fill`.
pub(crate) fn write_stored(
    path: &Path,
    format: Format,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    write_atomically(path, |file| {
        file.write_all(&[0; HEADER_BYTES])?;
        let mut body = Summed { file: &mut *file, bytes: 0, hasher: crc32fast::Hasher::new() };
        fill(&mut body)?;
        let header = Header { body_bytes: body.bytes, body_checksum: body.hasher.finalize() };
        file.rewind()?;
        file.write_all(&header.encode(format))
    })
}

/// Removes what a killed writer of `path` left beside it. No other writer may be at work on it.
pub(crate) fn remove_unfinished(path: &Path) -> io::Result<()> {
    /// The random part of a temporary name, which is `.NAME.XXXXXX`.
    const SUFFIX_CHARS: usize = 6;
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(()) };
    let prefix = format!(".{}.", name.display());
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let suffix = name.to_str().and_then(|name| name.strip_prefix(&prefix));
        if suffix.is_some_and(|suffix| suffix.len() == SUFFIX_CHARS) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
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
