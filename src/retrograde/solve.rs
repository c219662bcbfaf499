//! Solves one layer from those below it, and turns the result into the contents of its file.

use std::{
    array,
    io::{self, Write},
    iter,
};

use super::{
    error::BuildError,
    loops,
    plan::Job,
    stragglers::Stragglers,
    strips::{LANES, StripBuffer},
    sweep::{Bounds, OpenBoards},
    tile::transposed,
};
use crate::{
    control::Control,
    endgame::contents::{ContentsWriter, Tangle},
    game::{Lead, Rules},
    system::vectorised,
};

/// The bounds are final after so many sweeps raise none. One is too few: a window that streams is a
/// sweep behind.
const IDLE_SWEEPS: u32 = 2;
/// For the report of progress. The real number isn't known beforehand.
const USUAL_SWEEPS: f64 = 28.0;

/// Works a layer out, on rayon's current pool. Every rank must call this, with the same plan.
pub(super) fn solve_layer<'a>(
    job: &'a Job<'a>,
    control: &Control,
) -> Result<Solved<'a>, BuildError> {
    let (parts, rules) = (control.parts([1, 10]), job.lower.rules());
    let mut bounds = Bounds::start(job, &parts[0])?;
    let open_boards = sweep_until_few_are_open(&mut bounds, &parts[1])?;
    let (mut stragglers, mut loop_boards, mut tangles) = (None, open_boards.count, Vec::new());
    if open_boards.is_listed() {
        let stragglers = stragglers.insert(gather(job, &mut bounds, open_boards.entries, control)?);
        let loops = stragglers.narrow(&job.plan.strips.layout, rules, control)?;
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
    bounds: &mut Bounds<'_>,
    control: &Control,
) -> Result<OpenBoards, BuildError> {
    let (mut sweeps, mut idle_sweeps, mut gap) = (0.0, 0, u64::MAX);
    loop {
        let report = |share: f64| control.report(((sweeps + share) / USUAL_SWEEPS).min(0.98));
        let open_boards = bounds.sweep(0, control, report)?;
        idle_sweeps = if open_boards.gap == gap { idle_sweeps + 1 } else { 0 };
        if open_boards.is_listed() || idle_sweeps == IDLE_SWEEPS {
            return Ok(open_boards);
        }
        (sweeps, gap) = (sweeps + 1.0, open_boards.gap);
    }
}

/// All ranks' open entries for the leader, and none for the others.
fn gather(
    job: &Job<'_>,
    bounds: &mut Bounds<'_>,
    mut entries: Vec<u64>,
    control: &Control,
) -> Result<Stragglers, BuildError> {
    entries.sort_unstable();
    let movers = bounds.bounds_at(&entries, control)?;
    // Each travels as one number, with its bound in the low byte.
    iter::zip(&mut entries, movers)
        .for_each(|(entry, mover)| *entry = *entry << 8 | u64::from(mover));
    let mut entries = job.team.gather(entries);
    entries.sort_unstable();
    let movers = entries.iter().map(|&entry| entry as u8).collect();
    entries.iter_mut().for_each(|entry| *entry >>= 8);
    Ok(Stragglers { entries, movers })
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
    /// Every rank must call this. Only the leader writes to `file`.
    pub fn write(mut self, file: &mut dyn Write, control: &Control) -> io::Result<()> {
        let (seeds, layout) = (self.job.seeds, &self.job.plan.strips.layout);
        let mut file = ContentsWriter::new(file, self.job.lower.rules(), seeds, self.loop_boards)?;
        let even_split = self.stragglers.is_none().then_some(Lead(0).halves_taken(seeds));
        let mut stragglers =
            self.stragglers.iter().flat_map(|it| iter::zip(&it.entries, &it.movers)).peekable();
        let mut entries = Vec::new();
        for &strips in &self.job.plan.slabs {
            control.check().map_err(io::Error::other)?;
            control.report(strips[0].first_entry as f64 / layout.entries() as f64);
            let slab = self.bounds.slab(strips, even_split).map_err(io::Error::other)?;
            for buffer in slab.iter().filter(|_| self.job.team.is_leader()) {
                let range = buffer.strip.entries();
                put_in_order(buffer, &mut entries);
                while let Some((entry, &halves)) = stragglers.next_if(|it| range.contains(it.0)) {
                    entries[(entry - range.start) as usize] = halves;
                }
                file.push(&entries)?;
            }
        }
        file.finish(&self.tangles)
    }
}

/// A table has a strip's entries lane by lane.
fn put_in_order(StripBuffer { strip, lines }: &StripBuffer<'_>, entries: &mut Vec<u8>) {
    entries.resize(strip.lanes * strip.lines, 0);
    vectorised(
        #[inline(always)]
        || {
            for (first, lines) in iter::zip((0..).step_by(LANES), lines.chunks(LANES)) {
                let tile =
                    transposed(&array::from_fn(|at| &lines[at.min(lines.len() - 1)]), |_| {});
                for (lane, turned) in iter::zip(entries.chunks_mut(strip.lines), &tile) {
                    lane[first..][..lines.len()].copy_from_slice(&turned.0[..lines.len()]);
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        endgame::Tables,
        retrograde::{
            plan::{Plan, Resources},
            strips::Strips,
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
        let mut job = Job::new(&lower, &strips, &resources);
        adjust(&mut job.plan);
        let mut contents = Vec::new();
        solve_layer(&job, &control)?.write(&mut contents, &control).unwrap();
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
        let mut job = Job::new(&lower, &strips, &resources);
        job.save_every = Some(std::time::Duration::MAX);
        let start = || Bounds::start(&job, &control).unwrap();
        let sweep = |bounds: &mut Bounds<'_>| bounds.sweep(0, &control, |_| {}).unwrap().count;

        let mut bounds = start();
        let open = [(); 3].map(|()| sweep(&mut bounds));
        let stopped = Control::new();
        stopped.stop();
        assert!(bounds.sweep(0, &stopped, |_| {}).is_err());
        let next = sweep(&mut bounds);
        drop(bounds);
        assert!(next < open[2]);
        assert_eq!(sweep(&mut start()), next);
    }
}
