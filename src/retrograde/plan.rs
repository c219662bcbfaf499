//! Fits the work on a layer into the memory that it may have.

use std::time::Duration;

use super::{
    exits::GROUP_BYTES,
    moves::Moves,
    strip_file::file_bytes,
    strips::{Strip, Strips},
};
use crate::{
    endgame::index::{Layout, row_count},
    game::Row,
};

/// The program, its buffers for files, and the loops of the small layers.
const BASE_BYTES: usize = 40 << 20;
/// A slab should stay in the processor's cache between being worked out and being used.
const SLAB_BYTES: usize = 2 << 20;
/// One entry in so many costs as much to finish board by board as it saves in sweeps.
const STRAGGLER_SHARE: u64 = 400;
const STRAGGLER_BYTES: usize = 32;
/// More than the loops of any layer that has been built. [`BASE_BYTES`] has room for them.
const FEWEST_STRAGGLERS: usize = 1 << 16;
/// As many as MPI can count.
const MOST_STRAGGLERS: usize = i32::MAX as usize;
/// For the estimate of the time, from the machine in docs/large-tables.md.
const ENTRIES_A_THREAD_SECOND: f64 = 20e6;
const STREAMED_ENTRIES_A_SECOND: f64 = 20e6;

/// What each rank has to work with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Means {
    pub memory: u64,
    pub threads: usize,
    pub ranks: usize,
}

/// A step of a sweep.
pub(super) struct Stage<'a> {
    /// The strips of the movers' plane that are in memory, each on its own rank.
    pub window: &'a [Strip],
    /// The strips of the opponents' plane that are worked out meanwhile, a few at a time.
    pub slabs: Vec<&'a [Strip]>,
}

pub(super) struct Plan<'a> {
    pub strips: &'a Strips,
    pub stages: Vec<Stage<'a>>,
    pub window_bytes: usize,
    pub slab_bytes: usize,
    pub most_stragglers: usize,
    /// The memory of a rank, which passes its means if no plan fits them.
    pub memory: u64,
    means: Means,
}

impl<'a> Plan<'a> {
    pub fn new(strips: &'a Strips, means: Means) -> Self {
        let slabs = || (0..=strips.seeds()).flat_map(|matrix| slabs(strips, matrix, means));
        let slab_bytes = slabs().map(|slab| share(slab, 1)).max().unwrap_or(0);
        let largest_strip = strips.all[0].bytes();
        let fixed = reading_bytes(strips.seeds())
            + Moves::bytes(strips)
            + means.threads * GROUP_BYTES
            + slab_bytes
            + largest_strip;
        let spare = usize::try_from(means.memory).unwrap_or(usize::MAX).saturating_sub(fixed);
        // A layer that doesn't fit leaves half of the room to the system's cache of its files.
        let fits = share(&strips.all, means.ranks) <= spare;
        let room = if fits { spare } else { largest_strip.max(spare / 2) };
        let stages = stages(strips, means, room);
        let window_bytes = stages.iter().map(|it| share(it.window, means.ranks)).max().unwrap_or(0);
        let stragglers = (spare.saturating_sub(window_bytes) / STRAGGLER_BYTES)
            .min((strips.layout.entries() / STRAGGLER_SHARE) as usize);
        Self {
            strips,
            stages,
            window_bytes,
            slab_bytes,
            most_stragglers: stragglers.clamp(FEWEST_STRAGGLERS, MOST_STRAGGLERS),
            memory: (fixed + window_bytes + stragglers * STRAGGLER_BYTES) as u64,
            means,
        }
    }

    /// Whether the planes are kept on disk, and pass through memory.
    pub fn streams(&self) -> bool {
        self.stages.len() > 1
    }

    /// If the layer streams, each rank keeps all of the opponents' plane on disk.
    pub fn copies_of_opponents(&self) -> usize {
        if self.streams() { self.means.ranks } else { 0 }
    }

    /// Those copies, and the movers' plane.
    pub fn scratch_bytes(&self) -> u64 {
        (1 + self.copies_of_opponents() as u64) * file_bytes(self.strips)
    }

    /// A rough estimate.
    pub fn time(&self) -> Duration {
        let (entries, threads) =
            (self.strips.layout.entries() as f64, self.means.threads * self.means.ranks);
        let streaming = if self.streams() { entries / STREAMED_ENTRIES_A_SECOND } else { 0.0 };
        Duration::from_secs_f64(entries / ENTRIES_A_THREAD_SECOND / threads as f64 + streaming)
    }

    /// Every slab, in order of entry.
    pub fn slabs_in_order(&self) -> impl Iterator<Item = &'a [Strip]> {
        (0..=self.strips.seeds()).flat_map(|matrix| slabs(self.strips, matrix, self.means))
    }
}

/// The memory that it takes to read the tables to `seeds` through, and to list their rows.
pub(crate) fn reading_bytes(seeds: u8) -> usize {
    /// A table's blocks have a mark in memory, and a checksum too while they are written.
    const ENTRIES_A_BYTE: u64 = 2048;
    let marks = Layout::new(seeds).entries() / ENTRIES_A_BYTE;
    BASE_BYTES + marks as usize + 2 * row_count(seeds) * size_of::<Row>()
}

/// The most bytes of `strips` that any rank keeps. They never grow with their number.
fn share(strips: &[Strip], ranks: usize) -> usize {
    strips.iter().step_by(ranks).map(|strip| strip.bytes()).sum()
}

fn slabs(strips: &Strips, matrix: u8, means: Means) -> impl DoubleEndedIterator<Item = &[Strip]> {
    let strips = strips.of_matrix(matrix);
    strips.chunks(means.threads * (SLAB_BYTES / strips[0].bytes()).max(1))
}

/// Most moves give the opponent nothing, and so pair each matrix with its mirror. A stage keeps the
/// two together, and takes the rows from the last, where sowing leads, to the first. So one sweep
/// follows a long run of such moves.
fn stages(strips: &Strips, means: Means, room: usize) -> Vec<Stage<'_>> {
    let mut stages: Vec<Stage<'_>> = Vec::new();
    for matrix in (0..=strips.seeds()).rev() {
        let own = strips.of_matrix(matrix);
        for part in own.rchunks(means.ranks * (room / own[0].bytes())) {
            let joined = |stage: &Stage<'_>| {
                &strips.all[part[0].number..][..part.len() + stage.window.len()]
            };
            match stages.last_mut().filter(|stage| share(joined(stage), means.ranks) <= room) {
                Some(stage) => stage.window = joined(stage),
                None => stages.push(Stage { window: part, slabs: Vec::new() }),
            }
        }
        let last = stages.last_mut().expect("every matrix has a strip");
        last.slabs.extend(slabs(strips, strips.seeds() - matrix, means).rev());
    }
    stages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_covers_each_strip_once_within_its_means() {
        for (seeds, megabytes, ranks) in
            [(26, 256, 1), (26, 128, 3), (30, 1000, 4), (48, 24_000, 1)]
        {
            let (strips, memory) = (Strips::new(seeds), megabytes * 1_000_000);
            let plan = Plan::new(&strips, Means { memory, threads: 2, ranks });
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
