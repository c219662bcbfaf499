//! The engine behind the board, and what it does with each request.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{json, value::Value as Json};

use super::{
    exercises, files,
    review::ShownReview,
    scene::{Look, Step},
    sitting::{Act, Moment, Standing, StoredSitting, suggested_level},
    tree::{Parsed, Played, Refusal, Tree},
    values::{Question, Valued, move_time},
};
use crate::{
    analysis::{Career, Digest, Puzzle, players_of, side_of},
    control::Control,
    engine::{Engine, OptionError, Setting, SkillLevel},
    game::{Game, Position, Rules, Side},
    notation::{Numbering, ReadOptions, parse_moves},
    play::{Opponent, Purpose, no_capture_can_happen},
    search::Limits,
};

const MOVE_TIME: Duration = Duration::from_millis(700);
const OPPONENT_HASH_MEGABYTES: usize = 16;
/// A quarter of the usual, since the search for puzzles follows every review unasked.
const PUZZLE_PROOF_NODES: u64 = 50_000;
const OVER: &str = "the game is over";

#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "lowercase")]
enum Request {
    About,
    Look { game: Played },
    Line { game: Played, line: String },
    Grow { tree: Tree },
    Write { tree: Tree },
    Arrange { rules: Parsed<Rules>, pits: [u8; 12], stores: [u8; 2], mover: u8 },
    List { rules: Parsed<Rules>, numbering: Option<Parsed<Numbering>>, skip: usize },
    Read { rules: Parsed<Rules>, numbering: Option<Parsed<Numbering>>, index: usize },
    Import { rules: Parsed<Rules>, skip: usize },
    Analyse(Question),
    Prove(Question),
    Book { game: Played },
    Sit { sitting: StoredSitting, act: Option<Act>, at: Option<Moment> },
    Suggest { sittings: Vec<StoredSitting> },
    Choose { game: Played, level: u8, seed: u32 },
    Hint { game: Played },
    Offer { game: Played },
    Dry { game: Played },
    Review { tree: Tree, milliseconds: u16 },
    Puzzles,
    Find { game: Played, tags: Option<Vec<(String, String)>>, player: Option<String> },
    Exercises { count: Option<usize> },
    Career { player: Option<String>, games: Vec<KeptGame> },
}

/// One of the user's games.
#[derive(Deserialize)]
struct KeptGame {
    game: Json,
    tags: Vec<(String, String)>,
    digest: Option<Json>,
}

/// Answers a request of the board in web/app.
///
/// `request` is a line of JSON, followed by the file that it is about, if any. The reply is a line
/// of JSON with an `answer` or an `error`.
pub fn answer_board(engine: &mut Engine, request: &[u8], control: &Control) -> String {
    let line_end = request.iter().position(|&byte| byte == b'\n').unwrap_or(request.len());
    let file = request.get(line_end + 1..).unwrap_or_default();
    let request = serde_json::from_slice(&request[..line_end]).map_err(Refusal::from);
    match request.and_then(|request| answer(engine, request, file, control)) {
        Ok(answer) => format!("{{\"answer\":{answer}}}"),
        Err(refusal) => json!({ "error": refusal.to_string() }).to_string(),
    }
}

