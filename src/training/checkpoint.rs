//! A fit saved part way: the fingerprint of its settings, its steps, then its floats.

use std::path::Path;

use crc32fast::Hasher;

use super::{batch::BATCH, dataset::Dataset, model::Model, optimiser::Optimiser};
use crate::{
    eval::{Parameters, Shape},
    format::{FileError, FileErrorKind, Format, Stored},
    system::{map, write_stored},
};

const FORMAT: Format = Format { kind: *b"FITS", version: 2, name: "training checkpoint" };

/// The CRC of the floats of the network that version 0.1.0 had built in.
const FIRST_BUILT_IN: u32 = 0x696F_9E09;

/// A checksum of what a fit depends on. Each format holds one of these.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fingerprint {
    /// Of the settings, the first network and the number of samples.
    format_1: u32,
    /// Of those, the data's contents, the size of the tables and that of a step.
    format_2: u32,
    /// What format 1 holds if the fit began with the built-in network, which was then another.
    built_in: Option<u32>,
}

impl Fingerprint {
    pub fn new(settings: [u64; 4], start: &Model, data: &Dataset, table_seeds: u8) -> Self {
        let mut hasher = Hasher::new();
        settings.iter().for_each(|setting| hasher.update(&setting.to_le_bytes()));
        let built_in = (start.quantised() == Parameters::built_in()).then(|| {
            let (mut hasher, bytes) = (hasher.clone(), 4 * Shape::FIRST_BUILT_IN.parameters());
            hasher.combine(&Hasher::new_with_initial_len(FIRST_BUILT_IN, bytes as u64));
            hasher.finalize()
        });
        start.in_file_order().for_each(|value| hasher.update(&value.to_le_bytes()));
        let format_1 = hasher.clone().finalize();
        data.checksums().for_each(|checksum| hasher.update(&checksum.to_le_bytes()));
        hasher.update(&[table_seeds]);
        hasher.update(&(BATCH as u32).to_le_bytes());
        Self { format_1, format_2: hasher.finalize(), built_in }
    }

    fn is_held_by(self, version: u32, stored: u32) -> bool {
        match version {
            ..2 => stored == self.format_1 || Some(stored) == self.built_in,
            _ => stored == self.format_2,
        }
    }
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
    let (stored, steps) = (words.next().unwrap_or(0), words.next().unwrap_or(0));
    let shapes = [optimiser.model.shape, Shape::FIRST_BUILT_IN];
    let shape = shapes.into_iter().find(|shape| words.len() == 3 * shape.parameters());
    let Some(shape) = shape.filter(|_| fingerprint.is_held_by(file.version(), stored)) else {
        let complaint =
            "is from a fit with other settings, data or tables: repeat those, or delete it";
        return Err(file.error(FileErrorKind::Unsuitable(complaint.into())));
    };
    for model in [&mut optimiser.model, &mut optimiser.means, &mut optimiser.variances] {
        let floats = words.by_ref().take(shape.parameters()).map(f32::from_bits);
        *model = Model::from_file_order(shape, floats);
    }
    // The steps of format 1 were half the size.
    Ok(if file.version() < 2 { steps.div_ceil(2) } else { steps })
}
