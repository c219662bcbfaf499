//! A large work file that is changed in place.

use std::{
    fs::{self, File},
    io::{self, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use memmap2::Mmap;

use super::paced::Paced;
use crate::format::FileError;

/// It is read through a map, whose pages the system may drop, and written by plain calls, which
/// report a full disk.
pub(crate) struct ScratchFile {
    #[cfg(unix)]
    _watch: super::bus_error::Watch,
    pub map: Mmap,
    file: Paced<File>,
    pub path: PathBuf,
    /// Whether it was empty or missing when it was opened.
    pub is_new: bool,
}

impl ScratchFile {
    /// Makes the file and its folder if they are missing, and gives it at least `bytes` bytes.
    #[expect(unsafe_code, reason = "no memory map is safe from other programs")]
    pub fn open(path: &Path, bytes: u64) -> Result<Self, FileError> {
        let open = || -> io::Result<_> {
            path.parent().map(fs::create_dir_all).transpose()?;
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            // Never shorter, since it may be a newer release's.
            let length = file.metadata()?.len();
            file.set_len(bytes.max(length))?;
            // SAFETY: a write takes `&mut self`, so no byte of ours is borrowed while it changes.
            // Other ranks write only to parts that this one never reads.
            let map = unsafe { Mmap::map(&file) }?;
            // The system's own guesses at what comes next would crowd out what does.
            #[cfg(unix)]
            map.advise(memmap2::Advice::Random)?;
            Ok(Self {
                #[cfg(unix)]
                _watch: super::bus_error::Watch::new(&map, Some(super::mapped::last_words(path))),
                map,
                file: Paced::new(file),
                path: path.to_owned(),
                is_new: length == 0,
            })
        };
        open().map_err(|error| FileError::new(path, error))
    }

    /// Starts to read a part from the disk, which otherwise comes a page at a time.
    pub fn read_ahead(&self, part: Range<usize>) {
        /// Linux heeds only so much of one request.
        const PIECE: usize = 128 << 10;
        for start in part.clone().step_by(PIECE) {
            let _length = PIECE.min(part.end - start);
            #[cfg(unix)]
            let _only_a_hint = self.map.advise_range(memmap2::Advice::WillNeed, start, _length);
        }
    }

    /// Writes `parts` one after another, from `start` on.
    pub fn write(&mut self, start: u64, parts: &[&[u8]]) -> Result<(), FileError> {
        let moved = self.file.seek(SeekFrom::Start(start));
        let written =
            moved.and_then(|_| parts.iter().try_for_each(|part| self.file.write_all(part)));
        written.map_err(|error| FileError::new(&self.path, error))
    }

    /// Waits until all that was written is on the disk.
    pub fn sync(&mut self) -> Result<(), FileError> {
        self.file.sync().map_err(|error| FileError::new(&self.path, error))
    }
}
