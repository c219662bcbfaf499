//! Raises the bounds on what each side can force on a layer's boards, without help from a repetition.
//!
//! The *movers' plane* has the half seeds that each board's mover can force, and the *opponents'
//! plane* those that the other side can. A mover can force the most that it can, as the opponent,
//! after any move. An opponent can force the least that it can as the next mover. A board is *open*
//! until its two bounds add up to all its seeds.
//!
//! So the opponents' plane follows from the movers', and need not be kept. A *sweep* works it out a
//! few strips at a time, a *slab*, and at once raises the movers' plane from that slab. The *window*
//! is the part of the movers' plane that is in memory.

use std::{iter, ops::Range};

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64, u16x32};
use rayon::prelude::*;

use super::{
    error::BuildError,
    exits::take_exits,
    moves::{Moves, Which},
    plan::{Job, Stage},
    strips::{LANES, LINES_AHEAD, Lines, Strip, StripBuffer, StripMemory, Width, find},
    tile::{Combine, Max, Min},
    work_files::{StripFile, WorkFiles},
    work_v1,
};
use crate::{
    control::{Control, Stopped},
    format::FileError,
};

/// A layer's bounds, and the memory in which they are raised.
pub(super) struct Bounds<'a> {
    planes: Planes<'a>,
    window: StripMemory,
    slab: StripMemory,
    /// A second copy of the slab.
    draft: StripMemory,
}

/// The rest of [`Bounds`]. It is apart so that it can be used while `window` and `slab` are borrowed.
struct Planes<'a> {
    job: &'a Job<'a>,
    moves: Moves,
    files: WorkFiles<'a>,
}

impl<'a> Bounds<'a> {
    /// Starts the movers' plane from the best move out of the layer. If an earlier run has saved its
    /// work, it loads that instead, and finishes that run's sweep. `spare` is an earlier layer's window.
    pub fn start(
        job: &'a Job<'a>,
        spare: Option<StripMemory>,
        control: &Control,
    ) -> Result<Self, BuildError> {
        let plan = &job.plan;
        let memory = |spare: Option<StripMemory>, bytes, width| {
            spare
                .map_or_else(|| StripMemory::new(bytes, width), |it| it.resized(bytes, width))
                .map_err(|cause| BuildError::NoMemory { seeds: job.seeds, cause })
        };
        let mut window = memory(spare, plan.window_bytes, plan.width)?;
        if job.team.is_leader() {
            work_v1::convert_folder(&job.scratch, plan.strips, job.lower.rules())?;
        }
        job.team.barrier();
        let (moves, mut files) =
            (Moves::new(plan.strips, job.lower.rules()), WorkFiles::open(job)?);
        let bookmark = files.bookmark()?;
        let (layout, mut entries_done) = (&plan.strips.layout, 0);
        for stage in &plan.stages {
            let mut missing = files.resume(window.lay_out(job.own(stage.window)));
            take_exits(&mut missing, job.seeds, job.lower, control, |matrix| {
                entries_done += layout.matrix(matrix).count();
                control.report((entries_done as f64 / layout.entries() as f64).min(1.0));
            })?;
            // A file that was written to meanwhile may have given wrong values.
            job.lower.ensure_sound()?;
            if plan.streams() {
                // All of it, since an earlier run's strips may be narrow.
                files.save(&window.lay_out(job.own(stage.window)), None)?;
            } else if files.is_save_due() {
                let first = stage.slabs.first().filter(|_| bookmark.is_none());
                files.save(&missing, first.map(|strips| strips[0]))?;
            }
        }
        let mut slabs = plan.stages.iter().flat_map(|stage| &stage.slabs);
        let slabs_done = slabs.position(|slab| slab.iter().any(|it| Some(it.number) == bookmark));
        let slabs_done = job.team.broadcast(slabs_done.unwrap_or(0) as u64) as usize;
        let planes = Planes { job, moves, files };
        let mut bounds = Self {
            planes,
            window,
            slab: memory(None, plan.slab_bytes, Width::Full)?,
            draft: memory(None, plan.slab_bytes, Width::Full)?,
        };
        if slabs_done > 0 {
            bounds.sweep(slabs_done, false, control, |_| {})?;
        }
        Ok(bounds)
    }

    pub fn into_window(self) -> StripMemory {
        self.window
    }

    pub fn moves(&self) -> &Moves {
        &self.planes.moves
    }

