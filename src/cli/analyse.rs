//! `bonduc analyse`

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::Context;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::{
    batch::{Batch, Layout, one_by_one},
    flags::{EffortFlags, NumberingFlag, ThreadsFlag},
    games::{self, Input},
    progress::catch_ctrl_c,
    table::value_table,
};
use crate::{
    analysis::{PositionAnalysis, Problem},
    control::Control,
    game::{Game, Source, ValuedMove},
    notation::{Diagram, joined},
    search::Limits,
};

const DEFAULT_MILLISECONDS: u32 = 2000;
/// So that a row of the table fits 80 columns.
const SHOWN_PLIES: usize = 26;

/// Value every legal move of a position: seeds ahead, chances, and the line
///
/// It searches for two seconds unless told otherwise. Ctrl-C ends it with the result so far.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bonduc analyse --moves FfB --movetime 5000\n  bonduc analyse game.ogn --ply 20"
)]
pub(super) struct Arguments {
    /// In our notation or PlayStrategy's, a game file, or - for one position a line from stdin
    /// [default: the start; with no --moves, stdin if it is a file or with --json]
    position: Vec<String>,
    /// Take the game's position after so many moves of either side [default: its last]
    #[arg(long, value_name = "N", requires = "position")]
    ply: Option<usize>,
    /// Take this game of the file, counted from 1
    #[arg(long, value_name = "N", requires = "position")]
    number: Option<usize>,
    /// Moves to play first, such as FfBe. They count for repetition
    #[arg(long, value_name = "M")]
    moves: Option<String>,
    #[command(flatten)]
    numbering: NumberingFlag,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["depth", "nodes", "movetime"])]
    infinite: bool,
    #[command(flatten)]
    effort: EffortFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let Arguments { position, ply, number, moves, numbering, json, infinite, effort, threads } =
        arguments;
    let (position, options) = (position.join(" "), numbering.options(effort.tables.rules.rules));
    let is_game = ply.is_some() || number.is_some() || Path::new(&position).is_file();
    let tables = &effort.open_tables();
    let is_bare = position.is_empty() && moves.is_none();
    if position == "-" && !is_game || is_bare && (*json || !infinite && is_stdin_a_file()) {
        anyhow::ensure!(!infinite && moves.is_none(), "--infinite and --moves need a position");
        let limits = &effort.limits(DEFAULT_MILLISECONDS);
        let (pool, layout) = (threads.pool()?, Layout::json_or_text(*json));
        return Batch { pool, options, layout, lines_at_once: 1 }.answer_stdin(|| {
            let mut engine = effort.engine(1, tables)?;
            Ok(one_by_one(move |problem: &Problem| {
                let analysis = engine.analyse(problem.game(), limits, &Control::new(), |_| {});
                output(problem.game(), &analysis, *json)
            }))
        });
    }

    let (position, options) = if is_game {
        let record = Input::new(Path::new(&position), options).one_game(*number)?;
        (up_to(record.game(), *ply)?, options.with_rules(record.game().start().rules()))
    } else {
        (position, options)
    };
    let problem = games::problem(&position, moves.as_deref().unwrap_or(""), options)?;
    let limits = if *infinite { Limits::default() } else { effort.limits(DEFAULT_MILLISECONDS) };
    let mut engine = effort.engine(threads.count_or(effort.is_counted().then_some(1)), tables)?;
    let control = catch_ctrl_c()?;
    let live = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    let show = |so_far: &PositionAnalysis| live.set_message(text(problem.game(), so_far));
    let analysis = engine.analyse(problem.game(), &limits, &control, show);
    live.finish_and_clear();
    Ok(io::stdout().write_all(output(problem.game(), &analysis, *json)?.as_bytes())?)
}

/// Whether a file with something in it is redirected to stdin. A pipe may be idle, so it needs `-`.
fn is_stdin_a_file() -> bool {
    let metadata = same_file::Handle::stdin().and_then(|stdin| stdin.as_file().metadata());
    metadata.is_ok_and(|it| it.is_file() && it.len() > 0)
}

/// The game's start and its first `plies` moves, as one would type them.
fn up_to(game: &Game, plies: Option<usize>) -> anyhow::Result<String> {
    let all = game.moves().len();
    let moves = game.moves().get(..plies.unwrap_or(all));
    let moves = moves.with_context(|| format!("--ply: the game's plies are 0 to {all}"))?;
    Ok(format!("{} {}", game.start(), joined(moves)))
}

fn output(game: &Game, analysis: &PositionAnalysis, is_json: bool) -> anyhow::Result<String> {
    Ok(if is_json { serde_json::to_string(analysis)? } else { text(game, analysis) } + "\n")
}

fn text(game: &Game, analysis: &PositionAnalysis) -> String {
    let position = analysis.position();
    let head = format!("{}\n\nPosition: {position}", Diagram(position));
    if let Some(outcome) = analysis.outcome() {
        return format!("{head}\n\nThe game is over: {outcome}");
    }
    let row = |valued: &ValuedMove| {
        let more = if goes_on(game, valued) { "..." } else { "" };
        let line = format!("{:.SHOWN_PLIES$}{more}", joined(valued.pv()));
        (valued.first().to_string(), Some(valued.value()), [line])
    };
    let table = value_table(["Line"], analysis.moves().iter().map(row));
    let work = match analysis.moves().iter().find(|valued| valued.value().source() != Source::Book)
    {
        Some(best) => {
            format!(", at depth {} after {} nodes", best.depth(), HumanCount(analysis.nodes()))
        }
        None => ". All are from the book; --no-book searches instead".to_owned(),
    };
    format!("{head}\n\n{table}\n\nValues are {}'s{work}.", position.mover())
}

/// Whether there is more to a line than its row shows. One from the tables leads to the game's end.
fn goes_on(game: &Game, valued: &ValuedMove) -> bool {
    let mut end = game.clone();
    let is_cut = valued.value().source() == Source::Tables
        && valued.pv().iter().all(|&chosen| end.play(chosen).is_ok())
        && end.outcome().is_none();
    is_cut || valued.pv().len() > SHOWN_PLIES
}
