//! Times the commands, the board's requests and the Python calls of this build beside another's:
//! `BASELINE=path/to/bonduc cargo bench --bench release [PART OF A NAME]…`.
//! docs/performance.md has the other variables.

mod build;
mod inputs;
mod jobs;

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use build::Build;
use jobs::{JOBS, Work};

const PROGRAM: &str = env!("CARGO_BIN_EXE_bonduc");
/// The builds take turns at a job for so long, and each is given its best time.
const JOB_TIME: Duration = Duration::from_millis(600);
/// The first may have to read files from the disk.
const LEAST_TURNS: usize = 2;

fn main() -> anyhow::Result<ExitCode> {
    let Some(baseline) = path_in("BASELINE") else {
        eprintln!("Set BASELINE to the program to compare with.");
        return Ok(ExitCode::SUCCESS);
    };
    ensure!(baseline.is_file(), "BASELINE is no program: {}", baseline.display());
    let tables = path_in("TABLES").map_or_else(build_tables, Ok)?;
    let inputs = inputs::all();
    let build = |program: &Path, prefix: &str| {
        let [python, large] =
            ["PYTHON", "LARGE_TABLES"].map(|it| path_in(&format!("{prefix}{it}")));
        Build::new(program, python, &tables, large, &inputs)
    };
    let (ours, theirs) = (build(PROGRAM.as_ref(), "")?, build(&baseline, "BASELINE_")?);

    let filters: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|it| name.contains(it));
    let mut code = ExitCode::SUCCESS;
    println!("{:36} {:>12} {:>12} {:>14}", "", "Baseline, ms", "This, ms", "Times as fast");
    for (name, work) in JOBS.iter().filter(|(name, work)| is_wanted(name) && ours.can_try(work)) {
        match compare(work, &ours, &theirs) {
            Ok(row) => println!("{name:36} {row}"),
            Err(error) => {
                println!("{name:36} failed: {error:#}");
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

/// The times and their ratio. It is no error if only the baseline fails: the job may be new.
fn compare(work: &Work, ours: &Build, theirs: &Build) -> anyhow::Result<String> {
    let mut our_turn = ours.prepare(work)?;
    let mut their_turn = theirs.prepare(work);
    let (started, mut turns) = (Instant::now(), 0);
    let (mut our_best, mut their_best) = (f64::MAX, f64::MAX);
    while turns < LEAST_TURNS || started.elapsed() < JOB_TIME {
        our_best = our_best.min(1e3 * our_turn()?.as_secs_f64());
        their_turn = their_turn.and_then(|mut turn| {
            their_best = their_best.min(1e3 * turn()?.as_secs_f64());
            Ok(turn)
        });
        turns += 1;
    }
    Ok(match their_turn {
        Ok(_) => format!("{their_best:12.2} {our_best:12.2} {:14.2}", their_best / our_best),
        Err(error) => format!("{:>12} {our_best:12.2}   the baseline: {error:#}", "-"),
    })
}

fn path_in(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

/// They are plain, so that every release reads them, and are kept for the next run.
fn build_tables() -> anyhow::Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
    let mut build = Command::new(PROGRAM);
    build.args(["tb", "build", "--seeds", "24", "--dir"]).arg(&folder);
    ensure!(build.status().context(PROGRAM)?.success(), "the tables could not be built");
    Ok(folder)
}
