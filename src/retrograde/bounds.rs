//! What each side can force on every board of a layer, without help from a repetition.
//!
//! The *movers' plane* has the half seeds that a board's mover is sure to take, and the *opponents'
//! plane* those that the other side is. A mover is sure of the most that it is sure of, as the
//! opponent, after any move. An opponent is sure of the least that it is sure of as the next mover.
//!
//! So the opponents' plane follows from the movers', and need not be kept. A *sweep* works it out a
//! *slab* of strips at a time, and at once raises the movers' plane from that slab.

use std::{array, iter, ops::Range};

use rayon::prelude::*;

use super::{
    BuildError,
    arena::{Arena, Held, find},
    census::Census,
    exits::take_exits,
    job::Job,
    moves::Moves,
    plan::{Plan, Stage},
    scratch::Scratch,
    strip_file::StripFile,
    strips::{Line, Strip},
    tile::{Best, Least, Most},
};
use crate::{
    control::{Control, Stopped},
    format::FileError,
};

pub(super) struct Bounds<'a> {
    planes: Planes<'a>,
    window: Arena,
    slab: Arena,
}

/// All but the memory, so that this can be used while that is lent out.
struct Planes<'a> {
    job: &'a Job<'a>,
    plan: &'a Plan<'a>,
    moves: Moves,
    scratch: Scratch<'a>,
}

impl<'a> Bounds<'a> {
    /// Starts the movers' plane from what an earlier run saved, or else from the best move out of the
    /// layer. Also returns how many slabs of its sweep that run had done.
    pub fn start(
        job: &'a Job<'a>,
        plan: &'a Plan<'a>,
        control: &Control,
    ) -> Result<(Self, usize), BuildError> {
        let arena = |bytes| {
            Arena::new(bytes).map_err(|cause| BuildError::NoMemory { seeds: job.seeds, cause })
        };
        let (moves, mut scratch) =
            (Moves::new(plan.strips, job.lower.rules()), Scratch::open(job, plan)?);
        let (mut window, bookmark) = (arena(plan.window_bytes)?, scratch.bookmark()?);
        let (layout, mut entries_done) = (&plan.strips.layout, 0);
        for stage in &plan.stages {
            let mut lacking = scratch.resume(window.hold(job.own(stage.window)));
            take_exits(&mut lacking, job.seeds, job.lower, control, |matrix| {
                entries_done += layout.matrix(matrix).count();
                control.report((entries_done as f64 / layout.entries() as f64).min(1.0));
            })?;
            // A file that was written to meanwhile may have given wrong values.
            job.lower.ensure_sound()?;
            if plan.streams() || scratch.is_save_due() {
                scratch.save(&lacking, None)?;
            }
        }
        let mut slabs = plan.stages.iter().flat_map(|stage| &stage.slabs);
        let slabs_done = slabs.position(|slab| slab.iter().any(|it| Some(it.number) == bookmark));
        let slabs_done = job.team.broadcast(slabs_done.unwrap_or(0) as u64) as usize;
        let planes = Planes { job, plan, moves, scratch };
        Ok((Self { planes, window, slab: arena(plan.slab_bytes)? }, slabs_done))
    }

    /// Raises the bounds, and counts the boards that it found open. `report` hears how far it is.
    pub fn sweep(
        &mut self,
        slabs_done: usize,
        control: &Control,
        report: impl Fn(f64),
    ) -> Result<Census, BuildError> {
        let Self { planes, window, slab } = self;
        let (job, plan) = (planes.job, planes.plan);
        let mut census = Census::new(job.seeds, plan.most_stragglers);
        let (mut slabs_left, mut entries_done) = (slabs_done, 0);
        for stage in &plan.stages {
            let done = slabs_left.min(stage.slabs.len());
            slabs_left -= done;
            if slabs_left > 0 {
                continue;
            }
            let mut window = planes.bring_in(stage, window, control)?;
            for &strips in &stage.slabs[done..] {
                planes.pause(&window, strips[0], control)?;
                let slab = planes.work_out(strips, slab, &window);
                census.count(&slab, |strip| planes.movers(strip, &window));
                planes.scratch.store_opponents(&slab)?;
                planes.moves.push::<Most>(&slab, &mut window);
                entries_done += strips.iter().map(|strip| strip.entries().count()).sum::<usize>();
                report(entries_done as f64 / plan.strips.layout.entries() as f64);
            }
            if plan.streams() {
                planes.scratch.save(&window, stage.slabs.last().map(|strips| strips[0]))?;
            }
        }
        census.share(job.team);
        Ok(census)
    }

