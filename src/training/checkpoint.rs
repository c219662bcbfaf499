//! A fit saved part way: the fingerprint of its settings, its steps, then its floats.

use std::path::Path;

use super::{model::Model, optimiser::Optimiser};
use crate::{
    format::{FileError, FileErrorKind, Format, Stored},
    system::{map, write_stored},
};

const FORMAT: Format = Format { kind: *b"FITS", version: 2, name: "training checkpoint" };

/// A checksum of what a fit depends on. Each format holds one of these.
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
    optimiser: &Optimiser,
) -> Result<(), FileError> {
    let floats = [&optimiser.model, &optimiser.means, &optimiser.variances]
        .into_iter()
        .flat_map(Model::in_file_order);
    let words = [fingerprint.format_2, steps].into_iter().chain(floats.map(f32::to_bits));
    let body: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    write_stored(path, FORMAT, |file| file.write_all(&body))
}

/// Restores `optimiser`, and returns the steps that were done.
pub(super) fn load(
    path: &Path,
    fingerprint: Fingerprint,
    optimiser: &mut Optimiser,
) -> Result<u32, FileError> {
    let file = Stored::new(map(path)?, FORMAT)?;
    file.check()?;
    let mut words = file.body().as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let (stored, steps) = (words.next(), words.next().unwrap_or(0));
    let expected = if file.version() < 2 { fingerprint.format_1 } else { fingerprint.format_2 };
    let shape = optimiser.model.shape;
    if stored != Some(expected) || words.len() != 3 * shape.parameters() {
        let complaint =
            "is from a fit with other settings, data or tables: repeat those, or delete it";
        return Err(file.error(FileErrorKind::Unsuitable(complaint.into())));
    }
    for model in [&mut optimiser.model, &mut optimiser.means, &mut optimiser.variances] {
        let floats = words.by_ref().take(shape.parameters()).map(f32::from_bits);
        *model = Model::from_file_order(shape, floats);
    }
    // The steps of format 1 were half the size.
    Ok(if file.version() < 2 { steps.div_ceil(2) } else { steps })
}
