//! `bonduc puzzles`

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    console::{Console, typed_move},
    flags::{NumberingFlag, TableFlags, ThreadsFlag},
    games::{Collection, Found},
    progress::{Progress, catch_ctrl_c, note},
    table::plain_table,
};
use crate::{
    analysis::{Grade, Puzzle, PuzzleLine, Theme, game_title, side_of},
    control::Control,
    engine::Setting,
    game::{ALL_SEEDS, Game, GameResult, Lead, Move, Rules, Total},
    notation::{Diagram, decoded, quoted, spaced},
    search::Limits,
    system::{FileId, Kind, Outputs},
};

/// In megabytes. The searches are short, and each starts with an empty table.
const HASH: usize = 1;
const KEY: &str = "A move with ! is the only one that keeps the result.";
const HELP: &str = "Type a pit's letter, hint, skip or quit.";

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
    /// Take only the moves that this player missed
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Option<String>,
    #[command(flatten)]
    selection: Selection,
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
    let collection = collection.of_player(arguments.player.as_deref())?;
    let from = arguments.from.as_deref().and_then(FileId::of);
    let inputs = collection.inputs.iter().filter_map(|input| input.file()).chain(from);
    let mut outputs = Outputs::beside(inputs).with_stdout()?;
    let out =
        arguments.out.as_deref().map(|path| outputs.claim(path, Kind::puzzles())).transpose()?;
    let games = &collection.games;
    if games.is_empty() && !arguments.games.is_empty() {
        return collection.all_read;
    }
    let control = if games.is_empty() { Control::new() } else { catch_ctrl_c()? };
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
    let json_lines = || Puzzle::write_all(puzzles.iter().map(|(_, puzzle)| puzzle));
    if let Some((file, path)) = out.zip(arguments.out.as_ref()) {
        file.write_text(&json_lines())?;
        note(format_args!("{} has {}", path.display(), count(puzzles.len())));
    }
    if arguments.json {
        write!(io::stdout(), "{}", json_lines())?;
    } else if arguments.solve && !puzzles.is_empty() && !control.is_stopped() {
        train(&puzzles)?;
    } else if arguments.out.is_none() {
        writeln!(io::stdout(), "{}", listing(&puzzles))?;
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
    let progress = Progress::new("finding puzzles");
    let whole = progress.follow(control.clone());
    let count = whole.counter(games.len());
    let search = |Found { place, game, .. }: &Found| -> anyhow::Result<Vec<Puzzle>> {
        let mut engine = arguments.tables.engine(&tables)?;
        engine.apply(Setting::Hash(HASH))?;
        let record = &game.record;
        let side = arguments.player.as_ref().and_then(|player| side_of(player, record));
        let (found, name) = match side {
            Some(side) => {
                let name = format!("{} ({place})", game_title(record));
                (engine.missed_puzzles(record, side, &limits, control), name)
            }
            None => (engine.puzzles_in(record, &limits, control), place.clone()),
        };
        count(1);
        Ok(found.into_iter().map(|puzzle| puzzle.with_game(&name)).collect())
    };
    let wanted = games.par_iter().with_max_len(1).filter(|_| !control.is_stopped());
    let pool = arguments.threads.pool()?;
    let found = pool.install(|| wanted.map(search).collect::<Result<Vec<_>, _>>())?;
    let mut seen = FxHashSet::default();
    Ok(found.into_iter().flatten().filter(|puzzle| seen.insert(puzzle.position())).collect())
}

/// A puzzle with its number among all, from 1.
type Numbered = (usize, Puzzle);

#[derive(clap::Args)]
struct Selection {
    /// Only puzzles with this theme
    #[arg(long, ignore_case = true)]
    theme: Option<Theme>,
    /// Only puzzles of this difficulty
    #[arg(long, ignore_case = true)]
    grade: Option<Grade>,
    /// At most so many, spread evenly over the themes and grades, easiest first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Only the puzzle with this number, in full
    #[arg(long, value_name = "N", conflicts_with_all = ["theme", "grade", "count"])]
    number: Option<usize>,
    /// Leave out the puzzles before this number
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "number")]
    first: usize,
}

impl Selection {
    fn apply(&self, puzzles: Vec<Puzzle>) -> anyhow::Result<Vec<Numbered>> {
        let all = puzzles.len();
        let is_known = self.number.is_none_or(|number| (1..=all).contains(&number));
        ensure!(is_known, "--number: the puzzles are 1 to {all}");
        let chosen = (1..).zip(puzzles).filter(|(number, puzzle)| {
            self.number.map_or(*number >= self.first, |wanted| wanted == *number)
                && self.theme.is_none_or(|theme| theme == puzzle.theme())
                && self.grade.is_none_or(|grade| grade == puzzle.grade())
        });
        Ok(match self.count {
            Some(count) => Puzzle::spread(chosen.collect(), count as usize),
            None => chosen.collect(),
        })
    }
}

/// A list, or a lone puzzle in full.
fn listing(puzzles: &[Numbered]) -> String {
    match puzzles {
        [] => "No puzzles.".to_owned(),
        [(number, puzzle)] => {
            let (position, task) = (puzzle.position(), task(*number, puzzle));
            format!("{task}\n\n{}\n\nPosition: {position}\n{}", Diagram(position), answer(puzzle))
        }
        _ => {
            let header = ["No.", "Position", "Goal", "Theme", "Difficulty", "Solution", "From"];
            let row = |(number, puzzle): &Numbered| {
                [
                    number.to_string(),
                    puzzle.position().to_string(),
                    puzzle.goal().to_string(),
                    puzzle.theme().to_string(),
                    format!("{:.1} {}", puzzle.difficulty(), puzzle.grade()),
                    solution(puzzle),
                    origin(puzzle),
                ]
            };
            let table = plain_table(header, &[1, 2, 3, 4, 5, 6], puzzles.iter().map(row));
            format!("{table}\n\n{}. {KEY}", count(puzzles.len()))
        }
    }
}

