//! Labelled boards, and the files that hold them.

use std::{
    array, fs,
    path::{Path, PathBuf},
};

use bytemuck::{Pod, Zeroable};
use rand::Rng;

use super::example::Example;
use crate::{
    control::Control,
    eval::Forecast,
    format::{FileError, FileErrorKind, Format, Stored},
    game::{ALL_SEEDS, Board, Pit, ROW_PITS, Row, Rules, Side},
    system::{map, write_stored},
};

const FORMAT: Format = Format { kind: *b"DATA", version: 1, name: "training data" };
const EXTENSION: &str = "data";
/// The last of every so many parts of a file is held out. A game's samples lie together, so those
/// parts are games of their own.
const HELD_OUT_SHARE: usize = 200;

/// A board and its label, as stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sample {
    /// The mover's row, then the opponent's.
    rows: [[u8; ROW_PITS]; 2],
    /// In 255ths, the chance that the mover takes at least one seed, two, and so on.
    at_least: [u8; ALL_SEEDS as usize],
    /// A bit for each pit that is a best move.
    best: u8,
}

impl Sample {
    pub(super) fn new(Example { board, share, best }: &Example) -> Self {
        let at_least = array::from_fn(|i| (255.0 * share.at_least(i as u8 + 1)).round() as u8);
        let best = best.fold(0, |bits, pit| bits | 1 << pit.index());
        Self { rows: [board.own().pits(), board.other().pits()], at_least, best }
    }

    pub(super) fn board(&self) -> Board {
        let [own, other] = self.rows.map(|pits| Row::new(pits, 0));
        Board::new(own, other, Side::South, Rules::Abapa)
    }

    pub(super) fn example(&self) -> Example {
        let chance = |target: u8| f32::from(self.at_least[usize::from(target) - 1]) / 255.0;
        let (board, is_best) = (self.board(), |pit: &Pit| self.best >> pit.index() & 1 == 1);
        let best = board.moves().filter(is_best).collect();
        Example { board, share: Forecast::new(board.seeds(), chance), best }
    }

    fn is_valid(&self) -> bool {
        let seeds: u32 = self.rows.as_flattened().iter().map(|&pit| u32::from(pit)).sum();
        (1..=ALL_SEEDS.into()).contains(&seeds)
    }
}

pub(crate) fn write_samples(path: &Path, samples: &[Sample]) -> Result<(), FileError> {
    write_stored(path, FORMAT, |file| file.write_all(bytemuck::cast_slice(samples)))
}

/// The samples of many files, mapped from disk.
pub(crate) struct Dataset {
    files: Vec<Stored>,
    /// For each file, the training samples in it and all before it.
    ends: Vec<usize>,
}

impl Dataset {
    /// Opens and checks files, and the `.data` files in folders.
    pub fn open(paths: &[PathBuf], control: &Control) -> Result<Self, FileError> {
        let mut listed = Vec::new();
        for path in paths {
            listed.extend(list(path).map_err(|kind| FileError::new(path, kind))?);
        }
        let mut dataset = Self { files: Vec::new(), ends: Vec::new() };
        for (done, path) in listed.iter().enumerate() {
            control.report(done as f64 / listed.len() as f64);
            let file = Stored::new(map(path)?, FORMAT)?;
            file.check()?;
            let samples = bytemuck::try_cast_slice::<_, Sample>(file.body());
            if !samples.is_ok_and(|samples| samples.iter().all(Sample::is_valid)) {
                return Err(file.error(FileErrorKind::Damaged("a sample is not a board")));
            }
            dataset.ends.push(dataset.len() + split(&file).0.len());
            dataset.files.push(file);
        }
        Ok(dataset)
    }

    /// The number of samples to train on.
    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Any training sample, of which there must be one.
    pub(super) fn pick(&self, random: &mut impl Rng) -> &Sample {
        let index = random.random_range(0..self.len());
        let file = self.ends.partition_point(|&end| end <= index);
        &split(&self.files[file]).0[self.ends[file] - 1 - index]
    }

    pub(super) fn held_out(&self) -> impl Iterator<Item = &Sample> {
        self.files.iter().flat_map(|file| split(file).1)
    }
}

/// A checked file's samples for training, and those held out.
fn split(file: &Stored) -> (&[Sample], &[Sample]) {
    let samples: &[Sample] = bytemuck::cast_slice(file.body());
    samples.split_at(samples.len() - samples.len().div_ceil(HELD_OUT_SHARE))
}

fn list(path: &Path) -> Result<Vec<PathBuf>, FileErrorKind> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<Result<Vec<_>, FileErrorKind>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    files.sort();
    if files.is_empty() {
        return Err(FileErrorKind::Unsuitable(format!("the folder holds no .{EXTENSION} file")));
    }
    Ok(files)
}