    /// Raises the bounds, and counts the boards that it found open. It skips the first `slabs_done`
    /// slabs. With `lists`, it lists those boards too if they are few. `report` is told the share
    /// that is done.
    pub fn sweep(
        &mut self,
        slabs_done: usize,
        lists: bool,
        control: &Control,
        report: impl Fn(f64),
    ) -> Result<OpenBoards, BuildError> {
        let Self { planes, window, slab, draft } = self;
        let (job, plan) = (planes.job, &planes.job.plan);
        let mut open_boards = OpenBoards {
            all: 2 * job.seeds,
            most_listed: if lists { plan.most_stragglers } else { 0 },
            ..Default::default()
        };
        let (mut slabs_left, mut entries_done) = (slabs_done, 0);
        for stage in &plan.stages {
            let done = slabs_left.min(stage.slabs.len());
            slabs_left -= done;
            if slabs_left > 0 {
                continue;
            }
            let mut window = planes.load_window(stage, window, control)?;
            for &strips in &stage.slabs[done..] {
                planes.save_or_stop(&window, strips[0], control)?;
                planes.start_opponents(strips, slab, &window);
                // A short move at home leads to a row of the same slab. A draft follows it now,
                // while those rows are in the cache, and not a whole sweep later.
                let copies = draft.bytes(strips).par_chunks_mut(strips[0].bytes());
                let begun = slab.bytes(strips).par_chunks(strips[0].bytes());
                copies.zip(begun).for_each(|(copy, begun)| copy.copy_from_slice(begun));
                let draft = planes.finish_opponents(strips, draft, &window);
                planes.moves.push::<Max>(Which::AtHome, &draft, &mut window);
                let slab = planes.finish_opponents(strips, slab, &window);
                open_boards.add(&slab, |strip| planes.movers(strip, &window));
                planes.files.store_opponents(&slab)?;
                planes.moves.push::<Max>(Which::All, &slab, &mut window);
                entries_done += strips.iter().map(|strip| strip.lanes * strip.lines).sum::<usize>();
                report(entries_done as f64 / plan.strips.layout.entries() as f64);
            }
            if plan.streams() {
                planes.files.save(&window, stage.slabs.last().map(|strips| strips[0]))?;
            }
        }
        [open_boards.count, open_boards.gap] = job.team.sums([open_boards.count, open_boards.gap]);
        Ok(open_boards)
    }

    /// The mover's bound in each of this rank's `cells`, which are in order, as the last sweep left it.
    pub fn bounds_at(&mut self, cells: &[u64], control: &Control) -> Result<Vec<u8>, BuildError> {
        let mut halves = vec![0; cells.len()];
        for stage in &self.planes.job.plan.stages {
            let window = self.planes.load_window(stage, &mut self.window, control)?;
            let first = |buffer: &StripBuffer<'_>| {
                cells.partition_point(|&it| it < buffer.strip.cells().start)
            };
            let of_strip = |buffer: &StripBuffer<'_>| -> Vec<u8> {
                let within = cells[first(buffer)..]
                    .iter()
                    .take_while(|it| buffer.strip.cells().contains(it));
                let places = within.map(|&cell| buffer.strip.place(cell));
                places.map(|(line, lane)| buffer.lines().get(line).0[lane]).collect()
            };
            let found: Vec<_> = window.par_iter().map(of_strip).collect();
            for (buffer, found) in iter::zip(&window, found) {
                halves[first(buffer)..][..found.len()].copy_from_slice(&found);
            }
        }
        Ok(halves)
    }

    /// A slab of the movers' plane, from all ranks. With a `loop_value`, each entry that is still
    /// open is as near to that as its bounds allow.
    pub fn slab(
        &mut self,
        strips: &[Strip],
        loop_value: Option<u8>,
    ) -> Result<Vec<StripBuffer<'_>>, FileError> {
        let Self { planes, window, slab, .. } = self;
        planes.files.check(strips)?;
        let plan = &planes.job.plan;
        let in_memory = if plan.streams() { &[] } else { plan.stages[0].window };
        // Only a loop's value needs the strips of other slabs.
        let is_alone = loop_value.is_none() && !plan.streams();
        let (before, needed) =
            if is_alone { (&in_memory[..strips[0].number], strips) } else { (&[][..], in_memory) };
        let before = planes.job.own(before).map(|strip| strip.lines).sum();
        let (window, all) =
            (window.lay_out_after(before, planes.job.own(needed)), 2 * planes.job.seeds);
        let mut buffers = match loop_value {
            Some(_) => {
                planes.start_opponents(strips, slab, &window);
                planes.finish_opponents(strips, slab, &window)
            }
            None => slab.lay_out(strips.iter().copied()),
        };
        buffers.par_iter_mut().for_each(|buffer| {
            match (planes.movers(buffer.strip, &window), loop_value) {
                (None, _) => buffer.full().fill(Min::IDENTITY),
                (Some(movers), None) => movers.copy_to(buffer.full(), None),
                (Some(movers), Some(loop_value)) => {
                    for (at, line) in buffer.full().iter_mut().enumerate() {
                        for (lane, mover) in iter::zip(&mut line.0, movers.get(at).0) {
                            *lane = loop_value.max(mover).min(all - *lane);
                        }
                    }
                }
            }
        });
        planes.job.team.min_bytes(slab.bytes(strips));
        Ok(slab.lay_out(strips.iter().copied()))
    }
}

