//! A file of training data: how its games were made, then their samples.

use std::{
    fs, io,
    ops::Range,
    path::{Path, PathBuf},
};

use super::sample::Sample;
use crate::{
    format::{FileError, FileErrorKind, Format, Stored},
    system::{map, write_stored},
};

/// Format 1 has the samples alone.
const FORMAT: Format = Format { kind: *b"DATA", version: 2, name: "training data" };
pub(super) const EXTENSION: &str = "data";
const ORIGIN_WORDS: usize = 6;
const ORIGIN_BYTES: usize = ORIGIN_WORDS * size_of::<u64>();

/// All that decides how a game of self-play goes, but for its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Setup {
    pub seed: u64,
    pub nodes: u64,
    pub network_checksum: u64,
    pub table_seeds: u64,
}

/// Which games a file holds.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub setup: Setup,
    pub games: Range<u64>,
}

impl Origin {
    fn encode(&self) -> [[u8; 8]; ORIGIN_WORDS] {
        let Setup { seed, nodes, network_checksum, table_seeds } = self.setup;
        let Range { start, end } = self.games;
        [seed, nodes, network_checksum, table_seeds, start, end].map(u64::to_le_bytes)
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let words: &[_; ORIGIN_WORDS] = body.as_chunks().0.first_chunk()?;
        let [seed, nodes, network_checksum, table_seeds, start, end] =
            words.map(u64::from_le_bytes);
        let setup = Setup { seed, nodes, network_checksum, table_seeds };
        (start < end).then_some(Self { setup, games: start..end })
    }
}

pub(super) struct DataFile {
    file: Stored,
    origin: Option<Origin>,
}

impl DataFile {
    pub fn write(path: &Path, origin: &Origin, samples: &[Sample]) -> Result<(), FileError> {
        write_stored(path, FORMAT, |file| {
            file.write_all(origin.encode().as_flattened())?;
            file.write_all(bytemuck::cast_slice(samples))
        })
    }

    /// Maps a file and reads its origin. [`check`](Self::check) reads the rest.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let file = Stored::new(map(path)?, FORMAT)?;
        let no_games = || file.error(FileErrorKind::Damaged("it names no games"));
        let origin = (file.version() > 1).then(|| Origin::decode(file.body()).ok_or_else(no_games));
        Ok(Self { origin: origin.transpose()?, file })
    }

    pub fn check(&self) -> Result<(), FileError> {
        self.file.check()?;
        let samples = bytemuck::try_cast_slice::<_, Sample>(self.sample_bytes());
        if samples.is_ok_and(|samples| samples.iter().all(Sample::is_valid)) {
            Ok(())
        } else {
            Err(self.file.error(FileErrorKind::Damaged("a sample is not a board")))
        }
    }

    /// `None` in format 1.
    pub const fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub fn checksum(&self) -> u32 {
        self.file.checksum()
    }

    /// The file must have passed its check.
    pub fn samples(&self) -> &[Sample] {
        bytemuck::cast_slice(self.sample_bytes())
    }

    fn sample_bytes(&self) -> &[u8] {
        &self.file.body()[if self.origin.is_some() { ORIGIN_BYTES } else { 0 }..]
    }
}

/// The data files in a folder, by name.
pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    files.sort();
    Ok(files)
}
