//! The memory and the scratch disk that work on tables may use, and what it needs of them.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    BuildError,
    plan::{Means, Plan, reading_bytes},
    scratch::file_names,
    strips::Strips,
    team::Team,
};
use crate::{
    endgame::contents::file_bytes,
    game::Rules,
    system::{disk_taken, free_disk, free_memory, is_same_disk},
};

pub(crate) struct Room {
    pub(super) means: Means,
    pub scratch: PathBuf,
}

/// What some layers take to build.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub time: Duration,
    /// In each rank.
    pub memory: u64,
    pub disk: u64,
    /// Beyond the work files that are there already.
    pub scratch: u64,
    /// The first layer that doesn't fit in memory.
    pub streams_from: Option<u8>,
}

impl Room {
    /// At most `memory` bytes for each rank, and never more than is free. All ranks get the same,
    /// since they must follow one plan.
    pub fn new(memory: Option<u64>, threads: usize, scratch: &Path, team: &dyn Team) -> Self {
        // The rest of the machine goes on working.
        let free = free_memory().map(|free| free / 10 * 9 / team.size_here() as u64);
        let means = Means {
            memory: team.min(memory.into_iter().chain(free).min().unwrap_or(u64::MAX)),
            threads: team.min(threads as u64) as usize,
            ranks: team.size(),
        };
        Self { means, scratch: scratch.to_owned() }
    }

    /// The folder for the work files of a layer.
    pub(super) fn work_folder(&self, rules: Rules, seeds: u8) -> PathBuf {
        self.scratch.join(format!("{rules}-{seeds:02}.work"))
    }

    pub fn needs(&self, rules: Rules, layers: &[u8]) -> Needs {
        let mut needs = Needs::default();
        for &seeds in layers {
            let strips = Strips::new(seeds);
            let plan = Plan::new(&strips, self.means);
            let folder = self.work_folder(rules, seeds);
            let there =
                file_names(plan.copies_of_opponents()).map(|it| disk_taken(&folder.join(it))).sum();
            needs.time += plan.time();
            needs.memory = needs.memory.max(plan.memory);
            needs.disk += file_bytes(rules, seeds);
            needs.scratch = needs.scratch.max(plan.scratch_bytes().saturating_sub(there));
            needs.streams_from = needs.streams_from.or(plan.streams().then_some(seeds));
        }
        needs
    }

    /// Refuses a build into `directory` that can't fit.
    pub fn check_disks(&self, needs: Needs, directory: &Path) -> Result<(), BuildError> {
        if is_same_disk(directory, &self.scratch) {
            return check_disk(directory, needs.disk + needs.scratch);
        }
        check_disk(directory, needs.disk).and(check_disk(&self.scratch, needs.scratch))
    }

    /// Refuses to read the tables to `seeds` through, if even that can't fit.
    pub fn check_for_reading(&self, seeds: u8) -> Result<(), BuildError> {
        self.check_memory(reading_bytes(seeds) as u64)
    }

    pub fn check_memory(&self, needed: u64) -> Result<(), BuildError> {
        let allowed = self.means.memory;
        if needed > allowed { Err(BuildError::LittleMemory { needed, allowed }) } else { Ok(()) }
    }
}

fn check_disk(folder: &Path, needed: u64) -> Result<(), BuildError> {
    let free = free_disk(folder).filter(|&free| free < needed);
    free.map_or(Ok(()), |free| {
        Err(BuildError::LittleDisk { folder: folder.to_owned(), needed, free })
    })
}