impl Planes<'_> {
    /// This rank's part of a stage's window. If the layer streams, the window has missed the slabs
    /// since it was last in memory, and catches up with them.
    fn load_window<'w>(
        &self,
        stage: &Stage<'_>,
        memory: &'w mut StripMemory,
        control: &Control,
    ) -> Result<Vec<StripBuffer<'w>>, BuildError> {
        let mut window = memory.lay_out(self.job.own(stage.window));
        if let Some(file) = self.files.opponents() {
            self.files.load(&mut window)?;
            let file = || Some(file).filter(|_| !control.is_stopped());
            self.moves.pull::<Max>(
                Which::All,
                self.job.plan.strips,
                &mut window,
                |strip| file().map(|file| Lines::full(file.lines(strip))),
                |strip, lines| file().iter().for_each(|file| file.read_ahead(strip, lines.clone())),
            );
            control.check()?;
        }
        Ok(window)
    }

    /// A strip of the movers' plane, if this rank keeps it.
    fn movers<'w>(&'w self, strip: Strip, window: &'w [StripBuffer<'_>]) -> Option<Lines<'w>> {
        find(window, strip).or_else(|| Some(Lines::full(self.file_of(strip)?.lines(strip))))
    }

    fn file_of(&self, strip: Strip) -> Option<&StripFile> {
        self.files.movers().filter(|_| self.job.owns(strip))
    }

    fn read_ahead(&self, strip: Strip, lines: Range<usize>, window: &[StripBuffer<'_>]) {
        if let Some(file) = self.file_of(strip).filter(|_| find(window, strip).is_none()) {
            file.read_ahead(strip, lines);
        }
    }

    /// Works a slab of the opponents' plane out, but for the moves at home. Each rank takes the
    /// successors that it keeps.
    fn start_opponents(
        &self,
        strips: &[Strip],
        memory: &mut StripMemory,
        window: &[StripBuffer<'_>],
    ) {
        let (mut slab, all) = (memory.lay_out(strips.iter().copied()), 2 * self.job.seeds);
        strips.iter().for_each(|&strip| self.read_ahead(strip, 0..strip.lines, window));
        // The opponent gets at most what the mover leaves, which covers the moves out of the layer.
        slab.par_iter_mut().for_each(|buffer| match self.movers(buffer.strip, window) {
            Some(movers) => movers.copy_to(buffer.full(), Some(all)),
            None => buffer.full().fill(Min::IDENTITY),
        });
        self.lower(Which::Across, &mut slab, window);
    }

    /// Adds the moves at home, and what the other ranks have found.
    fn finish_opponents<'s>(
        &self,
        strips: &[Strip],
        memory: &'s mut StripMemory,
        window: &[StripBuffer<'_>],
    ) -> Vec<StripBuffer<'s>> {
        self.lower(Which::AtHome, &mut memory.lay_out(strips.iter().copied()), window);
        self.job.team.min_bytes(memory.bytes(strips));
        memory.lay_out(strips.iter().copied())
    }

    fn lower(&self, which: Which, slab: &mut [StripBuffer<'_>], window: &[StripBuffer<'_>]) {
        self.moves.pull::<Min>(
            which,
            self.job.plan.strips,
            slab,
            |strip| self.movers(strip, window),
            |strip, lines| self.read_ahead(strip, lines, window),
        );
    }

    /// Saves if any rank's time has come, and stops if any has been told to.
    fn save_or_stop(
        &mut self,
        window: &[StripBuffer<'_>],
        next: Strip,
        control: &Control,
    ) -> Result<(), BuildError> {
        let requests = [self.files.is_save_due(), control.is_stopped()];
        let [save, stop] = self.job.team.sums(requests.map(u64::from)).map(|ranks| ranks > 0);
        if save || stop && self.job.save_every.is_some() {
            self.files.save(window, Some(next))?;
        }
        if stop {
            // The first rank to exit ends the others, which may still be saving.
            self.job.team.barrier();
            return Err(Stopped.into());
        }
        Ok(())
    }
}

/// The open boards that a sweep has found.
#[derive(Default)]
pub(super) struct OpenBoards {
    /// Both sides' half seeds together.
    all: u8,
    most_listed: usize,
    pub count: u64,
    /// The half seeds that neither side can force, on all boards together. It falls while any bound rises.
    pub gap: u64,
    /// This rank's open cells, by strip, as far as there was room for them.
    listed: Vec<Vec<u64>>,
}

impl OpenBoards {
    /// Counts the open boards in each of `opponents` whose movers' strip this rank keeps.
    fn add<'a>(
        &mut self,
        opponents: &[StripBuffer<'_>],
        movers: impl Fn(Strip) -> Option<Lines<'a>> + Sync,
    ) {
        let room = (self.most_listed as u64).saturating_sub(self.count);
        let pairs = opponents.par_iter().filter_map(|buffer| Some((buffer, movers(buffer.strip)?)));
        let found: Vec<_> =
            pairs.map(|(it, movers)| find_open(it, movers, self.all, room)).collect();
        for (count, gap, cells) in found {
            (self.count, self.gap) = (self.count + count, self.gap + gap);
            self.listed.extend(Some(cells).filter(|cells| !cells.is_empty()));
        }
    }

    /// Whether every open board is on its rank's list.
    pub fn is_listed(&self) -> bool {
        self.count <= self.most_listed as u64
    }

    /// This rank's list, in order.
    pub fn into_cells(mut self) -> Vec<u64> {
        self.listed.sort_unstable_by_key(|cells| cells[0]);
        let mut cells = Vec::with_capacity(self.listed.iter().map(Vec::len).sum());
        self.listed.into_iter().for_each(|listed| cells.extend(listed));
        cells
    }
}

/// A strip's open boards: their count, their gap, and their cells if there is `room` for them.
fn find_open(
    opponents: &StripBuffer<'_>,
    movers: Lines<'_>,
    all: u8,
    room: u64,
) -> (u64, u64, Vec<u64>) {
    dispatch!(Level::new(), simd => find_open_with(simd, opponents, movers, all, room))
}

#[inline(always)]
fn find_open_with<S: Simd>(
    simd: S,
    opponents: &StripBuffer<'_>,
    movers: Lines<'_>,
    all: u8,
    room: u64,
) -> (u64, u64, Vec<u64>) {
    /// The lines whose gaps can't overflow 16 bits.
    const RUN: usize = 256;
    let (strip, mut count, mut gap, mut cells) = (opponents.strip, 0, 0, Vec::new());
    for first in (0..strip.lines).step_by(RUN) {
        let (mut gaps, mut masks, mut open_lines) = (u16x32::splat(simd, 0), [(0, 0); RUN], 0);
        for line in first..strip.lines.min(first + RUN) {
            movers.prefetch(line + LINES_AHEAD);
            let both = opponents.lines().load(simd, line) + movers.load(simd, line);
            let open = both.simd_ne(all).to_bitmask();
            gaps += (u8x64::splat(simd, all) - both).pairwise_widening_add();
            count += u64::from(open.count_ones());
            masks[open_lines % RUN] = (line, open);
            open_lines += usize::from(open != 0);
        }
        gap += gaps.to_array().into_iter().map(u64::from).sum::<u64>();
        for &(line, mut open) in &masks[..if count <= room { open_lines } else { 0 }] {
            while open != 0 {
                cells.push(
                    strip.cells().start + (line * LANES) as u64 + u64::from(open.trailing_zeros()),
                );
                open &= open - 1;
            }
        }
    }
    cells.shrink_to_fit();
    (count, gap, cells)
}
