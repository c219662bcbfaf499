//! Work on a folder of tables: building the layers that it lacks, and upgrading those that it has.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use rayon::prelude::*;

use super::{
    columns::{Columns, Room},
    error::BuildError,
    plan::{Job, Plan, Resources, all_slabs},
    solve::solve_layer,
    strips::{LANES, Strip, StripMemory, Strips},
    work_files,
    write::{Table, by_strip},
};
use crate::{
    control::Control,
    endgame::{
        Tables, UNREACHED_SEEDS,
        contents::{FORMAT, Form, file_name},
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
    /// The larger layers are written packed.
    plain_seeds: u8,
    /// Keep other builds and upgrades away from the tables and their work files.
    _locks: Vec<Lock>,
}

impl Folder {
    /// Holds `directory` for an upgrade.
    pub fn lock(directory: &Path, rules: Rules, plain_seeds: u8) -> Result<Self, BuildError> {
        let _locks = vec![lock(directory, rules)?];
        Ok(Self { directory: directory.to_owned(), rules, plain_seeds, _locks })
    }

    /// The layers whose file is of another format than a build would give it. Other files that
    /// don't open are reported.
    pub fn old_layers(&self, mut report: impl FnMut(FileError)) -> Vec<u8> {
        let is_old = |&seeds: &u8| {
            // By the header alone, since opening a layer of format 1 reads all of it.
            let header = map(&self.path(seeds)).and_then(|file| Stored::new(file, FORMAT));
            let is_old =
                header.is_ok_and(|file| file.version() != self.form(seeds).format().0.version);
            if !is_old && let Err(error) = self.open(seeds) {
                report(error);
            }
            is_old
        };
        (0..=ALL_SEEDS).filter(|&seeds| self.path(seeds).exists()).filter(is_old).collect()
    }

    /// Rewrites a file as a build would have written it, on rayon's current pool. It is checked
    /// first, so that the new checksums never cover old damage.
    pub fn upgrade(&self, seeds: u8, control: &Control) -> Result<(), BuildError> {
        self.remove_unfinished(seeds)?;
        let (form, parts) = (self.form(seeds), control.parts([1, 4]));
        check_disk(&self.directory, form.file_bytes(self.rules, seeds))?;
        let layer = self.open(seeds)?;
        layer.check(&parts[0])?;
        layer.damage().cloned().map_or(Ok(()), Err)?;
        let written = write_layer(&self.path(seeds), form, |file| {
            copy(layer, self.rules, form, file, &parts[1])
        });
        unless_stopped(written, control)
    }

    fn form(&self, seeds: u8) -> Form {
        Form::of(seeds, self.plain_seeds)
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
    /// The memory that the last layer has left.
    spare: Option<StripMemory>,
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
const ENTRIES_PER_THREAD_SECOND: f64 = 50e6;
const STREAMED_ENTRIES_PER_SECOND: f64 = 20e6;

impl<'a> Build<'a> {
    /// `tables` has the layers that need no file. The leader locks the folders for the whole team.
    pub fn begin(
        directory: &Path,
        tables: Tables,
        plain_seeds: u8,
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
        let folder = Folder { directory: directory.to_owned(), rules, plain_seeds, _locks: locks };
        Ok(Self { folder, tables, resources, spare: None })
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
        let layers = (self.tables.next_seeds()..=seeds).filter(|&seeds| seeds != UNREACHED_SEEDS);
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
                Ok(layer) if seeds == self.tables.next_seeds() => self.tables.push(layer),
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
            let form = self.folder.form(seeds);
            let (plan, entries) =
                (Plan::new(&strips, rules, form, resources), strips.layout.entries() as f64);
            let mut seconds =
                entries / ENTRIES_PER_THREAD_SECOND / (resources.threads * ranks) as f64;
            if plan.streams() {
                seconds += entries / STREAMED_ENTRIES_PER_SECOND;
                estimate.streams_from.get_or_insert(seeds);
            }
            // If the layer streams, each rank keeps all of the opponents' plane on disk.
            let files = work_files::file_names(if plan.streams() { ranks } else { 0 });
            let each = work_files::disk_needed(&strips, plan.width);
            let scratch = files.map(|name| each.saturating_sub(disk_taken(&folder.join(name))));
            estimate.time += Duration::from_secs_f64(seconds);
            estimate.memory = estimate.memory.max(plan.memory);
            estimate.disk += form.file_bytes(rules, seeds);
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
        for below in self.tables.next_seeds()..seeds.min(UNREACHED_SEEDS) {
            self.tables.push(self.folder.open(below)?);
        }
        self.tables.check_all(&control.silent())?;
        self.tables.ensure_sound()?;
        let (strips, parts) = (Strips::new(seeds), control.parts([7, 1]));
        let mut job = Job::new(&self.tables, &strips, self.folder.form(seeds), self.resources);
        job.save_every = Some(save_every);
        let solved = solve_layer(&job, self.spare.take(), &parts[0])?;
        self.tables.ensure_sound()?;
        let loop_boards = solved.loop_boards;
        let path = self.folder.path(seeds);
        let write = |file: &mut dyn Write| {
            self.spare = Some(solved.write(file, &parts[1])?);
            Ok(())
        };
        let written = if job.team.is_leader() {
            write_layer(&path, job.plan.form, write)
        } else {
            write(&mut io::sink()).map_err(|error| FileError::new(&path, error))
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
fn copy(
    layer: Layer,
    rules: Rules,
    form: Form,
    file: &mut dyn Write,
    control: &Control,
) -> io::Result<()> {
    let (strips, tangles) = (Strips::new(layer.layout().seeds()), layer.tangles());
    let slabs = all_slabs(&strips, rayon::current_num_threads());
    let mut of_matrix = None;
    let mut values = |strips: &[Strip], entries: &mut [u8]| {
        let Strip { matrix, lines, .. } = strips[0];
        of_matrix.take_if(|(last, _)| *last != matrix);
        let (_, columns) = &*of_matrix
            .get_or_insert_with(|| (matrix, Columns::of_range(&layer, matrix, 0..lines)));
        strips.par_iter().zip(by_strip(strips, entries)).for_each(|(strip, entries)| {
            let rows = (strip.block * LANES..).zip(entries.chunks_mut(strip.lines));
            rows.for_each(|(row, entries)| columns.read(row, entries, &mut Room::default()));
        });
        Ok(())
    };
    let table = Table {
        rules,
        strips: &strips,
        slabs: &slabs,
        loop_boards: layer.loop_boards(),
        tangles: &tangles,
    };
    table.write(form, &mut values, file, control)?;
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
