//! Training data: files of samples that say how their games were played, and many such files pooled.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{example::Sample, old_formats};
use crate::{
    control::Control,
    format::{FileError, FileErrorKind, Format, Stored},
    system::{file_or_folder, map, write_stored},
};

const FORMAT: Format = Format { kind: *b"DATA", version: 2, name: "training data" };
pub(super) const EXTENSION: &str = "data";
/// One sample in so many is held out, from the end of each file. A game's samples lie together, so
/// the held-out ones are from other games than those trained on.
const HELD_OUT_SHARE: usize = 200;

/// The samples of many files, mapped from disk.
pub(crate) struct Dataset {
    files: Vec<DataFile>,
}

impl Dataset {
    /// Opens and checks files, and the `.data` files in folders.
    pub fn open(paths: &[PathBuf], control: &Control) -> Result<Self> {
        let mut listed = Vec::new();
        for path in paths {
            listed.extend(file_or_folder(path, EXTENSION)?);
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
        self.files.iter().map(|data| data.file.checksum())
    }

    /// The number of samples to train on.
    pub fn len(&self) -> usize {
        self.files.iter().map(|file| file.split().0.len()).sum()
    }

    pub(super) fn for_training(&self) -> impl Iterator<Item = &Sample> {
        self.files.iter().flat_map(|file| file.split().0)
    }

    pub(super) fn held_out(&self) -> impl Iterator<Item = &Sample> {
        self.files.iter().flat_map(|file| file.split().1)
    }
}

/// Which games a file holds.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub seed: u64,
    pub games: Range<u64>,
    /// `None` if the file doesn't say.
    pub settings: Option<PlaySettings>,
}

/// All that decides how a game of self-play goes, beside its seed and its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PlaySettings {
    pub nodes: u64,
    pub network_checksum: u64,
    pub table_seeds: u64,
}

/// What stands before the samples: the seed, the settings, the first game and the one after the last.
type Preamble = [[u8; 8]; 6];

pub(super) struct DataFile {
    file: Stored,
    samples_start: usize,
    pub origin: Option<Origin>,
}

impl DataFile {
    pub fn write(
        path: &Path,
        seed: u64,
        PlaySettings { nodes, network_checksum, table_seeds }: PlaySettings,
        games: Range<u64>,
        samples: &[Sample],
    ) -> Result<(), FileError> {
        let preamble: Preamble =
            [seed, nodes, network_checksum, table_seeds, games.start, games.end]
                .map(u64::to_le_bytes);
        write_stored(path, FORMAT, |file| {
            file.write_all(bytemuck::bytes_of(&preamble))?;
            file.write_all(bytemuck::cast_slice(samples))
        })
    }

    /// Maps a file and reads its origin. [`check`](Self::check) reads the rest.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let file = Stored::new(map(path)?, FORMAT)?;
        if old_formats::lacks_preamble(&file) {
            let by_name = old_formats::games_by_name(path);
            let origin = by_name.map(|(seed, games)| Origin { seed, games, settings: None });
            return Ok(Self { file, samples_start: 0, origin });
        }
        let no_games = || file.error(FileErrorKind::Damaged("it names no games"));
        let preamble = file.body().get(..size_of::<Preamble>()).ok_or_else(no_games)?;
        let [seed, nodes, network_checksum, table_seeds, start, end] =
            bytemuck::from_bytes::<Preamble>(preamble).map(u64::from_le_bytes);
        if start >= end {
            return Err(no_games());
        }
        let settings = Some(PlaySettings { nodes, network_checksum, table_seeds });
        let origin = Some(Origin { seed, games: start..end, settings });
        Ok(Self { file, samples_start: size_of::<Preamble>(), origin })
    }

    pub fn check(&self) -> Result<(), FileError> {
        self.file.check()?;
        let samples =
            bytemuck::try_cast_slice::<_, Sample>(&self.file.body()[self.samples_start..]);
        if samples.is_ok_and(|samples| samples.iter().all(Sample::is_valid)) {
            Ok(())
        } else {
            Err(self.file.error(FileErrorKind::Damaged("a sample is not a board")))
        }
    }

    /// The samples for training, and those held out. The file must have passed its check.
    fn split(&self) -> (&[Sample], &[Sample]) {
        let samples: &[Sample] = bytemuck::cast_slice(&self.file.body()[self.samples_start..]);
        samples.split_at(samples.len() - samples.len().div_ceil(HELD_OUT_SHARE))
    }
}
