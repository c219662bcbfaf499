//! `bonduc solve`

mod text;

use std::{
    io::{self, Write},
    time::Duration,
};

use serde::Serialize;

use super::{
    batch::{Batch, Layout},
    interruption,
    shared::{NumberingFlag, ThreadsFlag},
    tb::{TableFlags, name_damage, wait_for},
};
use crate::{
    analysis::{Problem, Solution},
    control::Control,
    engine::Engine,
    search::Limits,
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
    #[command(flatten)]
    numbering: NumberingFlag,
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
    let options = arguments.numbering.options(arguments.tables.rules.rules);
    let tables = arguments.tables.open().0;
    let move_time = arguments.movetime.map(|ms| Duration::from_millis(ms.into()));
    let limits = &Limits { move_time, ..Limits::default() };
    let solve = &|engine: &mut Engine, problem: &Problem, control: &Control| {
        wait_for(&tables, problem.game().position().board().seeds(), control)?;
        let solution = engine.solve(problem, limits, control);
        name_damage(&tables);
        output(arguments, &solution)
    };
    if arguments.position.is_empty() && arguments.moves.is_none() {
        let (pool, layout) = (arguments.threads.pool()?, Layout::json_or_text(arguments.json));
        return Batch { pool, options, layout, lines_at_once: 1 }.answer_stdin(|| {
            let mut engine = arguments.tables.engine(&tables)?;
            Ok(move |problem: &Problem| solve(&mut engine, problem, &Control::new()))
        });
    }
    let moves = arguments.moves.as_deref().unwrap_or("");
    let problem = super::games::problem(&arguments.position.join(" "), moves, options)?;
    let answer = solve(&mut arguments.tables.engine(&tables)?, &problem, &interruption::catch()?)?;
    Ok(io::stdout().write_all(answer.as_bytes())?)
}

/// A solution with the command that would make it exact, which only the flags can give.
#[derive(Serialize)]
struct Advised<'a> {
    #[serde(flatten)]
    solution: &'a Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<String>,
}

fn output(arguments: &Arguments, solution: &Solution) -> anyhow::Result<String> {
    let build = solution.tables_needed().map(|seeds| arguments.tables.build_command(seeds));
    Ok(match arguments.json {
        true => serde_json::to_string(&Advised { solution, build })? + "\n",
        false => text::Text(solution, build).to_string(),
    })
}
