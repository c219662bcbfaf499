//! `bonduc puzzles`

mod selection;
mod text;
mod trainer;

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    collection::{Collection, Found},
    interruption,
    outputs::{check_place, save},
    progress::{Progress, note},
    shared::{NumberingFlag, ThreadsFlag},
    tb::{self, TableFlags},
};
use crate::{
    analysis::Puzzle, control::Control, engine::Setting, game::Rules, notation::decoded,
    search::Limits, system::FileId,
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
    arguments.out.iter().try_for_each(|out| check_output(out, arguments.from.as_deref()))?;
    let options = arguments.numbering.options(arguments.tables.rules.rules);
    let collection = Collection::read(&arguments.games, None, options)?;
    let games = &collection.games;
    if games.is_empty() && !arguments.games.is_empty() {
        return collection.all_read;
    }
    let control = if games.is_empty() { Control::new() } else { interruption::catch()? };
    let puzzles = match &arguments.from {
        Some(path) => read(path).with_context(|| path.display().to_string())?,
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
    if let Some(path) = &arguments.out {
        save(path, &json_lines()?)?;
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

fn read(path: &Path) -> anyhow::Result<Vec<Puzzle>> {
    Ok(Puzzle::read_all(&io::read_to_string(decoded(File::open(path)?))?)?)
}

/// Before the work is done, and so that puzzles replace nothing but puzzles.
fn check_output(path: &Path, input: Option<&Path>) -> anyhow::Result<()> {
    check_place(path)?;
    let is_input = input.and_then(FileId::of).is_some_and(|input| FileId::of(path) == Some(input));
    ensure!(!is_input, "{} is the input, and would lose the puzzles left out", path.display());
    let is_lossy = path.is_file() && read(path).is_err();
    ensure!(!is_lossy, "{}: it is no puzzle file, so it is not written over", path.display());
    Ok(())
}

/// In the order of the games, whatever the threads, and each position once.
fn find(
    collection: &Collection,
    arguments: &Arguments,
    control: &Control,
) -> anyhow::Result<Vec<Puzzle>> {
    let (tables, _bad_files) = arguments.tables.open();
    tb::wait_for(&tables, collection.most_seeds(), control)?;
    let games = &collection.games;
    let limits = Limits { nodes: arguments.nodes, ..Limits::default() };
    let (progress, done) = (Progress::new("finding puzzles"), AtomicUsize::new(0));
    let whole = progress.follow(control.clone());
    let search = |Found { place, game, .. }: &Found| -> anyhow::Result<Vec<Puzzle>> {
        let mut engine = arguments.tables.engine(&tables)?;
        engine.apply(Setting::Hash(HASH))?;
        let found = engine.puzzles(game.record.game(), &limits, control);
        whole.report((done.fetch_add(1, Relaxed) + 1) as f64 / games.len() as f64);
        Ok(found.into_iter().map(|puzzle| puzzle.with_game(place)).collect())
    };
    let wanted = games.par_iter().with_max_len(1).filter(|_| !control.is_stopped());
    let pool = arguments.threads.pool()?;
    let found = pool.install(|| wanted.map(search).collect::<Result<Vec<_>, _>>())?;
    progress.suspend(|| tb::name_damage(&tables));
    let mut seen = FxHashSet::default();
    Ok(found.into_iter().flatten().filter(|puzzle| seen.insert(puzzle.position())).collect())
}
