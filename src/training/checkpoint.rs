//! A fit saved part way: the fingerprint of its settings, its steps, then its floats.

use std::path::Path;

use super::adam::Adam;
use crate::{
    format::{FileError, FileErrorKind, Format, Stored},
    system::{map, write_stored},
};

const FORMAT: Format = Format { kind: *b"FITS", version: 2, name: "training checkpoint" };

/// A checksum of what a fit depends on. The two formats differ only in which of these they hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fingerprint {
    /// Of the settings, the first network and the number of samples.
    pub format_1: u32,
    /// Of those, the data's contents and the size of the tables.
    pub format_2: u32,
}

pub(super) fn save(
    path: &Path,
    fingerprint: Fingerprint,
    steps: u32,
    adam: &Adam,
) -> Result<(), FileError> {
    let floats = [&adam.model, &adam.means, &adam.variances].into_iter().flat_map(|m| &*m.values);
    let words =
        [fingerprint.format_2, steps].into_iter().chain(floats.map(|value| value.to_bits()));
    let body: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    write_stored(path, FORMAT, |file| file.write_all(&body))
}

/// Restores `adam`, and returns the steps that were done.
pub(super) fn load(
    path: &Path,
    fingerprint: Fingerprint,
    adam: &mut Adam,
) -> Result<u32, FileError> {
    let file = Stored::new(map(path)?, FORMAT)?;
    file.check()?;
    let mut words = file.body().as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let (stored, steps) = (words.next(), words.next().unwrap_or(0));
    let expected = if file.version() < 2 { fingerprint.format_1 } else { fingerprint.format_2 };
    if stored != Some(expected) || words.len() != 3 * adam.model.values.len() {
        let complaint =
            "is from a fit with other settings, data or tables: repeat those, or delete it";
        return Err(file.error(FileErrorKind::Unsuitable(complaint.into())));
    }
    let floats = [&mut adam.model, &mut adam.means, &mut adam.variances];
    for (value, word) in floats.into_iter().flat_map(|model| &mut *model.values).zip(words) {
        *value = f32::from_bits(word);
    }
    Ok(steps)
}
