//! Brings a folder's files of format 1 up to format 2, which adds checksums and changes no value.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{error::BuildError, folder::lock_folder};
use crate::{
    control::Control,
    endgame::{
        TableError,
        contents::{file_bytes, file_name},
        layer::Layer,
    },
    game::{ALL_SEEDS, Rules},
    system::{Lock, free_disk, open_layer, remove_unfinished, write_layer},
};

/// What is copied between two looks at the [`Control`].
const PIECE_BYTES: usize = 1 << 20;

/// Holds a folder against builds and other upgrades.
pub(crate) struct Upgrade {
    directory: PathBuf,
    rules: Rules,
    _lock: Lock,
}

impl Upgrade {
    pub fn begin(directory: &Path, rules: Rules) -> Result<Self, BuildError> {
        Ok(Self { directory: directory.to_owned(), rules, _lock: lock_folder(directory, rules)? })
    }

    /// The layers that have a file of format 1. Files that don't open are reported.
    pub fn old_layers(&self, mut report: impl FnMut(TableError)) -> Vec<u8> {
        let is_old = |&seeds: &u8| {
            let layer = open_layer(&self.directory, self.rules, seeds);
            layer.map_err(&mut report).is_ok_and(|layer| layer.is_old())
        };
        (0..=ALL_SEEDS).filter(|&seeds| self.path(seeds).exists()).filter(is_old).collect()
    }

    /// Replaces one file, or leaves it as it was. It is checked first, since new checksums would
    /// vouch for any damage.
    pub fn layer(&self, seeds: u8, control: &Control) -> Result<(), BuildError> {
        let path = self.path(seeds);
        remove_unfinished(&path).map_err(|error| TableError::new(&self.directory, error))?;
        let free = free_disk(&self.directory).filter(|&free| free < file_bytes(self.rules, seeds));
        free.map_or(Ok(()), |free| Err(BuildError::NoRoomToUpgrade { seeds, free }))?;
        let (layer, parts) =
            (open_layer(&self.directory, self.rules, seeds)?, control.parts([1, 4]));
        layer.check(&parts[0])?;
        layer.damage().cloned().map_or(Ok(()), Err)?;
        let written = write_layer(&path, |file| copy(layer, file, &parts[1]));
        written.or_else(|error| control.check().map_err(BuildError::from).and(Err(error.into())))
    }

    fn path(&self, seeds: u8) -> PathBuf {
        self.directory.join(file_name(self.rules, seeds))
    }
}

/// Takes the layer, since Windows won't replace a file that is still mapped.
fn copy(layer: Layer, file: &mut dyn Write, control: &Control) -> io::Result<()> {
    let pieces = layer.contents().chunks(PIECE_BYTES);
    let count = pieces.len();
    for (done, piece) in pieces.enumerate() {
        control.check().map_err(io::Error::other)?;
        control.report(done as f64 / count as f64);
        file.write_all(piece)?;
    }
    if layer.notice_change() {
        return Err(io::Error::other("it was written to during the upgrade"));
    }
    Ok(())
}
