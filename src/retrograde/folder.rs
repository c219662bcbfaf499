//! A build in a folder: what is there already, and adding the rest.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{BuildError, Room, Team, job::Job, plan::Plan, solve::solve_layer, strips::Strips};
use crate::{
    control::Control,
    endgame::{TableError, Tables, contents::file_name, layer::Layer},
    game::Rules,
    system::{Lock, open_layer, remove_unfinished, write_layer},
};

/// What a build starts from, beside the files in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    BuiltIn,
    Nothing,
}

/// Keeps other processes from writing these rules' tables or work files in `directory`.
pub(super) fn lock_folder(directory: &Path, rules: Rules) -> Result<Lock, BuildError> {
    let lock = Lock::take(&directory.join(format!(".{rules}.lock")));
    let lock = lock.map_err(|error| TableError::new(directory, error))?;
    lock.ok_or_else(|| BuildError::Busy(directory.to_owned()))
}

/// Holds a folder against other builds, and adds layers to it. Every rank of the team has one, and
/// makes the same calls on it.
pub(crate) struct Build<'a> {
    directory: PathBuf,
    tables: Tables,
    room: &'a Room,
    team: &'a dyn Team,
    /// The leader's, on this folder and on that of the work files.
    _locks: Vec<Lock>,
}

impl<'a> Build<'a> {
    pub fn begin(
        directory: &Path,
        rules: Rules,
        base: Base,
        room: &'a Room,
        team: &'a dyn Team,
    ) -> Result<Self, BuildError> {
        let (mut folders, mut locks) = (Vec::new(), Vec::new());
        for folder in [directory, &room.scratch].into_iter().filter(|_| team.is_leader()) {
            let made = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
            let place = made.map_err(|error| TableError::new(folder, error))?;
            if !folders.contains(&place) {
                locks.push(lock_folder(folder, rules)?);
                folders.push(place);
            }
        }
        let tables = match base {
            Base::BuiltIn => Tables::built_in(rules),
            Base::Nothing => Tables::empty(rules),
        };
        Ok(Self { directory: directory.to_owned(), tables, room, team, _locks: locks })
    }

    /// The layers up to `seeds` that have no sound file. Reads the others through, since damage
    /// would spread to every layer above. Damaged files are reported and will be replaced.
    pub fn lacking(
        &mut self,
        seeds: u8,
        control: &Control,
        report: impl FnMut(TableError),
    ) -> Result<Vec<u8>, BuildError> {
        let found = self.team.is_leader().then(|| self.find_lacking(seeds, control, report));
        let bits = found.transpose()?.iter().flatten().map(|seeds| 1 << seeds).sum();
        let bits = self.team.broadcast(bits);
        Ok((0..=seeds).filter(|seeds| bits >> seeds & 1 == 1).collect())
    }

    fn find_lacking(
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
            if layer.is_ok() {
                // A build may have been killed just before it could clear these.
                let _ = fs::remove_dir_all(self.room.work_folder(self.tables.rules(), seeds));
            }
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
        let scratch = self.room.work_folder(self.tables.rules(), seeds);
        let job = Job {
            lower: &self.tables,
            seeds,
            team: self.team,
            scratch,
            save_every: Some(save_every),
        };
        let (strips, parts) = (Strips::new(seeds), control.parts([9, 1]));
        let plan = Plan::new(&strips, self.room.means);
        let solved = solve_layer(&job, &plan, &parts[0])?;
        self.tables.ensure_sound()?;
        let loop_boards = solved.loop_boards;
        let written = match self.team.is_leader() {
            true => write_layer(&self.path(seeds), |file| solved.write(file, &parts[1])),
            false => solved
                .write(&mut io::sink(), &parts[1])
                .map_err(|it| TableError::new(&self.path(seeds), it)),
        };
        written
            .or_else(|error| control.check().map_err(BuildError::from).and(Err(error.into())))?;
        // The other ranks need the file, and until then their work files.
        self.team.barrier();
        job.clear_scratch();
        Ok(loop_boards)
    }

    fn path(&self, seeds: u8) -> PathBuf {
        self.directory.join(file_name(self.tables.rules(), seeds))
    }

    fn open(&self, seeds: u8) -> Result<Layer, TableError> {
        open_layer(&self.directory, self.tables.rules(), seeds)
    }
}
