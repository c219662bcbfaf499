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

use std::{array, iter, ops::Range};

use rayon::prelude::*;

use super::{
    error::BuildError,
    moves::{Moves, take_exits},
    plan::{Job, Stage},
    strips::{LANES, Line, Strip, StripBuffer, StripMemory, find},
    tile::{Combine, Max, Min},
    work_files::{StripFile, WorkFiles},
    work_v1,
};
use crate::{
    control::{Control, Stopped},
    format::FileError,
    system::vectorised,
};

/// A layer's bounds, and the memory in which they are raised.
pub(super) struct Bounds<'a> {
    planes: Planes<'a>,
    window: StripMemory,
    slab: StripMemory,
}

/// The rest of [`Bounds`]. It is apart so that it can be used while `window` and `slab` are borrowed.
struct Planes<'a> {
    job: &'a Job<'a>,
    moves: Moves,
    files: WorkFiles<'a>,
}

impl<'a> Bounds<'a> {
    /// Starts the movers' plane from the best move out of the layer. If an earlier run has saved its
    /// work, it loads that instead, and finishes that run's sweep.
    pub fn start(job: &'a Job<'a>, control: &Control) -> Result<Self, BuildError> {
        let plan = &job.plan;
        let memory = |bytes| {
            StripMemory::new(bytes)
                .map_err(|cause| BuildError::NoMemory { seeds: job.seeds, cause })
        };
        if job.team.is_leader() {
            work_v1::convert_folder(&job.scratch, plan.strips, job.lower.rules())?;
        }
        job.team.barrier();
        let (moves, mut files) =
            (Moves::new(plan.strips, job.lower.rules()), WorkFiles::open(job)?);
        let (mut window, bookmark) = (memory(plan.window_bytes)?, files.bookmark()?);
        let (layout, mut entries_done) = (&plan.strips.layout, 0);
        for stage in &plan.stages {
            let mut missing = files.resume(window.lay_out(job.own(stage.window)));
            take_exits(&mut missing, job.seeds, job.lower, control, |matrix| {
                entries_done += layout.matrix(matrix).count();
                control.report((entries_done as f64 / layout.entries() as f64).min(1.0));
            })?;
            // A file that was written to meanwhile may have given wrong values.
            job.lower.ensure_sound()?;
            if plan.streams() || files.is_save_due() {
                files.save(&missing, None)?;
            }
        }
        let mut slabs = plan.stages.iter().flat_map(|stage| &stage.slabs);
        let slabs_done = slabs.position(|slab| slab.iter().any(|it| Some(it.number) == bookmark));
        let slabs_done = job.team.broadcast(slabs_done.unwrap_or(0) as u64) as usize;
        let planes = Planes { job, moves, files };
        let mut bounds = Self { planes, window, slab: memory(plan.slab_bytes)? };
        if slabs_done > 0 {
            bounds.sweep(slabs_done, control, |_| {})?;
        }
        Ok(bounds)
    }

