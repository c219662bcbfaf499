//! `bonduc puzzles`

mod selection;
mod text;
mod trainer;

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    collection::{Collection, Found},
    interruption,
    progress::{Progress, note},
    shared::{NumberingFlag, ThreadsFlag},
    tb::TableFlags,
};
use crate::{
    analysis::Puzzle,
    control::Control,
    engine::Setting,
    game::Rules,
    notation::decoded,
    search::Limits,
    system::{FileId, Kind, Outputs},
};

/// In megabytes. The searches are short, and each starts with an empty table.
const HASH: usize = 1;

/// Find the positions in games where one move alone wins or saves the game, and solve them
///
/// Every solution is exact by the tables, or proven. Without games it takes the built-in puzzles.
/// Ctrl-C ends a search with what is found.
#[derive(clap::Args)]
#[command(after_help = "Examples: bonduc puzzles --solve --grade easy\n          \
                        bonduc puzzles my-games.ogn --out my-puzzles.jsonl")]
pub(super) struct Arguments {
    /// Files of games in any notation, match folders, - for stdin, or the moves themselves
    games: Vec<PathBuf>,
    /// Take the puzzles of a file that --out wrote
    #[arg(long, value_name = "FILE", conflicts_with = "games")]
    from: Option<PathBuf>,
    #[command(flatten)]
    selection: selection::Flags,
    /// Ask for the moves, puzzle by puzzle
    #[arg(long, conflicts_with = "json")]
    solve: bool,
    /// Write one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    /// Save the puzzles in a file, in place of listing them
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Nodes for the proof of a move beyond the tables; 0 keeps to the tables [default: 200000]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let options = arguments.numbering.options(arguments.tables.rules.rules);
    let collection = Collection::read(&arguments.games, None, options)?;
    let from = arguments.from.as_deref().and_then(FileId::of);
    let inputs = collection.inputs.iter().filter_map(|input| input.file()).chain(from);
    let mut outputs = Outputs::beside(inputs).with_stdout()?;
    let kind = Kind::new("puzzle", |file| read(file).is_ok());
    let out = arguments.out.as_deref().map(|path| outputs.claim(path, kind)).transpose()?;
    let games = &collection.games;
    if games.is_empty() && !arguments.games.is_empty() {
        return collection.all_read;
    }
    let control = if games.is_empty() { Control::new() } else { interruption::catch()? };
    let puzzles = match &arguments.from {
        Some(path) => {
            let name = || path.display().to_string();
            read(File::open(path).with_context(name)?).with_context(name)?
        }
        None if games.is_empty() => {
            let rules = arguments.tables.rules.rules;
            ensure!(
                rules == Rules::Abapa,
                "no {rules} puzzles are built in: give games to look in"
            );
            Puzzle::built_in()
        }
        None => find(&collection, arguments, &control)?,
    };
    let puzzles = arguments.selection.apply(puzzles)?;
    let json_lines = || -> serde_json::Result<String> {
        puzzles.iter().map(|(_, puzzle)| Ok(serde_json::to_string(puzzle)? + "\n")).collect()
    };
    if let Some((file, path)) = out.zip(arguments.out.as_ref()) {
        file.write_text(&json_lines()?)?;
        note(format_args!("{} has {}", path.display(), text::count(puzzles.len())));
    }
    if arguments.json {
        write!(io::stdout(), "{}", json_lines()?)?;
    } else if arguments.solve && !puzzles.is_empty() && !control.is_stopped() {
        trainer::run(&puzzles)?;
    } else if arguments.out.is_none() {
        writeln!(io::stdout(), "{}", text::of(&puzzles))?;
    }
    ensure!(!control.is_stopped(), "interrupted: some positions were not looked at");
    collection.all_read
}

fn read(file: File) -> anyhow::Result<Vec<Puzzle>> {
    Ok(Puzzle::read_all(&io::read_to_string(decoded(file))?)?)
}

/// In the order of the games, whatever the threads, and each position once.
fn find(
    collection: &Collection,
    arguments: &Arguments,
    control: &Control,
) -> anyhow::Result<Vec<Puzzle>> {
    let (tables, _bad_files) = arguments.tables.open();
    let games = &collection.games;
    let limits = Limits { nodes: arguments.nodes, ..Limits::default() };
    let (progress, done) = (Progress::new("finding puzzles"), AtomicUsize::new(0));
    let whole = progress.follow(control.clone());
    let search = |Found { place, game, .. }: &Found| -> anyhow::Result<Vec<Puzzle>> {
        let mut engine = arguments.tables.engine(&tables)?;
        engine.apply(Setting::Hash(HASH))?;
        let found = engine.puzzles_in(&game.record, &limits, control);
        whole.report((done.fetch_add(1, Relaxed) + 1) as f64 / games.len() as f64);
        Ok(found.into_iter().map(|puzzle| puzzle.with_game(place)).collect())
    };
    let wanted = games.par_iter().with_max_len(1).filter(|_| !control.is_stopped());
    let pool = arguments.threads.pool()?;
    let found = pool.install(|| wanted.map(search).collect::<Result<Vec<_>, _>>())?;
    let mut seen = FxHashSet::default();
    Ok(found.into_iter().flatten().filter(|puzzle| seen.insert(puzzle.position())).collect())
}
