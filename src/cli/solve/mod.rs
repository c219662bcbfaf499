//! `bonduc solve`

mod journal;
mod text;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use journal::Journal;
use serde::Serialize;

use super::{
    batch::{Batch, Layout, one_by_one},
    interruption,
    progress::note,
    shared::{NumberingFlag, ThreadsFlag},
    tb::TableFlags,
};
use crate::{
    analysis::{Aim, Problem, Solution, SolveEvent, Task},
    control::Control,
    endgame::Tables,
    game::ROW_PITS,
    proof::{Checkpoint, Proof, Resources},
    search::Limits,
    system::{Kind, Outputs, free_memory, write_stored},
};

const DEFAULT_HASH: usize = 1024;

/// Give the result with best play, the value of every move and a best line
///
/// The answer is exact inside the endgame tables. Beyond them it proves the result first, and then
/// narrows the score. An interrupted run goes on when it is started again. Totals play on past 25 seeds.
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc solve 1-0-3-0-1-1-3-1-0-2-1-0-23-12-S")]
pub(super) struct Arguments {
    /// Pits A to f, South's store, North's store, and S or N; or only the pits, with South to move
    /// [default: one a line from stdin, each with any moves after it]
    position: Vec<String>,
    /// Moves to play first, such as FfBe. They count for repetition. With no POSITION they are
    /// played from the start
    #[arg(long, value_name = "M")]
    moves: Option<String>,
    #[command(flatten)]
    numbering: NumberingFlag,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    /// The most time for each position, in milliseconds [default: 2000, or 60000 inside the tables]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// The most nodes for each position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Go on until it is solved, or interrupted
    #[arg(long, conflicts_with_all = ["movetime", "nodes"])]
    infinite: bool,
    /// Prove only whether it is a win, a draw or a loss
    #[arg(long)]
    result: bool,
    /// The most megabytes for the prover's memory, on all threads [default: 1024, or half of what is free]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    hash: Option<u32>,
    /// Write the proof, for bonduc check
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Keep the prover's work in this file, and go on from it [default: only after an interruption, in
    /// bonduc/checkpoints in your data directory]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let move_time = arguments.movetime.map(|ms| Duration::from_millis(ms.into()));
    let Arguments { nodes, infinite, .. } = *arguments;
    let run = Run {
        arguments,
        tables: arguments.tables.open().0,
        limits: Limits { move_time, nodes, infinite, ..Limits::default() },
        megabytes: megabytes(arguments.hash)?,
    };
    match (arguments.position.join(" "), arguments.moves.as_deref()) {
        (position, None) if position.is_empty() => run.solve_stdin(),
        (position, moves) => {
            let options = arguments.numbering.options(arguments.tables.rules.rules);
            run.solve_one(&super::games::problem(&position, moves.unwrap_or(""), options)?)
        }
    }
}

/// The memory is taken only as it is needed, so too much would be found out hours later.
fn megabytes(asked: Option<u32>) -> anyhow::Result<usize> {
    let free = free_memory().map_or(usize::MAX, |bytes| (bytes >> 20) as usize);
    let Some(asked) = asked.map(|asked| asked as usize) else {
        return Ok(DEFAULT_HASH.min(free / 2));
    };
    ensure!(asked <= free, "--hash {asked} is more than the {free} MB that are free");
    Ok(asked)
}

struct Run<'a> {
    arguments: &'a Arguments,
    tables: Tables,
    limits: Limits,
    megabytes: usize,
}

