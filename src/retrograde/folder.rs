//! Work on a folder of tables: building the layers that it lacks, and upgrading those that it has.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    job::{BuildError, Job},
    plan::{Plan, Resources},
    solve::solve_layer,
    strips::Strips,
};
use crate::{
    control::Control,
    endgame::{
        Tables,
        contents::{FORMAT, file_bytes, file_name},
        layer::Layer,
    },
    format::{FileError, Stored},
    game::{ALL_SEEDS, Rules},
    system::{Lock, free_disk, map, open_layer, remove_unfinished, write_layer},
};

/// Keeps other processes from writing these rules' tables or work files in `directory`.
fn lock_folder(directory: &Path, rules: Rules) -> Result<Lock, BuildError> {
    let lock = Lock::take(&directory.join(format!(".{rules}.lock")));
    let lock = lock.map_err(|error| FileError::new(directory, error))?;
    lock.ok_or_else(|| BuildError::Busy(directory.to_owned()))
}

/// Holds a folder against other builds, and adds layers to it. Every rank of the team has one, and
/// makes the same calls on it.
pub(crate) struct Build<'a> {
    directory: PathBuf,
    tables: Tables,
    resources: &'a Resources,
    /// The leader's, on this folder and on that of the work files.
    _locks: Vec<Lock>,
}

impl<'a> Build<'a> {
    /// `tables` has the layers that need no file.
    pub fn begin(
        directory: &Path,
        tables: Tables,
        resources: &'a Resources,
    ) -> Result<Self, BuildError> {
        let (rules, team) = (tables.rules(), resources.team);
        let (mut folders, mut locks) = (Vec::new(), Vec::new());
        for folder in [directory, &resources.scratch].into_iter().filter(|_| team.is_leader()) {
            let made = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
            let place = made.map_err(|error| FileError::new(folder, error))?;
            if !folders.contains(&place) {
                locks.push(lock_folder(folder, rules)?);
                folders.push(place);
            }
        }
        Ok(Self { directory: directory.to_owned(), tables, resources, _locks: locks })
    }

    /// The layers up to `seeds` that have no sound file. Reads the others through, since damage
    /// would spread to every layer above. Damaged files are reported and will be replaced.
    pub fn missing(
        &mut self,
        seeds: u8,
        control: &Control,
        report: impl FnMut(FileError),
    ) -> Result<Vec<u8>, BuildError> {
        let found =
            self.resources.team.is_leader().then(|| self.find_missing(seeds, control, report));
        let bits = found.transpose()?.iter().flatten().map(|seeds| 1 << seeds).sum();
        let bits = self.resources.team.broadcast(bits);
        Ok((0..=seeds).filter(|seeds| bits >> seeds & 1 == 1).collect())
    }

    fn find_missing(
        &mut self,
        seeds: u8,
        control: &Control,
        mut report: impl FnMut(FileError),
    ) -> Result<Vec<u8>, BuildError> {
        let mut missing = Vec::new();
        let layers = self.tables.next_seeds()..=seeds;
        let size = |seeds| self.path(seeds).metadata().map_or(0, |file| file.len());
        for (seeds, control) in layers.clone().zip(control.parts(layers.map(size))) {
            let path = self.path(seeds);
            remove_unfinished(&path).map_err(|error| FileError::new(&self.directory, error))?;
            if !path.exists() {
                missing.push(seeds);
                continue;
            }
            let layer = self.open(seeds);
            layer.iter().try_for_each(|layer| layer.check(&control))?;
            let layer = layer.and_then(|layer| layer.damage().cloned().map_or(Ok(layer), Err));
            if layer.is_ok() {
                // A build may have been killed just before it could clear these.
                let _ = fs::remove_dir_all(self.resources.work_folder(self.tables.rules(), seeds));
            }
            match layer.map_err(|error| error.with_advice(None)) {
                Ok(layer) if missing.is_empty() => self.tables.push(layer),
                Ok(_) => {}
                Err(error) if error.kind().is_damage() => {
                    report(error);
                    missing.push(seeds);
                }
                Err(error) => return Err(BuildError::InTheWay(error)),
            }
        }
        Ok(missing)
    }

