//! `bonduc probe`

use std::{
    fmt::Write as _,
    io::{self, Write},
};

use super::{
    batch::{Answer, Batch, Layout},
    flags::{NumberingFlag, TableFlags, ThreadsFlag},
};
use crate::{
    analysis::{Probe, Problem},
    endgame::Tables,
    game::Pit,
};

const CSV_HEADER: &str = "position,lead,in_loop,pit_1,pit_2,pit_3,pit_4,pit_5,pit_6,error";
/// A look-up takes less time than handing a line to a thread.
const LINES_AT_ONCE: usize = 256;

/// Look positions and their moves up in the endgame tables, with no search
///
/// A lead is the mover's final one: it counts the stores, and plays on past 25 seeds. Earlier
/// positions don't count for repetition, as they do for solve.
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc probe 1-0-3-0-1-1-3-1-0-2-1-0-23-12-S")]
pub(super) struct Arguments {
    /// Each is pits A to f, South's store, North's store, and S or N; or only the pits, with South
    /// to move [default: one a line from stdin]
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    /// Write a table with a header, and a column for each of the mover's pits
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let tables = &arguments.tables.open().0;
    let layout = match arguments.csv {
        true => Layout::Csv { columns: CSV_HEADER.split(',').count() },
        false => Layout::json_or_text(arguments.json),
    };
    if arguments.csv {
        writeln!(io::stdout(), "{CSV_HEADER}")?;
    }
    let batch = Batch {
        pool: arguments.threads.pool()?,
        options: arguments.numbering.options(arguments.tables.rules.rules),
        layout,
        lines_at_once: LINES_AT_ONCE,
    };
    let answer = |tables: &Tables, problem: &Problem| -> anyhow::Result<Answer> {
        let Some(probe) = &Probe::new(tables, problem) else {
            return Ok(Err(out_of_reach(tables, problem, &arguments.tables)));
        };
        Ok(Ok(match layout {
            Layout::Text => text(probe),
            Layout::Json => serde_json::to_string(probe)? + "\n",
            Layout::Csv { .. } => csv(probe),
        }))
    };
    let answer_all = |problems: &[Problem]| {
        tables.with_sound_layers(|tables| problems.iter().map(|it| answer(tables, it)).collect())
    };
    let new_answerer = || Ok(answer_all);
    match &arguments.positions[..] {
        [] => batch.answer_stdin(new_answerer),
        positions => batch.answer(positions.join("\n").as_bytes(), new_answerer),
    }
}

fn out_of_reach(tables: &Tables, problem: &Problem, flags: &TableFlags) -> String {
    let seeds = problem.game().position().board().seeds();
    let (most, command) = (tables.max_seeds(), flags.build_command(seeds));
    format!("{problem} has {seeds} seeds in its pits, and the tables reach {most}; run: {command}")
}

fn text(probe: &Probe) -> String {
    let mut line = format!("{}  {:+} ", probe.position, probe.lead);
    for probed in &probe.moves {
        let _ = write!(line, " {}:{:+}", probed.chosen, probed.lead);
    }
    line + if probe.in_loop { "  (in a loop)" } else { "" }
}

fn csv(probe: &Probe) -> String {
    let mut row = format!("{},{},{},", probe.position, probe.lead, probe.in_loop);
    for pit in Pit::ALL {
        let _ = match probe.moves.iter().find(|probed| probed.chosen.pit() == pit) {
            Some(probed) => write!(row, "{},", probed.lead),
            None => row.write_char(','),
        };
    }
    row + "\n"
}
