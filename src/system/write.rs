//! Writes that leave either the old file or the whole new one.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use super::{identity::resolve, paced::Paced};
use crate::{
    eval::Parameters,
    format::{FileError, Format, write_sealed},
};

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
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("not a regular file"));
    }
    resolve(path)
}

/// Atomically writes one of our binary files: a header, then the body from `fill`.
pub(crate) fn write_stored(
    path: &Path,
    format: Format,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    write_atomically(path, |file| {
        let mut file = BufWriter::new(Paced::new(file.get_ref().as_file()));
        write_sealed(&mut file, format, fill).and_then(|()| file.flush())
    })
}

impl Parameters {
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        write_stored(path, self.format(), |file| file.write_all(&self.body()))
    }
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
