//! `bonduc solve`

mod json;
mod text;

use std::{
    io::{self, IsTerminal, Write},
    time::Duration,
};

use anyhow::{Context, ensure};

use super::{progress::note, tb::TableFlags};
use crate::{
    analysis::{Problem, Solver},
    engine::{Engine, Setting},
    game::{Position, ROW_PITS},
    protocol::{Line, read_line},
};

/// Give the result with best play, the value of every move and a best line
///
/// The answer is exact inside the endgame tables. Totals play on past 25 seeds.
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc solve 1-0-3-0-1-1-3-1-0-2-1-0-23-12-S")]
pub(super) struct Arguments {
    /// Pits A to f, South's store, North's store, and S or N; or only the pits, with South to move
    /// [default: one a line from stdin, each with any moves after it]
    position: Option<String>,
    /// Moves to play first, such as FfBe. They count for repetition. With no POSITION they are
    /// played from the start
    #[arg(long, value_name = "M")]
    moves: Option<String>,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    /// The most time for each position, in milliseconds [default: 2000, or 60000 inside the tables]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let rules = arguments.tables.rules.rules;
    if arguments.position.is_none() && arguments.moves.is_none() {
        return solve_stdin(arguments);
    }
    let position = arguments.position.clone().unwrap_or_else(|| Position::start(rules).to_string());
    let problem = Problem::parse(position.trim(), arguments.moves.as_deref().unwrap_or(""), rules)?;
    Ok(answer(arguments, &mut solver(arguments)?, &problem)?)
}

fn solver(arguments: &Arguments) -> anyhow::Result<Solver> {
    let mut engine = Engine::new()?;
    engine.apply(Setting::MultiPv(ROW_PITS))?;
    engine.apply(Setting::TablePath(arguments.tables.path()))?;
    Ok(Solver { tables: arguments.tables.open().0, engine })
}

fn solve_stdin(arguments: &Arguments) -> anyhow::Result<()> {
    let (mut solver, mut input) = (solver(arguments)?, io::stdin().lock());
    if input.is_terminal() {
        note("Type one position a line, and end with Ctrl-D.");
    }
    let (mut number, mut bad_lines) = (0, 0);
    while let Some(line) = read_line(&mut input).context("reading stdin")? {
        number += 1;
        match parse_line(&line, arguments) {
            Ok(None) => {}
            Ok(Some(problem)) => {
                answer(arguments, &mut solver, &problem)?;
                if !arguments.json {
                    writeln!(io::stdout())?;
                }
            }
            Err(error) => {
                bad_lines += 1;
                note(format_args!("error: line {number}: {error}"));
                if arguments.json {
                    json::write_error(&mut io::stdout(), number, &error.to_string())?;
                }
            }
        }
    }
    ensure!(bad_lines == 0, "{bad_lines} of {number} lines could not be read");
    Ok(())
}

/// A position, then any moves, which the word `moves` may introduce. `None` for a blank line.
fn parse_line(line: &Line, arguments: &Arguments) -> anyhow::Result<Option<Problem>> {
    if let Some(fault) = line.fault {
        return Err(fault.into());
    }
    let line = line.text.as_str();
    if line.is_empty() {
        return Ok(None);
    }
    let (position, moves) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let moves = moves.trim_start().strip_prefix("moves").unwrap_or(moves);
    Ok(Some(Problem::parse(position, moves, arguments.tables.rules.rules)?))
}

fn answer(arguments: &Arguments, solver: &mut Solver, problem: &Problem) -> io::Result<()> {
    let is_beyond_tables = problem.seeds() > solver.tables.max_seeds();
    let milliseconds = arguments.movetime.unwrap_or(if is_beyond_tables { 2000 } else { 60_000 });
    let answer = solver.solve(problem, Duration::from_millis(milliseconds.into()));
    let is_exact = answer.moves.iter().all(|appraisal| appraisal.proven.is_exact());
    let advice =
        (is_beyond_tables && !is_exact).then(|| arguments.tables.build_command(problem.seeds()));
    let write = if arguments.json { json::write } else { text::write };
    write(&mut io::stdout().lock(), problem, &answer, advice.as_deref())
}