fn answer(
    engine: &mut Engine,
    request: Request,
    file: &[u8],
    control: &Control,
) -> Result<String, Refusal> {
    match request {
        Request::About => text(about(engine)),
        Request::Look { game } => text(Look::at(&game.0)),
        Request::Line { game, line } => text(Step::line(game.0, &parse_moves(&line)?)),
        Request::Grow { tree } => text(tree.grow()?),
        Request::Write { tree } => text(tree.record()?.to_ogn()),
        Request::Arrange { rules, pits, stores, mover } => {
            let mover = if mover == 0 { Side::South } else { Side::North };
            text(Position::new(pits, stores, mover, rules.0)?.to_string())
        }
        Request::List { rules, numbering, skip } => {
            text(files::list(file, read_options(rules, numbering), skip)?)
        }
        Request::Read { rules, numbering, index } => {
            text(files::read(file, read_options(rules, numbering), index)?)
        }
        Request::Import { rules, skip } => {
            text(files::import(file, read_options(rules, None), skip))
        }
        Request::Analyse(question) => text(question.analyse(engine, control)?),
        Request::Prove(question) => text(question.prove(engine, control)),
        Request::Book { game } => text(book_page(engine, &game.0)),
        Request::Sit { sitting, act, at } => {
            text(Standing::after(sitting, act, at.unwrap_or_default())?)
        }
        Request::Suggest { sittings } => text(suggested_level(sittings)),
        Request::Choose { game: Played(mut game), level, seed } => {
            let chosen = opponent(engine, level, seed)?.choose(&game, control).ok_or(OVER)?;
            text(Step::play(&mut game, chosen)?)
        }
        Request::Hint { game: Played(game) } => {
            let best = adviser(engine)?.advise(&game, control).ok_or(OVER)?;
            let (chosen, purpose) = (best.first(), Purpose::of(&game, best.pv()));
            text(json!({ "move": chosen.letter(), "from": chosen.place(), "purpose": purpose }))
        }
        Request::Offer { game } => text(adviser(engine)?.agrees_to_stop(&game.0, control)),
        Request::Dry { game } => text(no_capture_can_happen(game.0.position())),
        Request::Review { tree, milliseconds } => {
            let review = engine.review(tree.record()?, &move_time(milliseconds), control);
            text(ShownReview::new(engine, &review, control))
        }
        Request::Puzzles => text(Puzzle::built_in()),
        Request::Find { game, tags, player } => {
            let record = game.with_tags(&tags.unwrap_or_default());
            let limits = Limits::nodes(PUZZLE_PROOF_NODES);
            text(match player.and_then(|player| side_of(&player, &record)) {
                Some(side) => engine.missed_puzzles(&record, side, &limits, control),
                None => engine.puzzles_in(&record, &limits, control),
            })
        }
        Request::Exercises { count } => text(exercises::read(file, count)?),
        Request::Career { player, games } => text(career(player, games)),
    }
}

/// All the players of some games, and the career of one: by default, the one with the most games.
/// A damaged game is left out, and a damaged digest counts as none.
fn career(player: Option<String>, games: Vec<KeptGame>) -> Json {
    let read = |(index, KeptGame { game, tags, digest })| {
        let record = Played::deserialize(game).ok()?.with_tags(&tags);
        Some((index, record, digest.and_then(|digest| Digest::deserialize(digest).ok())))
    };
    let games: Vec<_> = games.into_iter().enumerate().filter_map(read).collect();
    let players = players_of(games.iter().map(|(_, record, _)| record));
    let has_played = |name: &String| games.iter().any(|it| side_of(name, &it.1).is_some());
    let career = player.filter(has_played).or(players.first().cloned()).map(|name| {
        Career::new(&name, games.iter().map(|(index, record, it)| (*index, record, it.as_ref())))
    });
    json!({ "players": players, "career": career })
}

/// It has an engine of its own, so that no analysis makes a weak level stronger.
fn opponent(engine: &Engine, level: u8, seed: u32) -> Result<Opponent, OptionError> {
    let mut own = engine.fork()?;
    own.apply(Setting::Hash(OPPONENT_HASH_MEGABYTES))?;
    let level = SkillLevel(level.min(SkillLevel::FULL.0));
    // The other levels keep to one thread, so that their seed decides their moves.
    if level == SkillLevel::FULL {
        own.apply(Setting::Threads(engine.options().threads))?;
    }
    Opponent::new(own, level, MOVE_TIME, seed.into())
}

fn adviser(engine: &Engine) -> Result<Opponent, OptionError> {
    opponent(engine, SkillLevel::FULL.0, 0)
}

fn about(engine: &mut Engine) -> Json {
    let level = |level| json!({ "level": level, "elo": SkillLevel(level).elo() });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "levels": (0..=SkillLevel::FULL.0).map(level).collect::<Vec<_>>(),
        "threads": engine.options().threads,
        "table_seeds": engine.tables(Rules::Abapa).max_seeds(),
    })
}

fn book_page(engine: &Engine, game: &Game) -> Vec<Valued> {
    let Some(page) = engine.own_book().map(|book| book.look_up(game)) else {
        return Vec::new();
    };
    let moves: Vec<_> = page.moves().iter().map(|known| known.valued().clone()).collect();
    let mut shown = Valued::all(game, &moves);
    for (valued, known) in shown.iter_mut().zip(page.moves()) {
        valued.positions = Some(known.positions());
    }
    shown
}

fn read_options(rules: Parsed<Rules>, pits: Option<Parsed<Numbering>>) -> ReadOptions {
    ReadOptions::default().with_rules(rules.0).with_numbering(pits.map(|numbering| numbering.0))
}

fn text(answer: impl Serialize) -> Result<String, Refusal> {
    Ok(serde_json::to_string(&answer)?)
}
