//! One layer, from those below it.

use std::iter;

use super::{
    BuildError, bounds::Bounds, census::Census, job::Job, output::Solved, plan::Plan, repetition,
    stragglers::Stragglers,
};
use crate::{control::Control, game::Rules};

/// A window that streams is up to a sweep behind, so it takes two idle sweeps to show the end.
const IDLE_SWEEPS: u32 = 2;
/// For the report of progress. The real number isn't known beforehand.
const USUAL_SWEEPS: f64 = 28.0;

/// Works a layer out, on rayon's current pool. Every rank must call this, with the same plan.
pub(super) fn solve_layer<'a>(
    job: &'a Job<'a>,
    plan: &'a Plan<'a>,
    control: &Control,
) -> Result<Solved<'a>, BuildError> {
    let (parts, rules) = (control.parts([1, 10]), job.lower.rules());
    let (mut bounds, slabs_done) = Bounds::start(job, plan, &parts[0])?;
    if slabs_done > 0 {
        bounds.sweep(slabs_done, control, |_| {})?;
    }
    let census = sweep_until_few_are_open(&mut bounds, &parts[1])?;
    if !census.is_listed() {
        let (seeds, loop_boards) = (job.seeds, census.open);
        return match rules {
            Rules::Abapa => {
                Err(BuildError::TooManyLoops { seeds, loop_boards, most: plan.most_stragglers })
            }
            Rules::Awari => {
                Ok(Solved { job, plan, bounds, stragglers: None, loop_boards, tangles: Vec::new() })
            }
        };
    }
    let mut stragglers = gather(job, &mut bounds, census.entries, control)?;
    let loops = stragglers.narrow(&plan.strips.layout, rules, control)?;
    let tangles = repetition::resolve(&mut stragglers, &loops, job.seeds, rules, control)?;
    Ok(Solved {
        job,
        plan,
        bounds,
        stragglers: Some(stragglers),
        loop_boards: loops.len() as u64,
        tangles,
    })
}

/// Also ends if the bounds stop moving. Returns the last sweep's census.
fn sweep_until_few_are_open(
    bounds: &mut Bounds<'_>,
    control: &Control,
) -> Result<Census, BuildError> {
    let (mut sweeps, mut idle_sweeps, mut doubt) = (0.0, 0, u64::MAX);
    loop {
        let report = |share: f64| control.report(((sweeps + share) / USUAL_SWEEPS).min(0.98));
        let census = bounds.sweep(0, control, report)?;
        idle_sweeps = if census.doubt == doubt { idle_sweeps + 1 } else { 0 };
        if census.is_listed() || idle_sweeps == IDLE_SWEEPS {
            return Ok(census);
        }
        (sweeps, doubt) = (sweeps + 1.0, census.doubt);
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
    let movers = bounds.sure_of(&entries, control)?;
    // Each travels as one number, with its bound in the low byte.
    iter::zip(&mut entries, movers)
        .for_each(|(entry, mover)| *entry = *entry << 8 | u64::from(mover));
    let mut entries = job.team.gather(entries);
    entries.sort_unstable();
    let movers = entries.iter().map(|&entry| entry as u8).collect();
    entries.iter_mut().for_each(|entry| *entry >>= 8);
    Ok(Stragglers { entries, movers })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        endgame::Tables,
        retrograde::{Alone, plan::Means, strips::Strips},
    };

    /// Whether a layer comes out as the built-in one, when `squeeze` has been at its plan.
    fn is_as_built_in(
        rules: Rules,
        seeds: u8,
        memory: u64,
        squeeze: impl Fn(&mut Plan<'_>),
    ) -> Result<bool, BuildError> {
        let (lower, control, strips) =
            (Tables::built_in(rules), Control::new(), Strips::new(seeds));
        lower.check_all(&control)?;
        let folder = tempfile::tempdir().unwrap();
        let scratch = folder.path().join("work");
        let job = Job { lower: &lower, seeds, team: &Alone, scratch, save_every: None };
        let mut plan = Plan::new(&strips, Means { memory, threads: 2, ranks: 1 });
        squeeze(&mut plan);
        let mut contents = Vec::new();
        solve_layer(&job, &plan, &control)?.write(&mut contents, &control).unwrap();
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
        let (scratch, save_every) = (folder.path().join("work"), Some(std::time::Duration::MAX));
        let job = Job { lower: &lower, seeds: 9, team: &Alone, scratch, save_every };
        let plan = Plan::new(&strips, Means { memory: u64::MAX, threads: 1, ranks: 1 });
        let start = || Bounds::start(&job, &plan, &control).unwrap().0;
        let sweep = |bounds: &mut Bounds<'_>| bounds.sweep(0, &control, |_| {}).unwrap().open;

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
