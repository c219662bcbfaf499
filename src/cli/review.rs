//! `bonduc review`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::ensure;

use super::{
    flags::{EffortFlags, NumberingFlag, ThreadsFlag},
    games::{Collection, Found},
    gui::DEFAULT_PORT,
    progress::{Progress, catch_ctrl_c},
    table::{plain_table, value_table},
};
use crate::{
    analysis::{
        Career, Digest, Judgement, MoveCounts, PlayCounts, PlayerScore, Results, Review,
        ReviewedMove, Scorecard,
    },
    api::review_page,
    game::Side,
    notation::{ReadOptions, Record, joined},
    system::{Kind, Output, Outputs},
};

const DEFAULT_MILLISECONDS: u32 = 200;
const SHOWN_PLIES: usize = 12;
const MOVES_A_LINE: usize = 8;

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
    /// Sum up only this player: each game's result and accuracy, and the errors, as links
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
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
    let player = arguments.player.as_deref();
    let collection = collection.of_player(player)?;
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

    // Finding the kinds of error takes more searches.
    let shows_errors = player.is_some() || (!json && (summary || numbers.len() > 1));
    let mut digests = Vec::new();
    for (Found { number, place, game }, control) in collection.games.into_iter().zip(controls) {
        let review = engine.review(game.record, &limits, &control);
        scorecard.add(&review);
        if shows_errors {
            let digest = Digest::of(&review, &mut engine, &control);
            digests.push((number, review.record().clone(), digest));
        }
        // Files first: a reader of stdout may hang up.
        if let Some(file) = pages.next() {
            file.write_text(&review_page(&mut engine, &review, &control))?;
        }
        if let Some(file) = annotated.next() {
            file.write_text(&review.annotated().to_ogn())?;
        }
        match (summary || player.is_some(), json) {
            (true, _) => {}
            (false, true) => print(serde_json::to_string(&review)?)?,
            (false, false) if numbers.len() == 1 => print(game_text(&review))?,
            (false, false) => print(format!("{place}\n{}\n", game_text(&review)))?,
        }
        if whole.is_stopped() {
            break;
        }
    }
    match (player, json) {
        (Some(name), true) => print(serde_json::to_string(&career(name, &digests))?)?,
        (Some(name), false) => print(career_text(&career(name, &digests), &scorecard))?,
        (None, true) if summary => print(serde_json::to_string(&scorecard)?)?,
        (None, false) if shows_errors => {
            let text = |it: &PlayerScore| player_text(it, &career(&it.name, &digests));
            print(scorecard.players().map(text).collect::<Vec<_>>().join("\n\n"))?;
        }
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
    let title = format!("{south} v {north}");
    let summary = counts_table(players.map(|(side, player)| (side, player.play.all)));
    let parts =
        [title, moves_text(review), moves_table(review), summary, review.story().join("\n")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn mark(reviewed: Option<&ReviewedMove>) -> &'static str {
    reviewed.and_then(ReviewedMove::judgement).map_or("", Judgement::mark)
}

/// The whole game with its marks, and what of it was not judged.
fn moves_text(review: &Review) -> String {
    let (moves, mut text) = (review.record().game().moves(), String::new());
    for (ply, reviewed) in review.moves().iter().enumerate() {
        let (gap, name) = match moves[ply].side() {
            _ if ply == 0 => ("", review.label(ply)),
            Side::North => (" ", moves[ply].to_string()),
            Side::South if (ply / 2).is_multiple_of(MOVES_A_LINE) && ply > 1 => {
                ("\n", review.label(ply))
            }
            Side::South => ("  ", review.label(ply)),
        };
        text.extend([gap, &name, mark(reviewed.as_ref())]);
    }
    let is_imposed = |it: &Option<ReviewedMove>| it.as_ref().is_some_and(ReviewedMove::is_imposed);
    if let Some(last) = review.moves().iter().rposition(is_imposed) {
        text += &format!("\n\nThe moves up to {} were an imposed opening.", review.label(last));
    }
    match review.moves().iter().filter(|reviewed| reviewed.is_none()).count() {
        0 => text,
        left => format!("{text}\n\n{left} of the {} moves are not reviewed.", moves.len()),
    }
}

/// The moves that there is something to say of, and the last, whose value is the game's.
fn moves_table(review: &Review) -> String {
    let is_notable = |&(ply, reviewed): &(usize, &ReviewedMove)| {
        reviewed.judgement().is_some()
            || !review.own_marks(ply).is_empty()
            || ply + 1 == review.moves().len()
    };
    let row = |(ply, reviewed): (usize, &ReviewedMove)| {
        let own: String = review.own_marks(ply).iter().map(|mark| format!("({mark}) ")).collect();
        let better = if reviewed.is_imposed() || reviewed.was_best() {
            Default::default()
        } else {
            let line = format!("{:.SHOWN_PLIES$}", joined(reviewed.best().pv()));
            [format!("{:.2}", reviewed.lost_seeds()), line]
        };
        let name = format!("{own}{}{:<2}", review.label(ply), mark(Some(reviewed)));
        (name, Some(reviewed.played()), better)
    };
    let reviewed =
        review.moves().iter().enumerate().filter_map(|(ply, it)| Some((ply, it.as_ref()?)));
    let rows: Vec<_> = reviewed.filter(is_notable).map(row).collect();
    if rows.is_empty() {
        return String::new();
    }
    let table = value_table(["Cost", "Better"], rows.into_iter());
    format!("Values are for the side that moved.\n{table}")
}

fn career(player: &str, games: &[(usize, Record, Digest)]) -> Career {
    Career::new(
        player,
        games.iter().map(|(number, record, digest)| (*number, record, Some(digest))),
    )
}

/// A player's results, accuracy in each phase, and kinds of error.
fn player_text(player: &PlayerScore, career: &Career) -> String {
    let Results { games, wins, draws, losses } = player.results;
    let title = format!(
        "{}: {games} {}, {wins} won, {draws} drawn, {losses} lost",
        player.name,
        if games == 1 { "game" } else { "games" }
    );
    let PlayCounts { all, opening, middlegame, endgame } = player.play;
    let phases =
        [("Opening", opening), ("Middle game", middlegame), ("Endgame", endgame), ("All", all)];
    let themes = (career.themes.iter())
        .map(|it| [or_other(it.theme), it.errors.to_string(), it.games.to_string()]);
    let themes = plain_table(["Kind of error", "Moves", "Games"], &[0], themes);
    let themes = (!career.themes.is_empty()).then_some(themes);
    [title, counts_table(phases)].into_iter().chain(themes).collect::<Vec<_>>().join("\n\n")
}

/// The same, with each game and the worst moves.
fn career_text(career: &Career, scorecard: &Scorecard) -> String {
    let player = scorecard.players().find(|player| player.name == career.name);
    let games = career.history.iter().map(|game| {
        [
            game.game.to_string(),
            game.date.clone().unwrap_or_default(),
            game.opponent.clone(),
            game.side.clone(),
            game.result.map_or("-".to_owned(), |result| result.to_string()),
            percent(game.accuracy),
            game.errors.to_string(),
        ]
    });
    let header = ["Game", "Date", "Opponent", "As", "Result", "Accuracy", "Errors"];
    let games = plain_table(header, &[1, 2, 3, 4], games);
    let worst = career.worst.iter().map(|worst| {
        let (position, rules) = (&worst.position, worst.rules);
        [
            worst.game.to_string(),
            format!("{}{}", worst.label, worst.marked.mark),
            worst.marked.better.to_string(),
            percent(Some(worst.marked.lost_score)),
            or_other(worst.marked.theme),
            format!("http://127.0.0.1:{DEFAULT_PORT}/#/analyse?position={position}&rules={rules}"),
        ]
    });
    let header = ["Game", "Worst moves", "Better", "Cost", "Kind", "Link, while bonduc gui runs"];
    let worst = (!career.worst.is_empty()).then(|| plain_table(header, &[1, 2, 4, 5], worst));
    let sums = player.map(|player| player_text(player, career));
    sums.into_iter().chain([games]).chain(worst).collect::<Vec<_>>().join("\n\n")
}

fn or_other(theme: Option<impl ToString>) -> String {
    theme.map_or("other".to_owned(), |theme| theme.to_string())
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share))
}

fn counts_table(rows: impl IntoIterator<Item = (impl ToString, MoveCounts)>) -> String {
    let header =
        ["", "Accuracy", "Best moves", "Inaccuracies", "Mistakes", "Blunders", "Seeds lost"];
    let rows = rows.into_iter().map(|(name, counts)| {
        [
            name.to_string(),
            percent(counts.accuracy()),
            format!("{} of {}", counts.best_moves, counts.moves),
            counts.inaccuracies.to_string(),
            counts.mistakes.to_string(),
            counts.blunders.to_string(),
            format!("{:.1}", counts.lost_seeds()),
        ]
    });
    plain_table(header, &[0], rows)
}
