//! Work on a folder of tables: building the layers that it lacks, and upgrading those that it has.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    error::BuildError,
    plan::{Job, Plan, Resources},
    solve::solve_layer,
    strips::Strips,
    work_files,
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
    system::{
        Lock, disk_taken, free_disk, is_same_disk, map, open_layer, remove_unfinished, write_layer,
    },
};

/// One rule set's tables in a directory.
pub(crate) struct Folder {
    directory: PathBuf,
    rules: Rules,
    /// Keep other builds and upgrades away from the tables and their work files.
    _locks: Vec<Lock>,
}

impl Folder {
    /// Holds `directory` for an upgrade.
    pub fn lock(directory: &Path, rules: Rules) -> Result<Self, BuildError> {
        Ok(Self { directory: directory.to_owned(), rules, _locks: vec![lock(directory, rules)?] })
    }

    /// The layers that have a file of format 1. Other files that don't open are reported.
    pub fn old_layers(&self, mut report: impl FnMut(FileError)) -> Vec<u8> {
        let is_old = |&seeds: &u8| {
            // By the header alone, since opening a layer of format 1 reads all of it.
            let header = map(&self.path(seeds)).and_then(|file| Stored::new(file, FORMAT));
            let is_old = header.is_ok_and(|file| file.version() < FORMAT.version);
            if !is_old && let Err(error) = self.open(seeds) {
                report(error);
            }
            is_old
        };
        (0..=ALL_SEEDS).filter(|&seeds| self.path(seeds).exists()).filter(is_old).collect()
    }

    /// Rewrites a file of format 1 as format 2, which adds checksums and changes no value. Opening
    /// it checks it, so that the new checksums never cover old damage.
    pub fn upgrade(&self, seeds: u8, control: &Control) -> Result<(), BuildError> {
        self.remove_unfinished(seeds)?;
        check_disk(&self.directory, file_bytes(self.rules, seeds))?;
        let layer = self.open(seeds)?;
        let written = write_layer(&self.path(seeds), |file| copy(layer, file, control));
        unless_stopped(written, control)
    }

    fn path(&self, seeds: u8) -> PathBuf {
        self.directory.join(file_name(self.rules, seeds))
    }

    fn open(&self, seeds: u8) -> Result<Layer, FileError> {
        open_layer(&self.directory, self.rules, seeds)
    }

    fn remove_unfinished(&self, seeds: u8) -> Result<(), FileError> {
        remove_unfinished(&self.path(seeds)).map_err(|error| FileError::new(&self.directory, error))
    }
}

/// Adds layers to a folder. Every rank of the team has one, and makes the same calls on it.
pub(crate) struct Build<'a> {
    folder: Folder,
    tables: Tables,
    resources: &'a Resources,
}

/// What some layers take to build.
#[derive(Default)]
pub(crate) struct Estimate {
    pub time: Duration,
    /// In each rank.
    pub memory: u64,
    pub disk: u64,
    /// Beyond the work files that are there already.
    pub scratch: u64,
    /// The first layer that doesn't fit in memory.
    pub streams_from: Option<u8>,
}

/// Rough rates, for the estimate of the time that a build shows before it starts.
const ENTRIES_PER_THREAD_SECOND: f64 = 20e6;
const STREAMED_ENTRIES_PER_SECOND: f64 = 20e6;

