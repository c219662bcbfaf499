//! Keeps two processes from working on one file or folder, where each would undo the other's work.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use super::{Fault, FileError, write::target};

/// A lock file, held until it is dropped. The system frees it if we die.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// `None` if another process has it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        let file = File::options().create(true).append(true).open(path)?;
        // Some clusters' file systems have no locks, and there the work goes on without one.
        let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_held).then_some(Self { _file: file }))
    }
}

/// A lock on `FILE.lock`, since saving replaces the file itself.
pub(crate) struct Claim {
    path: PathBuf,
    _lock: Lock,
}

impl Claim {
    pub fn new(file: &Path) -> Result<Self, FileError> {
        let mut path = target(file).map_err(|error| FileError::new(file, error))?.into_os_string();
        path.push(".lock");
        let lock = Lock::take(path.as_ref()).map_err(|error| FileError::new(file, error))?;
        let busy =
            || FileError::new(file, Fault::Unsuitable("another process is at work on it".into()));
        Ok(Self { _lock: lock.ok_or_else(busy)?, path: path.into() })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
