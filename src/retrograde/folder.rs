//! A build in a folder: what is there already, what the rest needs, and adding it.

use std::{
    fs,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use super::{BuildError, solve::solve_layer};
use crate::{
    control::Control,
    endgame::{
        TableError, Tables,
        index::Layout,
        layer::{FORMAT, Layer, file_bytes, file_name},
    },
    game::Rules,
    system::{Lock, free_disk, free_memory, open_layer, remove_unfinished, write_stored},
};

/// What a build starts from, beside the files in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    BuiltIn,
    Nothing,
}

/// The room that some layers take to build, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub disk: u64,
    pub memory: u64,
}

/// Holds a folder against other builds, and adds layers to it.
pub(crate) struct Build {
    directory: PathBuf,
    tables: Tables,
    _lock: Lock,
}

impl Build {
    pub fn begin(directory: &Path, rules: Rules, base: Base) -> Result<Self, BuildError> {
        fs::create_dir_all(directory).map_err(|error| TableError::new(directory, error))?;
        let path = directory.join(format!(".{rules}.lock"));
        let lock = Lock::take(&path).map_err(|error| TableError::new(&path, error))?;
        let lock = lock.ok_or_else(|| BuildError::Busy(directory.to_owned()))?;
        let tables = match base {
            Base::BuiltIn => Tables::built_in(rules),
            Base::Nothing => Tables::empty(rules),
        };
        Ok(Self { directory: directory.to_owned(), tables, _lock: lock })
    }

    /// The layers up to `seeds` that have no sound file. Reads the others through, since damage
    /// would spread to every layer above. Damaged files are reported and will be replaced.
    pub fn lacking(
        &self,
        seeds: u8,
        mut report: impl FnMut(TableError),
    ) -> Result<Vec<u8>, BuildError> {
        let mut lacking = Vec::new();
        for seeds in self.layers_up_to(seeds) {
            let path = self.path(seeds);
            remove_unfinished(&path).map_err(|error| TableError::new(&self.directory, error))?;
            match self.open(seeds).and_then(|layer| layer.file().check()) {
                Ok(()) => continue,
                Err(_) if !path.exists() => {}
                Err(error) if error.kind().is_damage() => report(error),
                Err(error) => return Err(BuildError::InTheWay(error)),
            }
            lacking.push(seeds);
        }
        Ok(lacking)
    }

    pub fn needs(&self, layers: &[u8]) -> Needs {
        /// A generous allowance for the tiles, which grow far more slowly than the layer.
        const TILES_SHARE: u64 = 50;
        let entries = layers.iter().map(|&seeds| Layout::new(seeds).entries()).max().unwrap_or(0);
        Needs {
            disk: layers.iter().map(|&seeds| file_bytes(self.tables.rules(), seeds)).sum(),
            memory: 2 * entries + entries / TILES_SHARE,
        }
    }

    pub fn check_room(&self, needs: Needs) -> Result<(), BuildError> {
        let free = [free_disk(&self.directory), free_memory()];
        for ((resource, needed), free) in
            [("disk", needs.disk), ("memory", needs.memory)].into_iter().zip(free)
        {
            if let Some(free) = free.filter(|&free| free < needed) {
                return Err(BuildError::NoRoom { resource, free });
            }
        }
        Ok(())
    }

    /// Builds a layer on rayon's current pool, and returns how many of its boards are in loops.
    /// Those below it must be sound.
    pub fn add(&mut self, seeds: u8, control: &Control) -> Result<u64, BuildError> {
        for below in self.tables.next_seeds()..seeds {
            self.tables.push(self.open(below)?);
        }
        let contents = solve_layer(&self.tables, seeds, control)?;
        let rules = self.tables.rules();
        write_stored(&self.path(seeds), FORMAT, |file| contents.write_body(rules, seeds, file))?;
        Ok(contents.loop_boards)
    }

    fn layers_up_to(&self, seeds: u8) -> RangeInclusive<u8> {
        self.tables.next_seeds()..=seeds
    }

    fn path(&self, seeds: u8) -> PathBuf {
        self.directory.join(file_name(self.tables.rules(), seeds))
    }

    fn open(&self, seeds: u8) -> Result<Layer, TableError> {
        open_layer(&self.directory, self.tables.rules(), seeds)
    }
}
