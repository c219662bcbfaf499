//! Solves one layer from those below it, and turns the result into the contents of its file.

use std::{
    io::{self, Write},
    iter,
};

use rayon::prelude::*;

use super::{
    error::BuildError,
    loops,
    plan::Job,
    stragglers::Stragglers,
    strips::{Strip, StripMemory},
    sweep::{Bounds, OpenBoards},
    tile::put_in_order,
    write::{Table, by_strip},
};
use crate::{
    control::Control,
    endgame::contents::Tangle,
    game::{Lead, Rules},
};

/// The bounds are final after so many sweeps raise none. One is too few: a window that streams is a
/// sweep behind.
const IDLE_SWEEPS: u32 = 2;
/// For the report of progress. The real number isn't known beforehand.
const USUAL_SWEEPS: f64 = 11.0;

/// Works a layer out, on rayon's current pool. Every rank must call this, with the same plan.
/// `spare` is the memory that an earlier layer has left.
pub(super) fn solve_layer<'a>(
    job: &'a Job<'a>,
    spare: Option<StripMemory>,
    control: &Control,
) -> Result<Solved<'a>, BuildError> {
    let (parts, rules) = (control.parts([1, 5]), job.lower.rules());
    let mut bounds = Bounds::start(job, spare, &parts[0])?;
    let open_boards = sweep_until_few_are_open(job, &mut bounds, &parts[1])?;
    let (mut stragglers, mut loop_boards, mut tangles) = (None, open_boards.count, Vec::new());
    if open_boards.is_listed() {
        let stragglers =
            stragglers.insert(gather(job, &mut bounds, open_boards.into_cells(), control)?);
        let loops = stragglers.narrow(job.plan.strips, bounds.moves(), rules, control)?;
        tangles = loops::resolve(stragglers, &loops, job.seeds, rules, control)?;
        loop_boards = loops.len() as u64;
    } else if rules != Rules::Awari {
        let (seeds, most) = (job.seeds, job.plan.most_stragglers);
        return Err(BuildError::TooManyLoops { seeds, loop_boards, most });
    }
    Ok(Solved { job, bounds, stragglers, loop_boards, tangles })
}

/// Also ends if the bounds stop moving. Returns what the last sweep found open.
fn sweep_until_few_are_open(
    job: &Job<'_>,
    bounds: &mut Bounds<'_>,
    control: &Control,
) -> Result<OpenBoards, BuildError> {
    let (mut sweeps, mut idle_sweeps, mut gap, mut lists) = (0.0, 0, u64::MAX, false);
    loop {
        let report = |share: f64| control.report(((sweeps + share) / USUAL_SWEEPS).min(0.98));
        let open_boards = bounds.sweep(0, lists, control, report)?;
        // A sweep closes less than half of what is open.
        lists = open_boards.count / 2 <= job.plan.most_stragglers as u64;
        idle_sweeps = if open_boards.gap == gap { idle_sweeps + 1 } else { 0 };
        if open_boards.is_listed() || idle_sweeps == IDLE_SWEEPS {
            return Ok(open_boards);
        }
        (sweeps, gap) = (sweeps + 1.0, open_boards.gap);
    }
}

/// All ranks' open boards for the leader, and none for the others.
fn gather(
    job: &Job<'_>,
    bounds: &mut Bounds<'_>,
    mut cells: Vec<u64>,
    control: &Control,
) -> Result<Stragglers, BuildError> {
    let movers = bounds.bounds_at(&cells, control)?;
    // Each travels as one number, with its bound in the low byte.
    iter::zip(&mut cells, movers).for_each(|(cell, mover)| *cell = *cell << 8 | u64::from(mover));
    let mut cells = job.team.gather(cells);
    cells.sort_unstable();
    let movers = cells.iter().map(|&cell| cell as u8).collect();
    cells.iter_mut().for_each(|cell| *cell >>= 8);
    Ok(Stragglers { cells, movers })
}

/// A layer whose values are all known.
pub(super) struct Solved<'a> {
    job: &'a Job<'a>,
    bounds: Bounds<'a>,
    /// With their values, which replace those of the bounds. `None` if too many boards of an Awari
    /// layer were in loops, and so are still open.
    stragglers: Option<Stragglers>,
    pub loop_boards: u64,
    tangles: Vec<Tangle>,
}

