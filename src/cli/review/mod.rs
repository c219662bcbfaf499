//! `bonduc review`

mod text;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::ensure;

use super::{
    collection::{Collection, Found},
    effort::EffortFlags,
    interruption,
    outputs::{Outputs, numbered, save},
    progress::Progress,
    shared::{NumberingFlag, ThreadsFlag},
    tb,
};
use crate::{analysis::Scorecard, control::Control, system::FileId};

const DEFAULT_MILLISECONDS: u32 = 200;

/// Go through games: each move's value, the better move, and how each player did
///
/// It searches each position for 200 ms unless told otherwise. Ctrl-C ends it with what is done.
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc review game.ogn --html game.html")]
pub(super) struct Arguments {
    /// Files of games in any notation, a match's folder, - for stdin, or the moves themselves
    #[arg(required = true)]
    game: Vec<PathBuf>,
    /// Review only this game of the file, counted from 1 [default: all]
    #[arg(long, value_name = "N")]
    number: Option<usize>,
    /// Write one JSON object for each game
    #[arg(long)]
    json: bool,
    /// Write only each player's sums over all the games; with --json, as one object
    #[arg(long)]
    summary: bool,
    /// Write a page to play through. Several games get a numbered file each
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the annotated game for Aualé, likewise
    #[arg(long, value_name = "FILE")]
    ogn: Option<PathBuf>,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    effort: EffortFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let &Arguments { ref effort, json, summary, .. } = arguments;
    let options = arguments.numbering.options(effort.tables.rules.rules);
    let collection = Collection::read(&arguments.game, arguments.number, options)?;
    let numbers: Vec<usize> = collection.games.iter().map(|found| found.number).collect();
    if numbers.is_empty() {
        return collection.all_read;
    }
    check_outputs(arguments, &collection, &numbers)?;

    let tables = &effort.open_tables();
    tb::wait_for(tables, collection.most_seeds(), &Control::new())?;
    let mut engine = effort.engine(arguments.threads.count_or(None), tables)?;
    let (limits, progress) = (effort.limits(DEFAULT_MILLISECONDS), Progress::new("reviewing"));
    let whole = progress.follow(interruption::catch()?);
    let plies = collection.games.iter().map(|found| found.game.record.game().moves().len() as u64);
    let (controls, mut scorecard) = (whole.parts(plies), Scorecard::default());
    let print = |text: String| progress.suspend(|| writeln!(io::stdout(), "{text}"));

    for (Found { number, place, game }, control) in collection.games.into_iter().zip(controls) {
        let review = engine.review(game.record, &limits, &control);
        progress.suspend(|| tb::name_damage(tables));
        scorecard.add(&review);
        // Files first: a reader of stdout may hang up.
        if let Some(path) = &arguments.html {
            save(&numbered(path, number, &numbers), &engine.review_page(&review, &control))?;
        }
        if let Some(path) = &arguments.ogn {
            save(&numbered(path, number, &numbers), &review.annotated().to_ogn())?;
        }
        match (summary, json) {
            (true, _) => {}
            (false, true) => print(serde_json::to_string(&review)?)?,
            (false, false) if numbers.len() == 1 => print(text::of_game(&review))?,
            (false, false) => print(format!("{place}\n{}\n", text::of_game(&review)))?,
        }
        if whole.is_stopped() {
            break;
        }
    }
    match json {
        true if summary => print(serde_json::to_string(&scorecard)?)?,
        false if summary || numbers.len() > 1 => print(text::of_scorecard(&scorecard))?,
        _ => {}
    }
    ensure!(!whole.is_stopped(), "interrupted: some moves are not reviewed");
    collection.all_read
}

/// Before the work is done. Only `--ogn` may replace the input, and only if it holds all of it.
fn check_outputs(
    Arguments { html, ogn, .. }: &Arguments,
    Collection { inputs, games, met, .. }: &Collection,
    numbers: &[usize],
) -> anyhow::Result<()> {
    let (mut outputs, stdout) = (Outputs::new(inputs), FileId::of_stdout());
    let is_whole_file = inputs.len() == 1 && *met == 1 && !games[0].game.drops_text;
    let ogn_loss = (!is_whole_file).then_some("its games, or other text in it");
    for (path, loss) in [(html, Some("its games")), (ogn, ogn_loss)] {
        let Some(path) = path else { continue };
        for &number in numbers {
            let path = numbered(path, number, numbers);
            outputs.claim(&path, loss)?;
            let is_stdout = stdout.is_some() && stdout == FileId::of(&path);
            ensure!(!is_stdout, "stdout and {} name the same file", path.display());
        }
    }
    Ok(())
}
