//! A fit saved part way: the fingerprint of all that it depends on, its steps, then its floats.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use crc32fast::Hasher;

use super::{batch::BATCH, data::Dataset, model::Model, old_formats, optimiser::Optimiser};
use crate::{
    eval::Shape,
    format::{FileError, Format, Stored},
    system::{map, write_stored},
};

const FORMAT: Format = Format { kind: *b"FITS", version: 2, name: "training checkpoint" };

/// The checkpoint of one fit, which may not have been saved yet.
pub(super) struct Checkpoint {
    pub path: PathBuf,
    settings: Hasher,
    fingerprint: u32,
}

impl Checkpoint {
    /// It lies beside the network `out`. `settings` are the samples, the rate's bits, the seed and
    /// the size of the data.
    pub fn new(
        out: &Path,
        settings: [u64; 4],
        start: &Model,
        data: &Dataset,
        table_seeds: u8,
    ) -> Self {
        let (mut path, mut hasher) = (out.to_owned(), Hasher::new());
        path.as_mut_os_string().push(".checkpoint");
        hasher.update(settings.map(u64::to_le_bytes).as_flattened());
        let settings = hasher.clone();
        hasher.update(&start.to_bytes());
        data.checksums().for_each(|checksum| hasher.update(&checksum.to_le_bytes()));
        hasher.update(&[table_seeds]);
        hasher.update(&(BATCH as u32).to_le_bytes());
        Self { path, settings, fingerprint: hasher.finalize() }
    }

    pub fn save(&self, optimiser: &Optimiser, steps: u32) -> Result<(), FileError> {
        write_stored(&self.path, FORMAT, |file| {
            file.write_all([self.fingerprint, steps].map(u32::to_le_bytes).as_flattened())?;
            let models = [&optimiser.model, &optimiser.means, &optimiser.variances];
            models.into_iter().try_for_each(|model| file.write_all(&model.to_bytes()))
        })
    }

    /// The optimiser and the steps that it has done: as they were saved, or else at the `start`.
    pub fn resume(&self, start: Model) -> Result<(Optimiser, u32)> {
        if !self.path.exists() {
            return Ok((Optimiser::new(start), 0));
        }
        let file = Stored::new(map(&self.path)?, FORMAT)?;
        file.check()?;
        let complaint =
            "is from a fit with other settings, data or tables: repeat those, or delete it";
        self.decode(&file, &start).with_context(|| format!("{}: {complaint}", self.path.display()))
    }

    fn decode(&self, file: &Stored, start: &Model) -> Option<(Optimiser, u32)> {
        let (preamble, floats) = file.body().as_chunks().0.split_first_chunk()?;
        let (saved, fit) =
            (preamble.map(u32::from_le_bytes), (&self.settings, start, self.fingerprint));
        let [fingerprint, steps] = old_formats::checkpoint_preamble(file, saved, fit)?;
        // A fit that began with an earlier built-in network keeps its shape.
        let shapes = [start.shape, Shape::FIRST_BUILT_IN];
        let shape = shapes.into_iter().find(|shape| floats.len() == 3 * shape.parameters())?;
        let [model, means, variances] = [0, 1, 2].map(|part| {
            let floats = floats[part * shape.parameters()..].iter().copied();
            Model::from_file_order(shape, floats.map(f32::from_le_bytes))
        });
        (fingerprint == self.fingerprint).then_some((Optimiser { model, means, variances }, steps))
    }
}