fn count(puzzles: usize) -> String {
    format!("{puzzles} puzzle{}", if puzzles == 1 { "" } else { "s" })
}

fn task(number: usize, puzzle: &Puzzle) -> String {
    let goal = if puzzle.goal() == GameResult::Win { "win" } else { "save the game" };
    let (mover, grade) = (puzzle.position().mover(), puzzle.grade());
    format!("Puzzle {number} ({grade}): {mover} to move and {goal}.")
}

/// The solution and each wrong move, with their lines and scores.
fn answer(puzzle: &Puzzle) -> String {
    let wrong = puzzle.wrong().iter().map(|line| [verdict(puzzle, line), spaced(line.moves())]);
    let rows = [[verdict(puzzle, puzzle.solution()), solution(puzzle)]].into_iter().chain(wrong);
    format!(
        "Theme: {}. Difficulty: {:.1} of 10. From {}.\n\n{}\n\n{KEY} Scores count play past 25.",
        puzzle.theme(),
        puzzle.difficulty(),
        origin(puzzle),
        plain_table(["With best play", "Line"], &[0, 1], rows),
    )
}

/// Such as `C loses 22-26`, with the solver's seeds first.
fn verdict(puzzle: &Puzzle, line: &PuzzleLine) -> String {
    let first = line.moves()[0];
    let Some(lead) = line.lead().map(|lead| Lead(lead.clamp(-48, 48) as i8)) else {
        return match (line == puzzle.solution(), puzzle.goal()) {
            (true, GameResult::Win) => format!("{first} wins"),
            (true, _) => format!("{first} draws at least"),
            (false, GameResult::Win) => format!("{first} does not win"),
            (false, _) => format!("{first} loses"),
        };
    };
    let result = match GameResult::of(lead) {
        GameResult::Win => "wins",
        GameResult::Draw => "draws",
        GameResult::Loss => "loses",
    };
    let [own, other] = [lead, -lead].map(|lead| Total::of(0, ALL_SEEDS, lead));
    format!("{first} {result} {own}-{other}")
}

fn solution(puzzle: &Puzzle) -> String {
    let written = puzzle
        .steps()
        .map(|(chosen, is_only)| format!("{chosen}{}", if is_only { "!" } else { "" }));
    written.collect::<Vec<_>>().join(" ")
}

fn origin(puzzle: &Puzzle) -> String {
    let game = puzzle.game().map_or(String::new(), |name| format!("{}, ", name.escape_debug()));
    let missed = puzzle.played().filter(|&played| played != puzzle.solution().moves()[0]);
    let missed = missed.map_or(String::new(), |played| format!(", where {played} was played"));
    match puzzle.move_number() {
        Some(number) => format!("{game}move {number}{missed}"),
        None => format!("{game}ply {}{missed}", puzzle.ply()),
    }
}

enum Attempt {
    Solved,
    Failed,
    Quit,
}

/// Asks for the solutions on the terminal.
fn train(puzzles: &[Numbered]) -> anyhow::Result<()> {
    let console = Console::new()?;
    let (mut solved, mut tried) = (0, 0);
    console.say(HELP)?;
    for (number, puzzle) in puzzles {
        console.say(format_args!("\n{}", task(*number, puzzle)))?;
        match attempt(&console, puzzle)? {
            Attempt::Solved => (solved, tried) = (solved + 1, tried + 1),
            Attempt::Failed => tried += 1,
            Attempt::Quit => break,
        }
        console.say(answer(puzzle))?;
    }
    Ok(console.say(format_args!("\nYou solved {solved} of {tried}."))?)
}

/// Asks for each move that is the only right one among several, and plays the others.
fn attempt(console: &Console, puzzle: &Puzzle) -> io::Result<Attempt> {
    let mut game = Game::new(puzzle.position());
    let mut shown = 0;
    for (ply, (right, is_only)) in puzzle.steps().enumerate() {
        if is_only {
            if ply > 0 {
                console.say(format_args!("Right. Then: {}", spaced(&game.moves()[shown..])))?;
            }
            match ask(console, puzzle, &game, right)? {
                Attempt::Solved => shown = ply + 1,
                ended => return Ok(ended),
            }
        }
        game.play(right).map_err(io::Error::other)?;
    }
    console.say("Solved.")?;
    Ok(Attempt::Solved)
}

fn ask(console: &Console, puzzle: &Puzzle, game: &Game, right: Move) -> io::Result<Attempt> {
    console.draw(game)?;
    let mover = game.position().mover();
    while let Some(answer) = console.ask(format_args!("{mover}>"))? {
        let answer = answer.to_lowercase();
        match (answer.as_str(), typed_move(&answer, mover)) {
            ("quit" | "q", _) => break,
            ("skip", _) => return Ok(Attempt::Failed),
            ("hint", _) => console.say(format_args!("The theme is {}.", puzzle.theme()))?,
            (_, None) => console.say(format_args!("{} is no move. {HELP}", quoted(&answer)))?,
            (_, Some(chosen)) if chosen == right => return Ok(Attempt::Solved),
            (_, Some(chosen)) => match game.position().play(chosen) {
                Err(reason) => console.say(format_args!("{chosen} can't be played: {reason}."))?,
                Ok(_) => {
                    console.say(format_args!("No: the only move is {right}."))?;
                    return Ok(Attempt::Failed);
                }
            },
        }
    }
    Ok(Attempt::Quit)
}