impl Solved<'_> {
    /// Every rank must call this. Only the leader writes to `file`. Returns the memory for the next layer.
    pub fn write(self, file: &mut dyn Write, control: &Control) -> io::Result<StripMemory> {
        let Self { job, mut bounds, stragglers, loop_boards, tangles } = self;
        let even_split = stragglers.is_none().then_some(Lead(0).halves_taken(job.seeds));
        let (cells, movers) = stragglers.map(|it| (it.cells, it.movers)).unwrap_or_default();
        let mut values = |strips: &[Strip], entries: &mut [u8]| {
            let slab = bounds.slab(strips, even_split).map_err(io::Error::other)?;
            slab.into_par_iter().zip(by_strip(strips, entries)).for_each(
                |(mut buffer, entries)| {
                    let (strip, lines) = (buffer.strip, buffer.full());
                    let first = cells.partition_point(|&cell| cell < strip.cells().start);
                    let stragglers = iter::zip(&cells[first..], &movers[first..]);
                    for (&cell, &halves) in stragglers.take_while(|it| strip.cells().contains(it.0))
                    {
                        let (line, lane) = strip.place(cell);
                        lines[line].0[lane] = halves;
                    }
                    put_in_order(lines, entries);
                },
            );
            Ok(())
        };
        let (rules, plan) = (job.lower.rules(), &job.plan);
        let table = Table {
            rules,
            strips: plan.strips,
            slabs: &plan.slabs,
            loop_boards,
            tangles: &tangles,
        };
        table.write(plan.form, &mut values, file, control)?;
        Ok(bounds.into_window())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        endgame::{Tables, contents::Form},
        retrograde::{
            plan::{Plan, Resources},
            strips::{Strips, Width},
            team::Team,
        },
    };

    /// Whether a layer comes out as the built-in one, after `adjust` has changed its plan.
    fn is_as_built_in(
        rules: Rules,
        seeds: u8,
        memory: u64,
        adjust: impl Fn(&mut Plan<'_>),
    ) -> Result<bool, BuildError> {
        let (lower, control, strips) =
            (Tables::built_in(rules), Control::new(), Strips::new(seeds));
        lower.check_all(&control)?;
        let folder = tempfile::tempdir().unwrap();
        let resources = Resources::new(Some(memory), 2, folder.path(), Team::SINGLE);
        let mut job = Job::new(&lower, &strips, Form::Plain, &resources);
        adjust(&mut job.plan);
        let mut contents = Vec::new();
        solve_layer(&job, None, &control)?.write(&mut contents, &control).unwrap();
        Ok(contents == lower.layer(seeds).contents())
    }

    #[test]
    fn a_layer_with_loops_is_exact_when_it_streams() {
        for (rules, seeds) in [(Rules::Abapa, 7), (Rules::Abapa, 13), (Rules::Awari, 8)] {
            let streams = |plan: &mut Plan<'_>| assert!(plan.streams());
            assert!(is_as_built_in(rules, seeds, 0, streams).unwrap(), "{rules} {seeds}");
        }
    }

    #[test]
    fn narrow_lines_change_no_value() {
        let narrow = |plan: &mut Plan<'_>| plan.width = Width::Narrow;
        assert!(is_as_built_in(Rules::Abapa, 13, u64::MAX, narrow).unwrap());
    }

    #[test]
    fn too_many_loops_stop_abapa_and_are_split_evenly_under_awari() {
        let no_room = |plan: &mut Plan<'_>| plan.most_stragglers = 10;
        for memory in [0, u64::MAX] {
            let error = is_as_built_in(Rules::Abapa, 11, memory, no_room).unwrap_err();
            assert!(
                error.to_string().starts_with("385 boards of 11 seeds are in loops"),
                "{error}"
            );
            assert!(is_as_built_in(Rules::Awari, 8, memory, no_room).unwrap());
        }
    }

    #[test]
    fn a_layer_goes_on_from_its_last_save() {
        let (lower, control) = (Tables::built_in(Rules::Abapa), Control::new());
        lower.check_all(&control).unwrap();
        let (folder, strips) = (tempfile::tempdir().unwrap(), Strips::new(9));
        let resources = Resources::new(None, 1, folder.path(), Team::SINGLE);
        let mut job = Job::new(&lower, &strips, Form::Plain, &resources);
        job.plan.width = Width::Narrow;
        job.save_every = Some(std::time::Duration::MAX);
        let start = || Bounds::start(&job, None, &control).unwrap();
        let sweep =
            |bounds: &mut Bounds<'_>| bounds.sweep(0, false, &control, |_| {}).unwrap().count;

        let mut bounds = start();
        let open = [(); 3].map(|()| sweep(&mut bounds));
        let stopped = Control::new();
        stopped.stop();
        assert!(bounds.sweep(0, false, &stopped, |_| {}).is_err());
        let next = sweep(&mut bounds);
        drop(bounds);
        assert!(next < open[2]);
        assert_eq!(sweep(&mut start()), next);

        // Narrow strips are taken up by a run that streams, too.
        let resources = Resources::new(Some(0), 1, folder.path(), Team::SINGLE);
        let (job, mut contents) = (Job::new(&lower, &strips, Form::Plain, &resources), Vec::new());
        assert!(job.plan.streams());
        solve_layer(&job, None, &control).unwrap().write(&mut contents, &control).unwrap();
        assert!(contents == lower.layer(9).contents());
    }
}
