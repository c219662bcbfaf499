//! The samples of many files, pooled.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    data_file::{DataFile, EXTENSION, files_in},
    sample::Sample,
};
use crate::{
    control::Control,
    format::{FileError, FileErrorKind},
};

/// The last of every so many parts of a file is held out. A game's samples lie together, so those
/// parts are games of their own.
const HELD_OUT_SHARE: usize = 200;

/// The samples of many files, mapped from disk.
pub(crate) struct Dataset {
    files: Vec<DataFile>,
}

impl Dataset {
    /// Opens and checks files, and the `.data` files in folders.
    pub fn open(paths: &[PathBuf], control: &Control) -> Result<Self, FileError> {
        let mut listed = Vec::new();
        for path in paths {
            listed.extend(list(path).map_err(|kind| FileError::new(path, kind))?);
        }
        let mut files = Vec::new();
        for path in &listed {
            control.report(files.len() as f64 / listed.len() as f64);
            let file = DataFile::open(path)?;
            file.check()?;
            files.push(file);
        }
        Ok(Self { files })
    }

    pub(super) fn checksums(&self) -> impl Iterator<Item = u32> {
        self.files.iter().map(DataFile::checksum)
    }

    /// The number of samples to train on.
    pub fn len(&self) -> usize {
        self.files.iter().map(|file| split(file).0.len()).sum()
    }

    pub(super) fn for_training(&self) -> impl Iterator<Item = &Sample> {
        self.files.iter().flat_map(|file| split(file).0)
    }

    pub(super) fn held_out(&self) -> impl Iterator<Item = &Sample> {
        self.files.iter().flat_map(|file| split(file).1)
    }
}

/// A file's samples for training, and those held out.
fn split(file: &DataFile) -> (&[Sample], &[Sample]) {
    let samples = file.samples();
    samples.split_at(samples.len() - samples.len().div_ceil(HELD_OUT_SHARE))
}

fn list(path: &Path) -> Result<Vec<PathBuf>, FileErrorKind> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = files_in(path)?;
    if files.is_empty() {
        return Err(FileErrorKind::Unsuitable(format!("the folder holds no .{EXTENSION} file")));
    }
    Ok(files)
}
