//! Keeps two processes from working on one file, where the later save would undo the other's.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use super::{Fault, FileError};

/// A lock on `FILE.lock`, since saving replaces the file itself. The system frees it if we die.
pub(crate) struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    pub fn new(file: &Path) -> Result<Self, FileError> {
        let mut path = file.as_os_str().to_owned();
        path.push(".lock");
        let lock = File::create(&path).map_err(|error| FileError::new(file, error))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let complaint = Fault::Unsuitable("another process is at work on it".into());
            return Err(FileError::new(file, complaint));
        }
        Ok(Self { path: path.into(), _lock: lock })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
