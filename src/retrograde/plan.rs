//! Fits the work on a layer into the memory and the disk that it may use.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    job::BuildError,
    moves::{GROUP_BYTES, Moves},
    strips::{Strip, Strips},
    team::Team,
    work_files,
};
use crate::{
    endgame::{
        contents::file_bytes,
        index::{Layout, row_count},
    },
    game::{Row, Rules},
    system::{disk_taken, free_disk, free_memory, is_same_disk},
};

/// What work on tables may use.
pub(crate) struct Resources {
    /// For each rank, as are the threads.
    memory: u64,
    threads: usize,
    pub team: Team,
    pub scratch: PathBuf,
}

/// What some layers take to build.
#[derive(Clone, Copy, Debug, Default)]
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

impl Resources {
    /// At most `memory` bytes for each rank, and never more than is free. All ranks get the same,
    /// since they must follow one plan.
    pub fn new(memory: Option<u64>, threads: usize, scratch: &Path, team: Team) -> Self {
        // The rest of the machine goes on working.
        let free = free_memory().map(|free| free / 10 * 9 / team.ranks_on_machine as u64);
        Self {
            memory: team.min(memory.into_iter().chain(free).min().unwrap_or(u64::MAX)),
            threads: team.min(threads as u64) as usize,
            team,
            scratch: scratch.to_owned(),
        }
    }

    /// The folder for the work files of a layer.
    pub(super) fn work_folder(&self, rules: Rules, seeds: u8) -> PathBuf {
        self.scratch.join(format!("{rules}-{seeds:02}.work"))
    }

    pub fn estimate(&self, rules: Rules, layers: &[u8]) -> Estimate {
        let mut estimate = Estimate::default();
        for &seeds in layers {
            let strips = Strips::new(seeds);
            let plan = Plan::new(&strips, self);
            let folder = self.work_folder(rules, seeds);
            let there = work_files::file_names(plan.copies_of_opponents())
                .map(|it| disk_taken(&folder.join(it)))
                .sum();
            estimate.time += plan.time();
            estimate.memory = estimate.memory.max(plan.memory);
            estimate.disk += file_bytes(rules, seeds);
            estimate.scratch = estimate.scratch.max(plan.scratch_bytes().saturating_sub(there));
            estimate.streams_from = estimate.streams_from.or(plan.streams().then_some(seeds));
        }
        estimate
    }

    /// Refuses a build into `directory` that can't fit.
    pub fn check_disks(&self, estimate: Estimate, directory: &Path) -> Result<(), BuildError> {
        if is_same_disk(directory, &self.scratch) {
            return check_disk(directory, estimate.disk + estimate.scratch);
        }
        check_disk(directory, estimate.disk).and(check_disk(&self.scratch, estimate.scratch))
    }

    /// Refuses to read the tables to `seeds` through, if even that can't fit.
    pub fn check_for_reading(&self, seeds: u8) -> Result<(), BuildError> {
        self.check_memory(reading_bytes(seeds) as u64)
    }

    pub fn check_memory(&self, needed: u64) -> Result<(), BuildError> {
        let allowed = self.memory;
        if needed > allowed { Err(BuildError::NotEnoughMemory { needed, allowed }) } else { Ok(()) }
    }
}

fn check_disk(folder: &Path, needed: u64) -> Result<(), BuildError> {
    let free = free_disk(folder).filter(|&free| free < needed);
    free.map_or(Ok(()), |free| {
        Err(BuildError::NotEnoughDisk { folder: folder.to_owned(), needed, free })
    })
}

/// The program, its buffers for files, and the loops of the small layers.
const BASE_BYTES: usize = 40 << 20;
/// A slab should stay in the processor's cache between being worked out and being used.
const SLAB_BYTES: usize = 2 << 20;
/// Once only one entry in so many is open, it is quicker to finish them one by one than to sweep on.
const STRAGGLER_SHARE: u64 = 400;
const STRAGGLER_BYTES: usize = 32;
/// More than the loops of any layer that has been built. [`BASE_BYTES`] has room for them.
const FEWEST_STRAGGLERS: usize = 1 << 16;
/// As many as MPI can count.
const MOST_STRAGGLERS: usize = i32::MAX as usize;
/// Rough rates, for the estimate of the time that a build shows before it starts.
const ENTRIES_A_THREAD_SECOND: f64 = 20e6;
const STREAMED_ENTRIES_A_SECOND: f64 = 20e6;

/// A step of a sweep.
pub(super) struct Stage<'a> {
    /// The strips of the movers' plane that are in memory, each on its own rank.
    pub window: &'a [Strip],
    /// The strips of the opponents' plane that are worked out meanwhile, a few at a time.
    pub slabs: Vec<&'a [Strip]>,
}

/// The order in which a sweep takes a layer's strips, and the memory for that.
pub(super) struct Plan<'a> {
    pub strips: &'a Strips,
    pub stages: Vec<Stage<'a>>,
    pub window_bytes: usize,
    pub slab_bytes: usize,
    pub most_stragglers: usize,
    /// The memory of a rank, which is more than it may use if no plan fits.
    pub memory: u64,
    resources: &'a Resources,
}