    /// Builds a layer on rayon's current pool, and tells the leader how many of its boards are in
    /// loops. Those below it must be in the folder.
    pub fn add(
        &mut self,
        seeds: u8,
        save_every: Duration,
        control: &Control,
    ) -> Result<u64, BuildError> {
        for below in self.tables.next_seeds()..seeds {
            self.tables.push(self.open(below)?);
        }
        self.tables.check_all(&control.silent())?;
        self.tables.ensure_sound()?;
        let scratch = self.resources.work_folder(self.tables.rules(), seeds);
        let (team, save_every) = (self.resources.team, Some(save_every));
        let job = Job { lower: &self.tables, seeds, team, scratch, save_every };
        let (strips, parts) = (Strips::new(seeds), control.parts([9, 1]));
        let plan = Plan::new(&strips, self.resources);
        let solved = solve_layer(&job, &plan, &parts[0])?;
        self.tables.ensure_sound()?;
        let loop_boards = solved.loop_boards;
        let path = self.path(seeds);
        let written = if team.is_leader() {
            write_layer(&path, |file| solved.write(file, &parts[1]))
        } else {
            solved.write(&mut io::sink(), &parts[1]).map_err(|error| FileError::new(&path, error))
        };
        unless_stopped(written, control)?;
        // The other ranks need the file, and until then their work files.
        team.barrier();
        job.remove_work_files();
        Ok(loop_boards)
    }

    fn path(&self, seeds: u8) -> PathBuf {
        self.directory.join(file_name(self.tables.rules(), seeds))
    }

    fn open(&self, seeds: u8) -> Result<Layer, FileError> {
        open_layer(&self.directory, self.tables.rules(), seeds)
    }
}

/// What is copied between two looks at the [`Control`].
const PIECE_BYTES: usize = 1 << 20;

/// Rewrites tables of format 1 as format 2, which adds checksums and changes no value. It holds the
/// folder against builds and other upgrades.
pub(crate) struct Upgrade {
    directory: PathBuf,
    rules: Rules,
    _lock: Lock,
}

impl Upgrade {
    pub fn begin(directory: &Path, rules: Rules) -> Result<Self, BuildError> {
        Ok(Self { directory: directory.to_owned(), rules, _lock: lock_folder(directory, rules)? })
    }

    /// The layers that have a file of format 1. Other files that don't open are reported.
    pub fn old_layers(&self, mut report: impl FnMut(FileError)) -> Vec<u8> {
        let is_old = |&seeds: &u8| {
            // By the header alone, since opening a layer of format 1 reads all of it.
            let header = map(&self.path(seeds)).and_then(|file| Stored::new(file, FORMAT));
            let is_old = header.is_ok_and(|file| file.version() < FORMAT.version);
            if !is_old && let Err(error) = open_layer(&self.directory, self.rules, seeds) {
                report(error);
            }
            is_old
        };
        (0..=ALL_SEEDS).filter(|&seeds| self.path(seeds).exists()).filter(is_old).collect()
    }

    /// Replaces one file, or leaves it as it was. Opening it checks it, so that the new checksums
    /// never cover old damage.
    pub fn layer(&self, seeds: u8, control: &Control) -> Result<(), BuildError> {
        let path = self.path(seeds);
        remove_unfinished(&path).map_err(|error| FileError::new(&self.directory, error))?;
        let free = free_disk(&self.directory).filter(|&free| free < file_bytes(self.rules, seeds));
        free.map_or(Ok(()), |free| Err(BuildError::NoRoomToUpgrade { seeds, free }))?;
        let layer = open_layer(&self.directory, self.rules, seeds)?;
        let written = write_layer(&path, |file| copy(layer, file, control));
        unless_stopped(written, control)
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

/// A stop reaches a writer as an error of its file. This turns it back into a stop.
fn unless_stopped(written: Result<(), FileError>, control: &Control) -> Result<(), BuildError> {
    if written.is_err() {
        control.check()?;
    }
    Ok(written?)
}
