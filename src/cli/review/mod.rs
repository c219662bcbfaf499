//! `bonduc review`

mod text;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};

use super::{effort::EffortFlags, games, interruption, progress::Progress, shared::ThreadsFlag};
use crate::notation::Record;

const DEFAULT_MILLISECONDS: u32 = 200;

/// Go through a game: each move's value, the better move, and where the game turned
///
/// It searches each position for 200 ms unless told otherwise. Ctrl-C ends it with what is done.
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc review game.ogn --html game.html")]
pub(super) struct Arguments {
    /// A file of games in any notation, - for stdin, or the moves themselves
    game: PathBuf,
    /// Review only this game of the file, counted from 1 [default: all]
    #[arg(long, value_name = "N")]
    number: Option<usize>,
    /// Write one JSON object for each game
    #[arg(long)]
    json: bool,
    /// Write a page to play through. Several games get a numbered file each
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the annotated game for Aualé, likewise
    #[arg(long, value_name = "FILE")]
    ogn: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let records = chosen_games(arguments)?;
    check_outputs(arguments)?;
    let (effort, count) = (&arguments.effort, records.len());
    let mut engine = effort.engine(arguments.threads.count_or(None), &effort.open_tables())?;
    let (limits, progress) = (effort.limits(DEFAULT_MILLISECONDS), Progress::new("reviewing"));
    let plies = records.iter().map(|record| record.game().moves().len() as u64);
    let controls = progress.follow(interruption::catch()?).parts(plies);

    for ((number, record), control) in (1..).zip(records).zip(controls) {
        let review = engine.review(record, &limits, &control);
        // Files first: a reader of stdout may hang up.
        if let Some(path) = &arguments.html {
            games::save(&games::numbered(path, number, count), &review.page())?;
        }
        if let Some(path) = &arguments.ogn {
            games::save(&games::numbered(path, number, count), &review.annotated().to_ogn())?;
        }
        let gap = if number < count && !arguments.json { "\n" } else { "" };
        let text = if arguments.json { serde_json::to_string(&review)? } else { text::of(&review) };
        progress.suspend(|| writeln!(io::stdout(), "{text}{gap}"))?;
        ensure!(!control.is_stopped(), "interrupted: some moves are not reviewed");
    }
    Ok(())
}

/// Before the work is done, and so that no output replaces something that it doesn't hold.
fn check_outputs(Arguments { game, number, html, ogn, .. }: &Arguments) -> anyhow::Result<()> {
    for path in [html, ogn].into_iter().flatten() {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let is_fit = folder.is_none_or(|folder| folder.is_dir()) && !path.is_dir();
        ensure!(is_fit, "{}: it is a folder, or its own folder is missing", path.display());
    }
    let is_input = |path: &Option<PathBuf>| {
        let output = path.as_ref().and_then(|path| path.canonicalize().ok());
        output.is_some() && output == game.canonicalize().ok()
    };
    let is_lossy = is_input(html) || is_input(ogn) && number.is_some();
    ensure!(!is_lossy, "{}: writing over it would lose its games", game.display());
    ensure!(html.is_none() || html != ogn, "--html and --ogn name the same file");
    Ok(())
}

fn chosen_games(arguments: &Arguments) -> anyhow::Result<Vec<Record>> {
    let records = games::load(&arguments.game, arguments.effort.tables.rules.rules)?;
    let Some(number) = arguments.number else { return Ok(records) };
    let chosen = number.checked_sub(1).and_then(|index| records.get(index));
    let chosen =
        chosen.with_context(|| format!("--number: the games are 1 to {}", records.len()))?;
    Ok(vec![chosen.clone()])
}
