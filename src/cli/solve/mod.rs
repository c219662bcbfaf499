//! `bonduc solve`

mod json;
mod text;

use std::{
    io::{self, Write},
    time::Duration,
};

use super::{batch::answer_stdin, progress::note, shared::ThreadsFlag, tb::TableFlags};
use crate::{
    analysis::{Problem, Solver},
    endgame::Tables,
    engine::{Engine, Setting},
    game::ROW_PITS,
};

/// Give the result with best play, the value of every move and a best line
///
/// The answer is exact inside the endgame tables. Totals play on past 25 seeds.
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
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    /// The most time for each position, in milliseconds [default: 2000, or 60000 inside the tables]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let (rules, tables) = (arguments.tables.rules.rules, arguments.tables.open().0);
    if arguments.position.is_empty() && arguments.moves.is_none() {
        return answer_stdin(&arguments.threads.pool()?, rules, arguments.json, || {
            let mut solver = solver(arguments, &tables)?;
            Ok(move |problem: &Problem| answer(arguments, &mut solver, problem))
        });
    }
    let moves = arguments.moves.as_deref().unwrap_or("");
    let problem = Problem::read(&arguments.position.join(" "), moves, rules)?;
    problem.remark().into_iter().for_each(note);
    let text = answer(arguments, &mut solver(arguments, &tables)?, &problem)?;
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn solver(arguments: &Arguments, tables: &Tables) -> anyhow::Result<Solver> {
    let mut engine = Engine::new()?;
    engine.apply(Setting::MultiPv(ROW_PITS))?;
    engine.use_tables(arguments.tables.path(), tables);
    Ok(Solver { tables: tables.clone(), engine })
}

fn answer(arguments: &Arguments, solver: &mut Solver, problem: &Problem) -> anyhow::Result<String> {
    let is_beyond_tables = problem.seeds() > solver.tables.max_seeds();
    let milliseconds = arguments.movetime.unwrap_or(if is_beyond_tables { 2000 } else { 60_000 });
    let answer = solver.solve(problem, Duration::from_millis(milliseconds.into()));
    let is_exact = answer.moves.iter().all(|appraisal| appraisal.proven.is_exact());
    let advice =
        (is_beyond_tables && !is_exact).then(|| arguments.tables.build_command(problem.seeds()));
    let write = if arguments.json { json::write } else { text::write };
    let mut text = Vec::new();
    write(&mut text, problem, &answer, advice.as_deref())?;
    Ok(String::from_utf8(text)?)
}
