//! Fits the work on a layer into the memory that it may use.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    error::BuildError,
    exits::GROUP_BYTES,
    moves::Moves,
    strips::{LANES, Strip, Strips, Width},
    team::Team,
    write::packing_bytes,
};
use crate::{
    endgame::{
        Tables,
        contents::Form,
        index::{Layout, row_count},
    },
    game::{Row, Rules},
    system::free_memory,
};

/// What work on tables may use.
pub(crate) struct Resources {
    /// For each rank, as are the threads.
    memory: u64,
    pub threads: usize,
    pub team: Team,
    pub scratch: PathBuf,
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

    /// Refuses to read the tables to `seeds` through, if even that can't fit.
    pub fn check_for_reading(&self, seeds: u8) -> Result<(), BuildError> {
        self.check_memory(reading_bytes(seeds) as u64)
    }

    pub fn check_memory(&self, needed: u64) -> Result<(), BuildError> {
        let allowed = self.memory;
        if needed > allowed { Err(BuildError::NotEnoughMemory { needed, allowed }) } else { Ok(()) }
    }
}

/// The work on one layer.
pub(super) struct Job<'a> {
    /// The layers below, which must have passed a check of the whole.
    pub lower: &'a Tables,
    pub seeds: u8,
    pub plan: Plan<'a>,
    pub team: Team,
    /// A folder for this layer's work files alone. It is made if they are needed.
    pub scratch: PathBuf,
    /// `None` for work that nobody will resume.
    pub save_every: Option<Duration>,
}

impl<'a> Job<'a> {
    pub fn new(lower: &'a Tables, strips: &'a Strips, form: Form, resources: &Resources) -> Self {
        let (seeds, plan) = (strips.seeds(), Plan::new(strips, lower.rules(), form, resources));
        let scratch = resources.work_folder(lower.rules(), seeds);
        Self { lower, seeds, plan, team: resources.team, scratch, save_every: None }
    }

    /// Whether this rank keeps `strip`. They are dealt out in turn.
    pub fn owns(&self, strip: Strip) -> bool {
        self.team.size == 1 || strip.number % self.team.size == self.team.rank
    }

    /// Those of `strips` that this rank keeps.
    pub fn own(&self, strips: &[Strip]) -> impl Iterator<Item = Strip> {
        strips.iter().copied().filter(|&strip| self.owns(strip))
    }
}

/// The program, its buffers for files, and the loops of the small layers.
const BASE_BYTES: usize = 40 << 20;
/// A slab should stay in the processor's cache between being worked out and being used.
const SLAB_BYTES: usize = 1 << 20;
/// Once only one entry in so many is open, it is quicker to finish them one by one than to sweep on.
const STRAGGLER_SHARE: u64 = 80;
const STRAGGLER_BYTES: usize = 32;
/// More than the loops of any layer that has been built. [`BASE_BYTES`] has room for them.
const FEWEST_STRAGGLERS: usize = 1 << 16;
/// As many as MPI can count.
const MOST_STRAGGLERS: usize = i32::MAX as usize;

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
    /// Every slab, in order of entry.
    pub slabs: Vec<&'a [Strip]>,
    pub form: Form,
    /// That of the window's lines.
    pub width: Width,
    pub window_bytes: usize,
    pub slab_bytes: usize,
    pub most_stragglers: usize,
    /// The memory of a rank, which is more than it may use if no plan fits.
    pub memory: u64,
}

