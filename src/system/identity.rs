//! Which file a path stands for, however it is spelt or linked.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// Linux gives up on a chain of symbolic links at this length.
const MAX_LINKS: usize = 40;

/// Equal for two paths if writing to one would change what is read from the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileId {
    /// A hash of the device and the file's number on it. A `Handle` would keep the file open, and
    /// there may be many thousands.
    Open(u64),
    /// The place of a file that doesn't exist yet, or can't be opened.
    Place(PathBuf),
}

impl FileId {
    /// `None` for what is no regular file, such as a pipe or `/dev/null`.
    pub fn of(path: &Path) -> Option<Self> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return None;
        }
        Self::of_handle(Handle::from_path(path)).or_else(|| resolve(path).ok().map(Self::Place))
    }

    /// The file that stdin is redirected from, if any.
    pub fn of_stdin() -> Option<Self> {
        Self::of_handle(Handle::stdin())
    }

    /// The file that stdout is redirected to, if any.
    pub fn of_stdout() -> Option<Self> {
        Self::of_handle(Handle::stdout())
    }

    fn of_handle(handle: io::Result<Handle>) -> Option<Self> {
        let (handle, mut hasher) = (handle.ok()?, DefaultHasher::new());
        handle.hash(&mut hasher);
        handle.as_file().metadata().ok()?.is_file().then(|| Self::Open(hasher.finish()))
    }
}

/// Follows every link in a path, even a last one that points to a file that is not there yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return path.canonicalize();
        };
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