impl<'a> Plan<'a> {
    pub fn new(strips: &'a Strips, resources: &'a Resources) -> Self {
        let slabs =
            || (0..=strips.seeds()).flat_map(|matrix| slabs(strips, matrix, resources.threads));
        let slab_bytes = slabs().map(|slab| share(slab, 1)).max().unwrap_or(0);
        let largest_strip = strips.all[0].bytes();
        let fixed = reading_bytes(strips.seeds())
            + Moves::bytes(strips)
            + resources.threads * GROUP_BYTES
            + slab_bytes
            + largest_strip;
        let spare = usize::try_from(resources.memory).unwrap_or(usize::MAX).saturating_sub(fixed);
        // A layer that doesn't fit leaves half of the room to the system's cache of its files.
        let fits = share(&strips.all, resources.team.size) <= spare;
        let room = if fits { spare } else { largest_strip.max(spare / 2) };
        let stages = stages(strips, resources, room);
        let window_bytes =
            stages.iter().map(|it| share(it.window, resources.team.size)).max().unwrap_or(0);
        let stragglers = (spare.saturating_sub(window_bytes) / STRAGGLER_BYTES)
            .min((strips.layout.entries() / STRAGGLER_SHARE) as usize);
        Self {
            strips,
            stages,
            window_bytes,
            slab_bytes,
            most_stragglers: stragglers.clamp(FEWEST_STRAGGLERS, MOST_STRAGGLERS),
            memory: (fixed + window_bytes + stragglers * STRAGGLER_BYTES) as u64,
            resources,
        }
    }

    /// Whether the planes are kept on disk, and pass through memory.
    pub fn streams(&self) -> bool {
        self.stages.len() > 1
    }

    /// If the layer streams, each rank keeps all of the opponents' plane on disk.
    fn copies_of_opponents(&self) -> usize {
        if self.streams() { self.resources.team.size } else { 0 }
    }

    /// Those copies, and the movers' plane.
    fn scratch_bytes(&self) -> u64 {
        (1 + self.copies_of_opponents() as u64) * work_files::file_bytes(self.strips)
    }

    fn time(&self) -> Duration {
        let (entries, threads) = (
            self.strips.layout.entries() as f64,
            self.resources.threads * self.resources.team.size,
        );
        let streaming = if self.streams() { entries / STREAMED_ENTRIES_A_SECOND } else { 0.0 };
        Duration::from_secs_f64(entries / ENTRIES_A_THREAD_SECOND / threads as f64 + streaming)
    }

    /// Every slab, in order of entry.
    pub fn slabs_in_order(&self) -> impl Iterator<Item = &'a [Strip]> {
        (0..=self.strips.seeds())
            .flat_map(|matrix| slabs(self.strips, matrix, self.resources.threads))
    }
}

/// The memory that it takes to read the tables to `seeds` through, and to list their rows.
fn reading_bytes(seeds: u8) -> usize {
    /// A table's blocks have a mark in memory, and a checksum too while they are written.
    const ENTRIES_A_BYTE: u64 = 2048;
    let marks = Layout::new(seeds).entries() / ENTRIES_A_BYTE;
    BASE_BYTES + marks as usize + 2 * row_count(seeds) * size_of::<Row>()
}

/// The most bytes of `strips` that any rank keeps. Earlier strips are never smaller than later ones,
/// so that is the share of the rank that has the first.
fn share(strips: &[Strip], ranks: usize) -> usize {
    strips.iter().step_by(ranks).map(|strip| strip.bytes()).sum()
}

fn slabs(strips: &Strips, matrix: u8, threads: usize) -> impl DoubleEndedIterator<Item = &[Strip]> {
    let strips = strips.of_matrix(matrix);
    strips.chunks(threads * (SLAB_BYTES / strips[0].bytes()).max(1))
}

/// Most moves give the opponent no seeds, so they lead from matrix `m` to matrix `seeds - m` and back.
/// A stage keeps those two together. Sowing leads to later rows, so it takes the rows from last to
/// first. One sweep then follows a long run of such moves.
fn stages<'a>(strips: &'a Strips, resources: &Resources, room: usize) -> Vec<Stage<'a>> {
    let mut stages: Vec<Stage<'_>> = Vec::new();
    for matrix in (0..=strips.seeds()).rev() {
        let own = strips.of_matrix(matrix);
        for part in own.rchunks(resources.team.size * (room / own[0].bytes())) {
            let joined = |stage: &Stage<'_>| {
                &strips.all[part[0].number..][..part.len() + stage.window.len()]
            };
            match stages
                .last_mut()
                .filter(|stage| share(joined(stage), resources.team.size) <= room)
            {
                Some(stage) => stage.window = joined(stage),
                None => stages.push(Stage { window: part, slabs: Vec::new() }),
            }
        }
        let last = stages.last_mut().expect("every matrix has a strip");
        last.slabs.extend(slabs(strips, strips.seeds() - matrix, resources.threads).rev());
    }
    stages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_covers_each_strip_once_within_its_budget() {
        for (seeds, megabytes, ranks) in
            [(26, 256, 1), (26, 128, 3), (30, 1000, 4), (48, 24_000, 1)]
        {
            let (strips, memory) = (Strips::new(seeds), megabytes * 1_000_000);
            let team = Team { size: ranks, ..Team::SINGLE };
            let resources = Resources { memory, threads: 2, team, scratch: PathBuf::new() };
            let plan = Plan::new(&strips, &resources);
            assert!(plan.memory <= memory, "{seeds} seeds");
            let windows = plan.stages.iter().flat_map(|stage| stage.window);
            let slabs = plan.stages.iter().flat_map(|stage| stage.slabs.iter().copied().flatten());
            for strips_met in [windows.collect::<Vec<_>>(), slabs.collect()] {
                let mut numbers: Vec<_> = strips_met.iter().map(|strip| strip.number).collect();
                numbers.sort_unstable();
                assert!(numbers.into_iter().eq(0..strips.all.len()));
            }
        }
    }
}
