//! `bonduc analyse`

use std::{
    fmt,
    io::{self, Write},
};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde::Serialize;

use super::{
    batch::answer_stdin, effort::EffortFlags, interruption::Interruption, progress::note,
    shared::ThreadsFlag,
};
use crate::{
    analysis::{Problem, Worth},
    game::Game,
    notation::{Diagram, joined},
    search::{Control, Info, Limits},
};

const DEFAULT_MILLISECONDS: u32 = 2000;
/// So that a row of the table fits 80 columns.
const SHOWN_PLIES: usize = 26;

/// Value every legal move of a position: seeds ahead, chances, and the line
///
/// It searches for two seconds unless told otherwise. Ctrl-C ends it with the result so far.
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc analyse --moves FfB --movetime 5000")]
pub(super) struct Arguments {
    /// In our notation or PlayStrategy's, or - for one a line from stdin [default: the start; with
    /// --json and no --moves, stdin]
    position: Vec<String>,
    /// Moves to play first, such as FfBe. They count for repetition
    #[arg(long, value_name = "M")]
    moves: Option<String>,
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
    let Arguments { position, moves, json, infinite, effort, threads } = arguments;
    let (position, rules) = (position.join(" "), effort.tables.rules.rules);
    let tables = &effort.open_tables();
    if position == "-" || *json && position.is_empty() && moves.is_none() {
        anyhow::ensure!(!infinite && moves.is_none(), "--infinite and --moves need a position");
        let limits = &effort.limits(DEFAULT_MILLISECONDS);
        return answer_stdin(&threads.pool()?, rules, *json, || {
            let mut analyst = effort.analyst(1, tables)?;
            Ok(move |problem: &Problem| {
                let lines = analyst.lines(problem.game(), limits, &Control::new(), |_| {});
                Report::new(problem.game(), &lines).text(*json)
            })
        });
    }

    let problem = Problem::read(&position, moves.as_deref().unwrap_or(""), rules)?;
    let game = problem.game();
    problem.remark().into_iter().for_each(note);
    let limits = if *infinite { Limits::default() } else { effort.limits(DEFAULT_MILLISECONDS) };
    let mut analyst = effort.analyst(threads.count_or(effort.is_counted().then_some(1)), tables)?;
    let live = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    let (mut so_far, control) = (Vec::new(), Control::new());
    let lines = Interruption::catch()?.stopping(&control, || {
        analyst.lines(game, &limits, &control, |info| {
            so_far.truncate(info.rank as usize - 1);
            so_far.push(info.clone());
            if so_far.len() == game.legal_moves().count() {
                live.set_message(Report::new(game, &so_far).to_string());
            }
        })
    });
    live.finish_and_clear();
    Ok(io::stdout().write_all(Report::new(game, &lines).text(*json)?.as_bytes())?)
}

#[derive(Serialize)]
struct Report {
    position: String,
    /// The two totals, if the game is over.
    result: Option<String>,
    best: Option<char>,
    #[serde(flatten)]
    worth: Option<Worth>,
    depth: u32,
    nodes: u64,
    moves: Vec<Row>,
    #[serde(skip)]
    diagram: Diagram,
}

#[derive(Serialize)]
struct Row {
    r#move: char,
    #[serde(flatten)]
    worth: Worth,
    depth: u32,
    line: String,
}

impl Report {
    fn new(game: &Game, lines: &[Info]) -> Self {
        let row = |info: &Info| Row {
            r#move: info.line[0].letter(),
            worth: Worth::of(info),
            depth: info.depth,
            line: joined(&info.line),
        };
        let (position, outcome, best) = (game.position(), game.outcome(), lines.first());
        let at_the_end = outcome.map(|outcome| Worth::of_outcome(outcome, position.mover()));
        Self {
            position: position.to_string(),
            result: outcome.map(|outcome| outcome.to_string()),
            best: best.map(|best| best.line[0].letter()),
            worth: Worth::of_position(lines).or(at_the_end),
            depth: best.map_or(0, |best| best.depth),
            nodes: best.map_or(0, |best| best.nodes),
            moves: lines.iter().map(row).collect(),
            diagram: Diagram(position),
        }
    }

    fn text(&self, is_json: bool) -> anyhow::Result<String> {
        Ok(if is_json { serde_json::to_string(self)? } else { self.to_string() } + "\n")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\nPosition: {}\n\n", self.diagram, self.position)?;
        if let Some(result) = &self.result {
            return write!(f, "The game is over: {result}");
        }
        writeln!(f, "Move {}  Line", Worth::HEADINGS)?;
        for Row { r#move, worth, line, .. } in &self.moves {
            let more = if line.len() > SHOWN_PLIES { "..." } else { "" };
            writeln!(f, "{move:>4} {worth}  {line:.SHOWN_PLIES$}{more}")?;
        }
        let (mover, nodes) = (self.diagram.0.mover(), HumanCount(self.nodes));
        write!(f, "\nValues are {mover}'s, at depth {} after {nodes} nodes.", self.depth)
    }
}
