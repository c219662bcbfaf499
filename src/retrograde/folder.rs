//! A build in a folder: what is there already, what the rest needs, and adding it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{BuildError, solve::solve_layer};
use crate::{
    control::Control,
    endgame::{
        TableError, Tables,
        contents::{file_bytes, file_name},
        index::Layout,
        layer::Layer,
    },
    game::Rules,
    system::{Lock, free_disk, free_memory, open_layer, remove_unfinished, write_layer},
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

/// Keeps other processes from writing these rules' tables in `directory`.
pub(super) fn lock_folder(directory: &Path, rules: Rules) -> Result<Lock, BuildError> {
    let lock = Lock::take(&directory.join(format!(".{rules}.lock")));
    let lock = lock.map_err(|error| TableError::new(directory, error))?;
    lock.ok_or_else(|| BuildError::Busy(directory.to_owned()))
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
        let lock = lock_folder(directory, rules)?;
        let tables = match base {
            Base::BuiltIn => Tables::built_in(rules),
            Base::Nothing => Tables::empty(rules),
        };
        Ok(Self { directory: directory.to_owned(), tables, _lock: lock })
    }

    /// The layers up to `seeds` that have no sound file. Reads the others through, since damage
    /// would spread to every layer above. Damaged files are reported and will be replaced.
    pub fn lacking(
        &mut self,
        seeds: u8,
        control: &Control,
        mut report: impl FnMut(TableError),
    ) -> Result<Vec<u8>, BuildError> {
        let mut lacking = Vec::new();
        let layers = self.tables.next_seeds()..=seeds;
        let size = |seeds| self.path(seeds).metadata().map_or(0, |file| file.len());
        for (seeds, control) in layers.clone().zip(control.parts(layers.map(size))) {
            let path = self.path(seeds);
            remove_unfinished(&path).map_err(|error| TableError::new(&self.directory, error))?;
            if !path.exists() {
                lacking.push(seeds);
                continue;
            }
            let layer = self.open(seeds);
            layer.iter().try_for_each(|layer| layer.check(&control))?;
            let layer = layer.and_then(|layer| layer.damage().cloned().map_or(Ok(layer), Err));
            match layer.map_err(|error| error.with_advice(None)) {
                Ok(layer) if lacking.is_empty() => self.tables.push(layer),
                Ok(_) => {}
                Err(error) if error.kind().is_damage() => {
                    report(error);
                    lacking.push(seeds);
                }
                Err(error) => return Err(BuildError::InTheWay(error)),
            }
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
    /// Those below it must be in the folder.
    pub fn add(&mut self, seeds: u8, control: &Control) -> Result<u64, BuildError> {
        for below in self.tables.next_seeds()..seeds {
            self.tables.push(self.open(below)?);
        }
        self.tables.check_all(&control.silent())?;
        self.tables.ensure_sound()?;
        let contents = solve_layer(&self.tables, seeds, control)?;
        // A file that was written to meanwhile may have given wrong values.
        self.tables.ensure_sound()?;
        let rules = self.tables.rules();
        write_layer(&self.path(seeds), |file| contents.write(rules, seeds, file))?;
        Ok(contents.loop_boards)
    }

    fn path(&self, seeds: u8) -> PathBuf {
        self.directory.join(file_name(self.tables.rules(), seeds))
    }

    fn open(&self, seeds: u8) -> Result<Layer, TableError> {
        open_layer(&self.directory, self.tables.rules(), seeds)
    }
}
