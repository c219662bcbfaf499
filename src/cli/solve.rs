//! `bonduc solve`

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use serde::Serialize;

use super::{
    batch::{Batch, Layout, one_by_one},
    flags::{NumberingFlag, TableFlags, ThreadsFlag},
    progress::{catch_ctrl_c, note},
};
use crate::{
    analysis::{Aim, Problem, Proven, Solution, SolveEvent, Solver},
    control::Control,
    endgame::Tables,
    engine::Engine,
    game::{Certainty, ROW_PITS, Side, Value},
    notation::joined,
    proof::{Checkpoint, Proof, Prover, Resources, Subject},
    search::Limits,
    system::{Journal, Kind, Outputs, free_memory},
};

const DEFAULT_HASH: usize = 1024;
const REPORT_INTERVAL: Duration = Duration::from_secs(3);
const SIDES: [Side; 2] = [Side::South, Side::North];

/// Give the result with best play, the value of every move and a best line
///
/// Inside the endgame tables that mostly takes a moment. Beyond them it proves the result first, and then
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
    /// With --result, prove that of each move too
    #[arg(long, requires = "result")]
    every_move: bool,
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
        let megabytes = self.megabytes / pool.current_num_threads();
        let options = arguments.numbering.options(tables.rules());
        Batch { pool, options, layout, lines_at_once: 1 }.answer_stdin(|| {
            let (mut engine, control) = (arguments.tables.engine(tables)?, Control::new());
            Ok(one_by_one(move |problem: &Problem| {
                let solver = self.solver(&mut engine, Resources { megabytes, threads: 1 });
                let solution = solver.solve(problem, &self.limits, &control);
                self.ensure_finished(&solution).with_context(|| problem.to_string())?;
                self.output(&solution)
            }))
        })
    }

    fn solve_one(&self, problem: &Problem) -> anyhow::Result<()> {
        let Self { arguments, tables, .. } = self;
        let mut outputs = Outputs::default().with_stdout()?;
        for (path, format) in
            [(&arguments.proof, Proof::FORMAT), (&arguments.checkpoint, Checkpoint::FORMAT)]
        {
            path.as_deref().map(|path| outputs.claim(path, Kind::stored(format))).transpose()?;
        }
        let Arguments { result, every_move, movetime, nodes, infinite, .. } = arguments;
        let more = if *every_move { " every move" } else { "" };
        let question = format!("{result} {movetime:?} {nodes:?} {infinite}{more}");
        let mut journal = Journal::new(problem, tables, arguments.checkpoint.clone(), &question)?;
        let (checkpoint, control) = (self.checkpoint(&journal)?, catch_ctrl_c()?);

        let (solution, shown) =
            self.solve_with_progress(problem, checkpoint.as_ref(), &mut journal, &control)?;

        let save = |path| self.save_proof(&solution, path, &control);
        let ended = arguments.proof.as_deref().map_or(Ok(()), save);
        let ended = self.ensure_finished(&solution).and(ended);
        if ended.is_ok() {
            journal.close();
        }
        let output = self.output(&solution)?;
        // The values come again only if a table was lost since.
        let rest = output.strip_prefix(&shown).unwrap_or(&output);
        ended.and(io::stdout().write_all(rest.as_bytes()).map_err(Into::into))
    }

    /// Prints the values as soon as they are final. Gives the solution, and what has been printed.
    fn solve_with_progress(
        &self,
        problem: &Problem,
        checkpoint: Option<&Checkpoint>,
        journal: &mut Journal,
        control: &Control,
    ) -> anyhow::Result<(Solution, String)> {
        let (mut shown, mut next_report) = (String::new(), Instant::now() + REPORT_INTERVAL);
        let mut is_time_to_report = || {
            let now = Instant::now();
            (now >= next_report).then(|| next_report = now + REPORT_INTERVAL).is_some()
        };
        let mut is_answered = false;
        let mut engine = self.arguments.tables.engine(&self.tables)?;
        let threads = self.arguments.threads.count_or(None);
        let mut solver = self.solver(&mut engine, Resources { megabytes: self.megabytes, threads });
        solver.checkpoint = checkpoint;
        solver.listener = Box::new(|event| match event {
            SolveEvent::Step(prover) => {
                if is_time_to_report() {
                    let news = match is_answered {
                        true => "working on the proof".to_owned(),
                        false => self.progress_text(problem, prover),
                    };
                    note(format_args!("{} nodes: {news}", HumanCount(prover.nodes())));
                }
                journal.step(prover).unwrap_or_else(warn_unsaved);
            }
            SolveEvent::Proven(prover) => {
                is_answered = true;
                journal.finish(prover, control.is_stopped()).unwrap_or_else(warn_unsaved);
                if let Some(path) = journal.path().filter(|_| control.is_stopped()) {
                    let path = path.display();
                    note(format_args!("interrupted; the same command goes on from {path}"));
                }
            }
            SolveEvent::Values(solution) if !self.arguments.json && shown.is_empty() => {
                shown = self.values_text(solution);
                // A closed output is reported with the rest of the answer.
                let _ = io::stdout().write_all(shown.as_bytes());
            }
            SolveEvent::Gathered(boards) if is_time_to_report() => {
                note(format_args!("writing the proof: {} boards", HumanCount(boards as u64)));
            }
            SolveEvent::Values(_) | SolveEvent::Gathered(_) => {}
        });
        Ok((solver.solve(problem, &self.limits, control), shown))
    }

    /// The bounds so far, and how near the results that are asked for seem to be.
    fn progress_text(&self, problem: &Problem, prover: &Prover) -> String {
        let proven = |subject| Proven::new(problem, prover.bounds(subject));
        let (mut text, mut subjects) =
            (proven(Subject::Position).to_string(), vec![Subject::Position]);
        if self.arguments.every_move && proven(Subject::Position).result.is_some() {
            let moves = problem.game().position().board().moves();
            subjects = moves.map(Subject::Move).collect();
            let done = subjects.iter().filter(|&&it| proven(it).result.is_some()).count();
            let _ = write!(text, "; {done} of {} moves are proven", subjects.len());
        }
        let share = prover.share_done(&subjects, &problem.results());
        if share < 1.0 {
            let _ = write!(text, "; about {}% done", (100.0 * share).floor());
        }
        text
    }

    fn solver<'e>(&self, engine: &'e mut Engine, resources: Resources) -> Solver<'e> {
        let Arguments { result, every_move, json, proof, .. } = self.arguments;
        let aim = match (result, every_move) {
            (false, _) => Aim::Score,
            (true, false) => Aim::Result,
            (true, true) => Aim::MoveResults,
        };
        let mut solver = Solver::new(engine).aim(aim).with_proof(proof.is_some());
        (solver.resources, solver.lines) = (resources, if *json { ROW_PITS } else { 1 });
        solver
    }

    /// A bad file is an error only if the user named it.
    fn checkpoint(&self, journal: &Journal) -> anyhow::Result<Option<Checkpoint>> {
        let checkpoint = match journal.checkpoint() {
            Err(error) if self.arguments.checkpoint.is_none() => {
                note(format_args!("warning: {error}; starting afresh"));
                None
            }
            found => found?,
        };
        if let Some((checkpoint, path)) = checkpoint.as_ref().zip(journal.path()) {
            let (nodes, seeds) = (HumanCount(checkpoint.nodes), checkpoint.table_seeds);
            ensure!(
                seeds <= journal.tables.max_seeds(),
                "{}: it was made with tables to {seeds} seeds: use those, or another --checkpoint",
                path.display()
            );
            note(format_args!("going on from {nodes} nodes in {}", path.display()));
        }
        Ok(checkpoint)
    }

    /// With no limit, anything that is left open is a failure.
    fn ensure_finished(&self, solution: &Solution) -> anyhow::Result<()> {
        ensure!(
            !(self.limits.infinite && solution.is_out_of_memory),
            "the memory is too small to finish; try a larger --hash, or larger tables"
        );
        Ok(())
    }

    fn save_proof(
        &self,
        solution: &Solution,
        path: &Path,
        control: &Control,
    ) -> anyhow::Result<()> {
        let why = match solution.proven(solution.value()).result {
            _ if control.is_stopped() => "interrupted",
            None => "the result is open; try --infinite, or larger tables",
            Some(_) if self.limits.infinite => {
                "the result rests on a repetition, which no proof file can hold"
            }
            Some(_) => "the prover did not finish one; try --infinite",
        };
        let proof = solution.proof().with_context(|| format!("no proof was written: {why}"))?;
        proof.save(path)?;
        let boards = HumanCount(proof.boards() as u64);
        note(format_args!("wrote a proof of {boards} boards to {}", path.display()));
        Ok(())
    }

    fn output(&self, solution: &Solution) -> anyhow::Result<String> {
        let build =
            solution.tables_needed().map(|seeds| self.arguments.tables.build_command(seeds));
        Ok(match *self.arguments {
            Arguments { json: true, .. } => {
                serde_json::to_string(&WithBuildCommand { solution, build })? + "\n"
            }
            Arguments { result: true, .. } => self.values_text(solution),
            _ => self.values_text(solution) + &line_text(solution, build),
        })
    }

    /// What can be shown before there is a line.
    fn values_text(&self, solution: &Solution) -> String {
        let value = solution.value();
        let ([south, north], proven) =
            (SIDES.map(|side| solution.total(value, side)), solution.proven(value));
        let (result, mut text) =
            (proven.result_in_words(), format!("Position:  {}\n", solution.problem()));
        if self.arguments.result {
            let label = if proven.result.is_some() { "Proven:" } else { "Unproven:" };
            let _ = writeln!(text, "{label:10} {result}");
            for valued in solution.moves().iter().filter(|_| self.arguments.every_move) {
                let result = solution.proven(valued.value()).result_in_words();
                let _ = writeln!(text, "Move {}:    {result}", valued.first());
            }
            return text;
        }
        text += &match value.certainty() {
            Certainty::Exact => format!("Exact:     South {south}, North {north}: {result}\n"),
            _ => format!("Proven:    {proven}\nEstimated: South {south}, North {north}\n"),
        };
        for valued in solution.moves() {
            let _ =
                writeln!(text, "Move {}:    {}", valued.first(), totals(solution, valued.value()));
        }
        text
    }
}