    /// What the mover is sure of at each of this rank's `entries`, which are in order. That takes
    /// all of the last sweep into account.
    pub fn sure_of(&mut self, entries: &[u64], control: &Control) -> Result<Vec<u8>, BuildError> {
        let mut halves = vec![0; entries.len()];
        for stage in &self.planes.plan.stages {
            for Held { strip, lines } in self.planes.bring_in(stage, &mut self.window, control)? {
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

    /// A slab of the movers' plane, from all ranks. With a `wish`, each entry is as near to that as
    /// its bounds allow.
    pub fn slab(&mut self, strips: &[Strip], wish: Option<u8>) -> Result<Vec<Held<'_>>, FileError> {
        let Self { planes, window, slab } = self;
        planes.scratch.check(strips)?;
        let in_memory = if planes.plan.streams() { &[] } else { planes.plan.stages[0].window };
        let (window, all) = (window.hold(planes.job.own(in_memory)), 2 * planes.job.seeds);
        let mut held = match wish {
            Some(_) => planes.work_out(strips, slab, &window),
            None => slab.hold(strips.iter().copied()),
        };
        held.par_iter_mut().for_each(|held| match (planes.movers(held.strip, &window), wish) {
            (None, _) => held.lines.fill(Least::WORST),
            (Some(movers), None) => held.lines.copy_from_slice(movers),
            (Some(movers), Some(wish)) => {
                for (line, mover) in iter::zip(&mut *held.lines, movers) {
                    line.0 = array::from_fn(|lane| wish.max(mover.0[lane]).min(all - line.0[lane]));
                }
            }
        });
        planes.job.team.min_bytes(slab.bytes(strips));
        Ok(slab.hold(strips.iter().copied()))
    }
}

impl Planes<'_> {
    /// This rank's part of a stage's window. If the layer streams, the window has missed the slabs
    /// since it was last in memory, and catches up with them.
    fn bring_in<'w>(
        &self,
        stage: &Stage<'_>,
        arena: &'w mut Arena,
        control: &Control,
    ) -> Result<Vec<Held<'w>>, BuildError> {
        let mut window = arena.hold(self.job.own(stage.window));
        if let Some(file) = self.scratch.opponents() {
            self.scratch.load(&mut window)?;
            let file = || Some(file).filter(|_| !control.is_stopped());
            self.moves.pull::<Most>(
                self.plan.strips,
                &mut window,
                |strip| file().map(|file| file.lines(strip)),
                |strip, lines| file().iter().for_each(|file| file.read_ahead(strip, lines.clone())),
            );
            control.check()?;
        }
        Ok(window)
    }

    /// A strip of the movers' plane, if this rank keeps it.
    fn movers<'w>(&'w self, strip: Strip, window: &'w [Held<'_>]) -> Option<&'w [Line]> {
        find(window, strip).or_else(|| Some(self.file_of(strip)?.lines(strip)))
    }

    fn file_of(&self, strip: Strip) -> Option<&StripFile> {
        self.scratch.movers().filter(|_| self.job.team.owns(strip))
    }

    fn read_ahead(&self, strip: Strip, lines: Range<usize>, window: &[Held<'_>]) {
        if let Some(file) = self.file_of(strip).filter(|_| find(window, strip).is_none()) {
            file.read_ahead(strip, lines);
        }
    }

    /// A slab of the opponents' plane. Each rank takes the successors that it keeps.
    fn work_out<'s>(
        &self,
        strips: &[Strip],
        arena: &'s mut Arena,
        window: &[Held<'_>],
    ) -> Vec<Held<'s>> {
        let (mut slab, all) = (arena.hold(strips.iter().copied()), 2 * self.job.seeds);
        strips.iter().for_each(|&strip| self.read_ahead(strip, 0..strip.lines, window));
        // The opponent gets at most what the mover leaves, which covers the moves out of the layer.
        slab.par_iter_mut().for_each(|held| match self.movers(held.strip, window) {
            Some(movers) => {
                for (line, mover) in iter::zip(&mut *held.lines, movers) {
                    line.0 = array::from_fn(|lane| all.wrapping_sub(mover.0[lane]));
                }
            }
            None => held.lines.fill(Least::WORST),
        });
        self.moves.pull::<Least>(
            self.plan.strips,
            &mut slab,
            |strip| self.movers(strip, window),
            |strip, lines| self.read_ahead(strip, lines, window),
        );
        self.job.team.min_bytes(arena.bytes(strips));
        arena.hold(strips.iter().copied())
    }

    /// Saves if any rank's time has come, and stops if any has been told to.
    fn pause(
        &mut self,
        window: &[Held<'_>],
        next: Strip,
        control: &Control,
    ) -> Result<(), BuildError> {
        let wishes = [self.scratch.is_save_due(), control.is_stopped()];
        let [save, stop] = self.job.team.sums(wishes.map(u64::from)).map(|ranks| ranks > 0);
        if save || stop && self.job.save_every.is_some() {
            self.scratch.save(window, Some(next))?;
        }
        if stop {
            // The first rank to exit ends the others, which may still be saving.
            self.job.team.barrier();
            return Err(Stopped.into());
        }
        Ok(())
    }
}
