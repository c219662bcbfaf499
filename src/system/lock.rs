//! Keeps two processes from working on one file or folder, where each would undo the other's work.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

use super::outputs::target;
use crate::format::{FileError, FileErrorKind};

/// A lock on a file of its own, held until it is dropped. The system frees it if we die.
///
/// The file stays behind. If it were removed, a process that had already opened it and one that
/// made it anew would each hold a lock.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// `None` if another process has it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        // Windows can't lock a file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(path)?;
        // Some clusters' file systems have no locks, and there the work goes on without one.
        let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_held).then_some(Self { _file: file }))
    }

    /// Guards `file`, by any of its names, with `FILE.lock`: saving replaces the file itself.
    pub fn beside(file: &Path) -> Result<Self, FileError> {
        let take = || {
            let mut path = target(file)?.into_os_string();
            path.push(".lock");
            Self::take(path.as_ref())
        };
        let busy = FileErrorKind::Unsuitable("another process is at work on it".into());
        take().map_err(|error| FileError::new(file, error))?.ok_or(FileError::new(file, busy))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_who_opened_the_lock_before_its_release_still_excludes_a_newcomer() {
        let folder = tempfile::tempdir().unwrap();
        let book = folder.path().join("book");
        let first = Lock::beside(&book).unwrap();
        let second = File::options().write(true).open(folder.path().join("book.lock")).unwrap();
        assert!(matches!(second.try_lock(), Err(TryLockError::WouldBlock)));
        drop(first);
        second.lock().unwrap();
        assert!(Lock::beside(&book).is_err());
        drop(second);
        assert!(Lock::beside(&book).is_ok());
    }
}
