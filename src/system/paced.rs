//! Writing that keeps pace with the disk.

use std::{
    borrow::Borrow,
    fs::File,
    io::{self, Seek, SeekFrom, Write},
};

/// The system would let gigabytes wait in memory, and count them against the job's limit.
const MOST_WAITING: usize = 16 << 20;

/// A file whose unwritten bytes take little memory.
pub(super) struct Paced<F> {
    file: F,
    waiting: usize,
}

impl<F: Borrow<File>> Paced<F> {
    pub fn new(file: F) -> Self {
        Self { file, waiting: 0 }
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.waiting = 0;
        self.file.borrow().sync_data()
    }
}

impl<F: Borrow<File>> Write for Paced<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.waiting == MOST_WAITING {
            self.sync()?;
        }
        let written =
            self.file.borrow().write(&bytes[..bytes.len().min(MOST_WAITING - self.waiting)])?;
        self.waiting += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<F: Borrow<File>> Seek for Paced<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.borrow().seek(to)
    }
}