    /// Raises the bounds, and counts the boards that it found open. It skips the first `slabs_done`
    /// slabs. `report` is told the share that is done.
    pub fn sweep(
        &mut self,
        slabs_done: usize,
        control: &Control,
        report: impl Fn(f64),
    ) -> Result<OpenBoards, BuildError> {
        let Self { planes, window, slab } = self;
        let (job, plan) = (planes.job, &planes.job.plan);
        let mut open_boards = OpenBoards {
            all: 2 * job.seeds,
            most_listed: plan.most_stragglers,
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
                let slab = planes.compute_opponents(strips, slab, &window);
                open_boards.add(&slab, |strip| planes.movers(strip, &window));
                planes.files.store_opponents(&slab)?;
                planes.moves.push::<Max>(&slab, &mut window);
                entries_done += strips.iter().map(|strip| strip.entries().count()).sum::<usize>();
                report(entries_done as f64 / plan.strips.layout.entries() as f64);
            }
            if plan.streams() {
                planes.files.save(&window, stage.slabs.last().map(|strips| strips[0]))?;
            }
        }
        [open_boards.count, open_boards.gap] = job.team.sums([open_boards.count, open_boards.gap]);
        Ok(open_boards)
    }

    /// The mover's bound at each of this rank's `entries`, which are in order, as the last sweep left it.
    pub fn bounds_at(&mut self, entries: &[u64], control: &Control) -> Result<Vec<u8>, BuildError> {
        let mut halves = vec![0; entries.len()];
        for stage in &self.planes.job.plan.stages {
            for StripBuffer { strip, lines } in
                self.planes.load_window(stage, &mut self.window, control)?
            {
                let first = entries.partition_point(|&entry| entry < strip.first_entry);
                let within = entries[first..].iter().take_while(|it| strip.entries().contains(it));
                for (&entry, halves) in iter::zip(within, &mut halves[first..]) {
                    let (line, lane) = strip.place(entry);
                    *halves = lines[line].0[lane];
                }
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
        let Self { planes, window, slab } = self;
        planes.files.check(strips)?;
        let plan = &planes.job.plan;
        let in_memory = if plan.streams() { &[] } else { plan.stages[0].window };
        let (window, all) = (window.lay_out(planes.job.own(in_memory)), 2 * planes.job.seeds);
        let mut buffers = match loop_value {
            Some(_) => planes.compute_opponents(strips, slab, &window),
            None => slab.lay_out(strips.iter().copied()),
        };
        buffers.par_iter_mut().for_each(|buffer| {
            match (planes.movers(buffer.strip, &window), loop_value) {
                (None, _) => buffer.lines.fill(Min::IDENTITY),
                (Some(movers), None) => buffer.lines.copy_from_slice(movers),
                (Some(movers), Some(loop_value)) => {
                    for (line, mover) in iter::zip(&mut *buffer.lines, movers) {
                        line.0 = array::from_fn(|lane| {
                            loop_value.max(mover.0[lane]).min(all - line.0[lane])
                        });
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
                self.job.plan.strips,
                &mut window,
                |strip| file().map(|file| file.lines(strip)),
                |strip, lines| file().iter().for_each(|file| file.read_ahead(strip, lines.clone())),
            );
            control.check()?;
        }
        Ok(window)
    }

    /// A strip of the movers' plane, if this rank keeps it.
    fn movers<'w>(&'w self, strip: Strip, window: &'w [StripBuffer<'_>]) -> Option<&'w [Line]> {
        find(window, strip).or_else(|| Some(self.file_of(strip)?.lines(strip)))
    }

    fn file_of(&self, strip: Strip) -> Option<&StripFile> {
        self.files.movers().filter(|_| self.job.owns(strip))
    }

    fn read_ahead(&self, strip: Strip, lines: Range<usize>, window: &[StripBuffer<'_>]) {
        if let Some(file) = self.file_of(strip).filter(|_| find(window, strip).is_none()) {
            file.read_ahead(strip, lines);
        }
    }

    /// A slab of the opponents' plane. Each rank takes the successors that it keeps.
    fn compute_opponents<'s>(
        &self,
        strips: &[Strip],
        memory: &'s mut StripMemory,
        window: &[StripBuffer<'_>],
    ) -> Vec<StripBuffer<'s>> {
        let (mut slab, all) = (memory.lay_out(strips.iter().copied()), 2 * self.job.seeds);
        strips.iter().for_each(|&strip| self.read_ahead(strip, 0..strip.lines, window));
        // The opponent gets at most what the mover leaves, which covers the moves out of the layer.
        slab.par_iter_mut().for_each(|buffer| match self.movers(buffer.strip, window) {
            Some(movers) => {
                for (line, mover) in iter::zip(&mut *buffer.lines, movers) {
                    line.0 = array::from_fn(|lane| all.wrapping_sub(mover.0[lane]));
                }
            }
            None => buffer.lines.fill(Min::IDENTITY),
        });
        self.moves.pull::<Min>(
            self.job.plan.strips,
            &mut slab,
            |strip| self.movers(strip, window),
            |strip, lines| self.read_ahead(strip, lines, window),
        );
        self.job.team.min_bytes(memory.bytes(strips));
        memory.lay_out(strips.iter().copied())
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
    /// This rank's open entries, as far as there was room for them.
    pub entries: Vec<u64>,
}

impl OpenBoards {
    /// Counts the open boards in each of `opponents` whose movers' strip this rank keeps.
    fn add<'a>(
        &mut self,
        opponents: &[StripBuffer<'_>],
        movers: impl Fn(Strip) -> Option<&'a [Line]> + Sync,
    ) {
        let pairs =
            || opponents.par_iter().filter_map(|buffer| Some((buffer, movers(buffer.strip)?)));
        let counts = pairs().map(|(buffer, movers)| self.count_strip(buffer.lines, movers));
        let [open, gap] = counts.reduce(|| [0, 0], |a, b| [a[0] + b[0], a[1] + b[1]]);
        (self.count, self.gap) = (self.count + open, self.gap + gap);
        if open > 0 && self.is_listed() {
            let all = self.all;
            self.entries.par_extend(
                pairs().flat_map_iter(|(buffer, movers)| open_entries(buffer, movers, all)),
            );
        }
    }

    /// Whether every open entry is on its rank's list.
    pub fn is_listed(&self) -> bool {
        self.count <= self.most_listed as u64
    }

    fn count_strip(&self, opponents: &[Line], movers: &[Line]) -> [u64; 2] {
        /// The lines whose gaps can't overflow 16 bits.
        const RUN: usize = 512;
        let mut counts = [0, 0];
        vectorised(
            #[inline(always)]
            || {
                for (opponents, movers) in iter::zip(opponents.chunks(RUN), movers.chunks(RUN)) {
                    let (mut open, mut gaps) = ([0_u16; LANES], [0_u16; LANES]);
                    for (opponent, mover) in iter::zip(opponents, movers) {
                        for lane in 0..LANES {
                            let gap =
                                self.all.wrapping_sub(opponent.0[lane].wrapping_add(mover.0[lane]));
                            open[lane] = open[lane].wrapping_add(u16::from(gap.min(1)));
                            gaps[lane] = gaps[lane].wrapping_add(u16::from(gap));
                        }
                    }
                    for (count, lanes) in iter::zip(&mut counts, [open, gaps]) {
                        *count += lanes.into_iter().map(u64::from).sum::<u64>();
                    }
                }
            },
        );
        counts
    }
}

fn open_entries(opponents: &StripBuffer<'_>, movers: &[Line], all: u8) -> Vec<u64> {
    let mut entries = Vec::new();
    for (line, (opponent, mover)) in iter::zip(&*opponents.lines, movers).enumerate() {
        let is_open = |lane: &usize| opponent.0[*lane].wrapping_add(mover.0[*lane]) != all;
        // Without a branch, this test takes a few vector instructions.
        if (0..LANES).fold(false, |any, lane| any | is_open(&lane)) {
            entries
                .extend((0..LANES).filter(is_open).map(|lane| opponents.strip.entry(line, lane)));
        }
    }
    entries
}