impl<'a> Build<'a> {
    /// `tables` has the layers that need no file. The leader locks the folders for the whole team.
    pub fn begin(
        directory: &Path,
        tables: Tables,
        resources: &'a Resources,
    ) -> Result<Self, BuildError> {
        let (rules, team) = (tables.rules(), resources.team);
        let (mut locked, mut locks) = (Vec::new(), Vec::new());
        for folder in [directory, &resources.scratch].into_iter().filter(|_| team.is_leader()) {
            let made = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
            let place = made.map_err(|error| FileError::new(folder, error))?;
            if !locked.contains(&place) {
                locks.push(lock(folder, rules)?);
                locked.push(place);
            }
        }
        let folder = Folder { directory: directory.to_owned(), rules, _locks: locks };
        Ok(Self { folder, tables, resources })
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
        let size = |seeds| self.folder.path(seeds).metadata().map_or(0, |file| file.len());
        for (seeds, control) in layers.clone().zip(control.parts(layers.map(size))) {
            self.folder.remove_unfinished(seeds)?;
            if !self.folder.path(seeds).exists() {
                missing.push(seeds);
                continue;
            }
            let layer = self.folder.open(seeds);
            layer.iter().try_for_each(|layer| layer.check(&control))?;
            let layer = layer.and_then(|layer| layer.damage().cloned().map_or(Ok(layer), Err));
            if layer.is_ok() {
                // A build may have been killed just before it could clear these.
                work_files::remove(&self.resources.work_folder(self.folder.rules, seeds));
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

    pub fn estimate(&self, layers: &[u8]) -> Estimate {
        let (resources, rules) = (self.resources, self.folder.rules);
        let (mut estimate, ranks) = (Estimate::default(), resources.team.size);
        for &seeds in layers {
            let (strips, folder) = (Strips::new(seeds), resources.work_folder(rules, seeds));
            let (plan, entries) = (Plan::new(&strips, resources), strips.layout.entries() as f64);
            let mut seconds =
                entries / ENTRIES_PER_THREAD_SECOND / (resources.threads * ranks) as f64;
            if plan.streams() {
                seconds += entries / STREAMED_ENTRIES_PER_SECOND;
                estimate.streams_from.get_or_insert(seeds);
            }
            // If the layer streams, each rank keeps all of the opponents' plane on disk.
            let files = work_files::file_names(if plan.streams() { ranks } else { 0 });
            let each = work_files::disk_needed(&strips);
            let scratch = files.map(|name| each.saturating_sub(disk_taken(&folder.join(name))));
            estimate.time += Duration::from_secs_f64(seconds);
            estimate.memory = estimate.memory.max(plan.memory);
            estimate.disk += file_bytes(rules, seeds);
            estimate.scratch = estimate.scratch.max(scratch.sum());
        }
        estimate
    }

    /// Refuses a build that the disks have no room for.
    pub fn check_disks(&self, estimate: &Estimate) -> Result<(), BuildError> {
        let (directory, scratch) = (&self.folder.directory, &self.resources.scratch);
        if is_same_disk(directory, scratch) {
            return check_disk(directory, estimate.disk + estimate.scratch);
        }
        check_disk(directory, estimate.disk).and(check_disk(scratch, estimate.scratch))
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
            self.tables.push(self.folder.open(below)?);
        }
        self.tables.check_all(&control.silent())?;
        self.tables.ensure_sound()?;
        let (strips, parts) = (Strips::new(seeds), control.parts([9, 1]));
        let mut job = Job::new(&self.tables, &strips, self.resources);
        job.save_every = Some(save_every);
        let solved = solve_layer(&job, &parts[0])?;
        self.tables.ensure_sound()?;
        let loop_boards = solved.loop_boards;
        let path = self.folder.path(seeds);
        let written = if job.team.is_leader() {
            write_layer(&path, |file| solved.write(file, &parts[1]))
        } else {
            solved.write(&mut io::sink(), &parts[1]).map_err(|error| FileError::new(&path, error))
        };
        unless_stopped(written, control)?;
        // The other ranks need the file, and until then their work files.
        job.team.barrier();
        work_files::remove(&job.scratch);
        Ok(loop_boards)
    }
}

fn lock(directory: &Path, rules: Rules) -> Result<Lock, BuildError> {
    let lock = Lock::take(&directory.join(format!(".{rules}.lock")));
    let lock = lock.map_err(|error| FileError::new(directory, error))?;
    lock.ok_or_else(|| BuildError::Busy(directory.to_owned()))
}

fn check_disk(folder: &Path, needed: u64) -> Result<(), BuildError> {
    let Some(free) = free_disk(folder).filter(|&free| free < needed) else { return Ok(()) };
    Err(BuildError::NotEnoughDisk { folder: folder.to_owned(), needed, free })
}

/// Takes the layer, since Windows won't replace a file that is still mapped.
fn copy(layer: Layer, file: &mut dyn Write, control: &Control) -> io::Result<()> {
    /// What is copied between two checks for a stop.
    const PIECE_BYTES: usize = 1 << 20;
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