impl Run<'_> {
    /// Each thread takes positions of its own.
    fn solve_stdin(&self) -> anyhow::Result<()> {
        let Self { arguments, tables, .. } = self;
        let has_file = arguments.proof.is_some() || arguments.checkpoint.is_some();
        ensure!(
            !has_file,
            "--proof and --checkpoint are for one position: give POSITION or --moves"
        );
        let (pool, layout) = (arguments.threads.pool()?, Layout::json_or_text(arguments.json));
        let resources =
            Resources { megabytes: self.megabytes / pool.current_num_threads(), threads: 1 };
        let options = arguments.numbering.options(tables.rules());
        Batch { pool, options, layout, lines_at_once: 1 }.answer_stdin(|| {
            let (mut engine, control) = (arguments.tables.engine(tables)?, Control::new());
            Ok(one_by_one(move |problem: &Problem| {
                let solution =
                    engine.solve_task(self.task(problem, resources), &control, &mut |_| {});
                self.output(&solution)
            }))
        })
    }

    fn solve_one(&self, problem: &Problem) -> anyhow::Result<()> {
        let Self { arguments, tables, megabytes, .. } = self;
        let mut outputs = Outputs::default().with_stdout()?;
        for (path, format) in
            [(&arguments.proof, Proof::FORMAT), (&arguments.checkpoint, Checkpoint::FORMAT)]
        {
            path.as_deref().map(|path| outputs.claim(path, Kind::stored(format))).transpose()?;
        }
        let Arguments { result, movetime, nodes, infinite, .. } = arguments;
        let question = format!("{result} {movetime:?} {nodes:?} {infinite}");
        let mut journal = Journal::new(problem, tables, arguments.checkpoint.clone(), &question);
        let (checkpoint, control) = (journal.checkpoint()?, interruption::catch()?);
        let resources =
            Resources { megabytes: *megabytes, threads: arguments.threads.count_or(None) };
        let task = Task { checkpoint: checkpoint.as_ref(), ..self.task(problem, resources) };

        let mut shown = String::new();
        let solution =
            arguments.tables.engine(tables)?.solve_task(task, &control, &mut |event| match event {
                SolveEvent::Step(prover) => journal.step(prover),
                SolveEvent::Rest(prover) => journal.rest(prover, control.is_stopped()),
                SolveEvent::Values(solution) if !arguments.json && shown.is_empty() => {
                    shown = text::Values(solution, task.aim).to_string();
                    // A closed output is reported below.
                    let _ = io::stdout().write_all(shown.as_bytes());
                }
                SolveEvent::Values(_) => {}
            });
        let saved = arguments.proof.as_deref().map_or(Ok(()), |path| save_proof(&solution, path));
        if saved.is_ok() {
            journal.close();
        }
        let output = self.output(&solution)?;
        // The values come again only if a table was lost since.
        let printed =
            io::stdout().write_all(output.strip_prefix(&shown).unwrap_or(&output).as_bytes());
        saved.and(printed.map_err(Into::into))
    }

    fn task<'a>(&'a self, problem: &'a Problem, resources: Resources) -> Task<'a> {
        let (aim, lines) = match *self.arguments {
            Arguments { result: true, .. } => (Aim::Result, 0),
            Arguments { json: true, .. } => (Aim::Score, ROW_PITS),
            _ => (Aim::Score, 1),
        };
        let wants_proof = self.arguments.proof.is_some();
        Task { aim, lines, wants_proof, ..Task::new(problem, &self.limits, resources) }
    }

    fn output(&self, solution: &Solution) -> anyhow::Result<String> {
        let build =
            solution.tables_needed().map(|seeds| self.arguments.tables.build_command(seeds));
        Ok(match *self.arguments {
            Arguments { json: true, .. } => {
                serde_json::to_string(&Advised { solution, build })? + "\n"
            }
            Arguments { result: true, .. } => text::Values(solution, Aim::Result).to_string(),
            _ => format!("{}{}", text::Values(solution, Aim::Score), text::Line(solution, build)),
        })
    }
}

fn save_proof(solution: &Solution, path: &Path) -> anyhow::Result<()> {
    let why = match solution.proven(solution.value()).result {
        Some(_) => "the prover did not finish one",
        None => "the result is open; try --infinite, or larger tables",
    };
    let proof = solution.proof.as_ref().with_context(|| format!("no proof was written: {why}"))?;
    write_stored(path, Proof::FORMAT, |file| proof.write_body(file))?;
    note(format_args!(
        "wrote a proof of {} boards to {}",
        HumanCount(proof.boards() as u64),
        path.display()
    ));
    Ok(())
}

/// A solution with the command that would make it exact, which only the flags can give.
#[derive(Serialize)]
struct Advised<'a> {
    #[serde(flatten)]
    solution: &'a Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<String>,
}
