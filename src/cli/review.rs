//! `bonduc review`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::ensure;

use super::{
    flags::{EffortFlags, NumberingFlag, ThreadsFlag},
    games::{Collection, Found},
    progress::{Progress, catch_ctrl_c},
    table::{plain_table, value_table},
};
use crate::{
    analysis::{
        Judgement, MoveCounts, OpeningScore, PlayCounts, PlayerScore, Results, Review,
        ReviewedMove, Scorecard,
    },
    api::review_page,
    game::Side,
    notation::{ReadOptions, joined},
    system::{Kind, Output, Outputs},
};

const DEFAULT_MILLISECONDS: u32 = 200;
const SHOWN_PLIES: usize = 12;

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
    let [mut pages, mut annotated] =
        claim_files(arguments, &collection, &numbers, options)?.map(Vec::into_iter);

    let tables = &effort.open_tables();
    let mut engine = effort.engine(arguments.threads.count_or(None), tables)?;
    let (limits, progress) = (effort.limits(DEFAULT_MILLISECONDS), Progress::new("reviewing"));
    let whole = progress.follow(catch_ctrl_c()?);
    let plies = collection.games.iter().map(|found| found.game.record.game().moves().len() as u64);
    let (controls, mut scorecard) = (whole.parts(plies), Scorecard::default());
    let print = |text: String| progress.suspend(|| writeln!(io::stdout(), "{text}"));

    for (Found { place, game, .. }, control) in collection.games.into_iter().zip(controls) {
        let review = engine.review(game.record, &limits, &control);
        scorecard.add(&review);
        // Files first: a reader of stdout may hang up.
        if let Some(file) = pages.next() {
            file.write_text(&review_page(&mut engine, &review, &control))?;
        }
        if let Some(file) = annotated.next() {
            file.write_text(&review.annotated().to_ogn())?;
        }
        match (summary, json) {
            (true, _) => {}
            (false, true) => print(serde_json::to_string(&review)?)?,
            (false, false) if numbers.len() == 1 => print(game_text(&review))?,
            (false, false) => print(format!("{place}\n{}\n", game_text(&review)))?,
        }
        if whole.is_stopped() {
            break;
        }
    }
    match json {
        true if summary => print(serde_json::to_string(&scorecard)?)?,
        false if summary || numbers.len() > 1 => print(scorecard_text(&scorecard))?,
        _ => {}
    }
    ensure!(!whole.is_stopped(), "interrupted: some moves are not reviewed");
    collection.all_read
}

/// The files of `--html` and of `--ogn`, one for each game.
fn claim_files(
    Arguments { html, ogn, .. }: &Arguments,
    Collection { inputs, met, .. }: &Collection,
    numbers: &[usize],
    options: ReadOptions,
) -> anyhow::Result<[Vec<Output>; 2]> {
    let mut outputs = Outputs::beside(inputs.iter().filter_map(|it| it.file())).with_stdout()?;
    let mut claim = |path: &Option<PathBuf>, kind, may_be_input| match path {
        None => Ok(Vec::new()),
        Some(path) if numbers.len() > 1 => outputs.claim_numbered(path, numbers),
        Some(path) if may_be_input => outputs.claim_to_update(path, kind).map(|it| vec![it]),
        Some(path) => outputs.claim(path, kind).map(|it| vec![it]),
    };
    let pages = claim(html, Kind::marked("review", "<title>Bonduc review</title>"), false)?;
    // The annotated game holds all of an input that has no other game.
    let is_whole_input = inputs.len() == 1 && *met == 1;
    Ok([pages, claim(ogn, Kind::games(options, |_| true), is_whole_input)?])
}

fn game_text(review: &Review) -> String {
    let players = [Side::South, Side::North].map(|side| (side, review.summary(side)));
    let [south, north] = [0, 1].map(|side| &players[side].1.name);
    let title = format!("{south} v {north}. Values are for the side that moved.");
    let summary = counts_table(players.map(|(side, player)| (side, player.play.all)));
    [title, moves_table(review), summary, review.story().join("\n")].join("\n\n")
}

fn moves_table(review: &Review) -> String {
    let row = |(ply, reviewed): (usize, &Option<ReviewedMove>)| {
        let mark = reviewed.as_ref().and_then(ReviewedMove::judgement).map_or("", Judgement::mark);
        let own: String = review.own_marks(ply).iter().map(|mark| format!("({mark}) ")).collect();
        let better = match reviewed {
            None => [String::new(), "not reviewed".to_owned()],
            Some(reviewed) if reviewed.is_imposed() => {
                [String::new(), "imposed opening".to_owned()]
            }
            Some(reviewed) if reviewed.was_best() => Default::default(),
            Some(reviewed) => [
                format!("{:.2}", reviewed.lost_seeds()),
                format!("{:.SHOWN_PLIES$}", joined(reviewed.best().pv())),
            ],
        };
        (
            format!("{own}{}{mark:<2}", review.label(ply)),
            reviewed.as_ref().map(ReviewedMove::played),
            better,
        )
    };
    value_table(["Cost", "Better"], review.moves().iter().enumerate().map(row))
}

fn scorecard_text(scorecard: &Scorecard) -> String {
    scorecard.players().map(player_text).collect::<Vec<_>>().join("\n\n")
}

fn player_text(player: &PlayerScore) -> String {
    let Results { games, wins, draws, losses } = player.results;
    let title = format!(
        "{}: {games} {}, {wins} won, {draws} drawn, {losses} lost",
        player.name,
        if games == 1 { "game" } else { "games" }
    );
    let PlayCounts { all, opening, middlegame, endgame } = player.play;
    let phases =
        [("Opening", opening), ("Middle game", middlegame), ("Endgame", endgame), ("All", all)];
    let openings = player.openings().map(|OpeningScore { side, opening, results }| {
        let counts = [results.games, results.wins, results.draws, results.losses];
        [opening.clone(), side.clone()].into_iter().chain(counts.map(|count| count.to_string()))
    });
    let header = ["Opening", "As", "Games", "Won", "Drawn", "Lost"];
    [title, counts_table(phases), plain_table(header, &[0, 1], openings)].join("\n\n")
}

fn counts_table(rows: impl IntoIterator<Item = (impl ToString, MoveCounts)>) -> String {
    let header =
        ["", "Accuracy", "Best moves", "Inaccuracies", "Mistakes", "Blunders", "Seeds lost"];
    let rows = rows.into_iter().map(|(name, counts)| {
        [
            name.to_string(),
            counts.accuracy().map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share)),
            format!("{} of {}", counts.best_moves, counts.moves),
            counts.inaccuracies.to_string(),
            counts.mistakes.to_string(),
            counts.blunders.to_string(),
            format!("{:.1}", counts.lost_seeds()),
        ]
    });
    plain_table(header, &[0], rows)
}