impl<'a> Plan<'a> {
    pub fn new(strips: &'a Strips, rules: Rules, form: Form, resources: &Resources) -> Self {
        let (ranks, slabs) = (resources.team.size, all_slabs(strips, resources.threads));
        let slab_bytes = slabs.iter().map(|slab| bytes_per_rank(slab, 1)).max().unwrap_or(0);
        let largest_strip = strips.all[0].bytes();
        let all_rows: usize = (0..=strips.seeds()).map(row_count).sum();
        let fixed = reading_bytes(strips.seeds())
            + Moves::bytes(strips)
            + all_rows * size_of::<Row>()
            + resources.threads * GROUP_BYTES
            + 2 * slab_bytes
            + slab_bytes.max(largest_strip)
            + if form == Form::Packed {
                packing_bytes(&strips.layout, resources.threads)
            } else {
                0
            };
        let spare = usize::try_from(resources.memory).unwrap_or(usize::MAX).saturating_sub(fixed);
        let in_width = |bytes: usize, width: Width| bytes / LANES * width.bytes();
        // Narrow lines are a little slower, but far quicker than the disk. Awari splits seeds.
        let whole = [Width::Full, Width::Narrow].into_iter().find(|&width| {
            (width == Width::Full || rules == Rules::Abapa)
                && in_width(bytes_per_rank(&strips.all, ranks), width) <= spare
        });
        // A layer that doesn't fit leaves half of the room to the system's cache of its files.
        let room = if whole.is_some() { usize::MAX / ranks } else { largest_strip.max(spare / 2) };
        let (stages, width) = (stages(strips, resources, room), whole.unwrap_or(Width::Full));
        let window_bytes = stages.iter().map(|it| bytes_per_rank(it.window, ranks)).max();
        let window_bytes = in_width(window_bytes.unwrap_or(0), width);
        let stragglers = (spare.saturating_sub(window_bytes) / STRAGGLER_BYTES)
            .min((strips.layout.entries() / STRAGGLER_SHARE) as usize);
        Self {
            strips,
            stages,
            slabs,
            form,
            width,
            window_bytes,
            slab_bytes,
            most_stragglers: stragglers.clamp(FEWEST_STRAGGLERS, MOST_STRAGGLERS),
            memory: (fixed + window_bytes + stragglers * STRAGGLER_BYTES) as u64,
        }
    }

    /// Whether the planes are kept on disk, and pass through memory.
    pub fn streams(&self) -> bool {
        self.stages.len() > 1
    }
}

/// The memory that it takes to read the tables to `seeds` through, and to list their rows.
fn reading_bytes(seeds: u8) -> usize {
    /// Each block of a table has a flag that says it was checked, and a checksum while it is written.
    const ENTRIES_PER_BYTE: u64 = 2048;
    let for_blocks = Layout::new(seeds).entries() / ENTRIES_PER_BYTE;
    BASE_BYTES + for_blocks as usize + 2 * row_count(seeds) * size_of::<Row>()
}

/// The most bytes of `strips` that any rank keeps. Earlier strips are never smaller than later ones,
/// so that is the share of the rank that has the first.
fn bytes_per_rank(strips: &[Strip], ranks: usize) -> usize {
    strips.iter().step_by(ranks).map(|strip| strip.bytes()).sum()
}

/// In order of entry.
pub(super) fn all_slabs(strips: &Strips, threads: usize) -> Vec<&[Strip]> {
    (0..=strips.seeds()).flat_map(|matrix| slabs(strips, matrix, threads)).collect()
}

fn slabs(strips: &Strips, matrix: u8, threads: usize) -> impl DoubleEndedIterator<Item = &[Strip]> {
    let strips = strips.of_matrix(matrix);
    strips.chunks(threads * (SLAB_BYTES / strips[0].bytes()).max(1))
}

/// Most moves give the opponent no seeds, so they lead from matrix `m` to matrix `seeds - m` and back.
/// A stage keeps those two together. Sowing leads to later rows, so it takes the rows from last to
/// first. One sweep then follows a long run of such moves.
fn stages<'a>(strips: &'a Strips, resources: &Resources, room: usize) -> Vec<Stage<'a>> {
    let (mut stages, ranks) = (Vec::<Stage<'_>>::new(), resources.team.size);
    for matrix in (0..=strips.seeds()).rev() {
        let own = strips.of_matrix(matrix);
        for part in own.rchunks(ranks * (room / own[0].bytes())) {
            let joined = |stage: &Stage<'_>| {
                &strips.all[part[0].number..][..part.len() + stage.window.len()]
            };
            match stages.last_mut().filter(|stage| bytes_per_rank(joined(stage), ranks) <= room) {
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
            [(26, 256, 1), (26, 200, 3), (30, 1000, 4), (48, 24_000, 1)]
        {
            let (strips, memory) = (Strips::new(seeds), megabytes * 1_000_000);
            let team = Team { size: ranks, ..Team::SINGLE };
            let resources = Resources { memory, threads: 2, team, scratch: PathBuf::new() };
            let plan = Plan::new(&strips, Rules::Abapa, Form::Packed, &resources);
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
