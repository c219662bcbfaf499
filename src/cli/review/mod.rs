//! `bonduc review`

mod text;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::ensure;

use super::{
    effort::EffortFlags,
    games::Input,
    interruption,
    outputs::{Outputs, numbered, save},
    progress::Progress,
    shared::{NumberingFlag, ThreadsFlag},
    tb,
};
use crate::{control::Control, notation::ReadGame};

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
    numbering: NumberingFlag,
    #[command(flatten)]
    effort: EffortFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let effort = &arguments.effort;
    let input = Input::new(&arguments.game, arguments.numbering.options(effort.tables.rules.rules));
    let mut reader = input.games(arguments.number)?;
    let (numbers, games): (Vec<usize>, Vec<ReadGame>) = reader.by_ref().unzip();
    let is_whole_file = reader.met() == 1 && games.iter().all(|game| !game.drops_text);
    // A game that can't be read fails the command, but only after the others are reviewed.
    let all_read = reader.finish();
    let Some(&last) = numbers.last() else { return all_read };
    check_outputs(arguments, &input, &numbers, is_whole_file)?;

    let tables = &effort.open_tables();
    let most_seeds = games.iter().map(|game| game.record.game().start().board().seeds()).max();
    tb::wait_for(tables, most_seeds.unwrap_or(0), &Control::new())?;
    let mut engine = effort.engine(arguments.threads.count_or(None), tables)?;
    let (limits, progress) = (effort.limits(DEFAULT_MILLISECONDS), Progress::new("reviewing"));
    let plies = games.iter().map(|game| game.record.game().moves().len() as u64);
    let controls = progress.follow(interruption::catch()?).parts(plies);

    for ((&number, game), control) in numbers.iter().zip(games).zip(controls) {
        let review = engine.review(game.record, &limits, &control);
        progress.suspend(|| tb::name_damage(tables));
        // Files first: a reader of stdout may hang up.
        if let Some(path) = &arguments.html {
            save(&numbered(path, number, &numbers), &review.page())?;
        }
        if let Some(path) = &arguments.ogn {
            save(&numbered(path, number, &numbers), &review.annotated().to_ogn())?;
        }
        let gap = if number < last && !arguments.json { "\n" } else { "" };
        let text = if arguments.json { serde_json::to_string(&review)? } else { text::of(&review) };
        progress.suspend(|| writeln!(io::stdout(), "{text}{gap}"))?;
        ensure!(!control.is_stopped(), "interrupted: some moves are not reviewed");
    }
    all_read
}

/// Before the work is done. Only `--ogn` may replace the input, and only if it holds all of it.
fn check_outputs(
    Arguments { html, ogn, .. }: &Arguments,
    input: &Input,
    numbers: &[usize],
    is_whole_file: bool,
) -> anyhow::Result<()> {
    let mut outputs = Outputs::new(input);
    let ogn_loss = (!is_whole_file).then_some("its games, or other text in it");
    for (path, loss) in [(html, Some("its games")), (ogn, ogn_loss)] {
        let Some(path) = path else { continue };
        for &number in numbers {
            outputs.claim(&numbered(path, number, numbers), loss)?;
        }
    }
    Ok(())
}