/// A failure costs only the checkpoint, so the work goes on.
fn warn_unsaved(error: impl Display) {
    note(format_args!("warning: {error}; going on without a checkpoint"));
}

/// The line, and the command that would make the value exact.
fn line_text(solution: &Solution, build: Option<String>) -> String {
    if solution.moves().is_empty() {
        return "The game is over.\n".to_owned();
    }
    let cut = if solution.is_cut(solution.value(), solution.pv()) { " (cut)" } else { "" };
    let mut text = format!("Line:      {}{cut}\n", joined(solution.pv()));
    if let Some(path) = solution.bad_table().map(|error| error.path().display()) {
        let _ = writeln!(text, "The answer is no longer exact, since {path} can't be used.");
    }
    if let Some(command) = build {
        let _ = writeln!(text, "For an exact answer, run: {command}");
    }
    text
}

fn totals(solution: &Solution, value: Value) -> String {
    let [south, north] = SIDES.map(|side| solution.total(value, side));
    if value.certainty() == Certainty::Exact {
        return format!("{south}-{north}");
    }
    let [south_least, north_least] = SIDES.map(|side| solution.least_total(value, side));
    format!("about {south}-{north} (proven: South at least {south_least}, North {north_least})")
}

/// A solution with the command that would make it exact, which only the flags can give.
#[derive(Serialize)]
struct WithBuildCommand<'a> {
    #[serde(flatten)]
    solution: &'a Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<String>,
}
