//! The engine behind the board, and what it does with each request.

use std::{slice, time::Duration};

use serde::Serialize;
use serde_json::{json, value::Value as Json};

use super::{
    files,
    request::{Played, Request, read_options},
    scene::{Look, Step},
    tree::Refusal,
    values::{Thought, Valued},
};
use crate::{
    analysis::{Puzzle, no_capture_can_happen},
    control::Control,
    engine::{Engine, OptionError, Setting, SkillLevel},
    game::{Game, Outcome, Position, Rules, Side},
    notation::parse_moves,
    play::Opponent,
    search::Limits,
};

const MOVE_TIME: Duration = Duration::from_millis(700);
const OPPONENT_HASH_MEGABYTES: usize = 16;
/// A quarter of the usual, since the search for puzzles follows every review unasked.
const PUZZLE_PROOF_NODES: u64 = 50_000;
const OVER: &str = "the game is over";

/// Answers a request of the board in web/app.
///
/// `request` is a line of JSON, followed by the file that it is about, if any. The reply is a line
/// of JSON with an `answer` or an `error`.
pub fn answer_board(engine: &mut Engine, request: &[u8], control: &Control) -> String {
    let line_end = request.iter().position(|&byte| byte == b'\n').unwrap_or(request.len());
    let file = request.get(line_end + 1..).unwrap_or_default();
    let request = serde_json::from_slice(&request[..line_end]).map_err(Refusal::from);
    match request.and_then(|request| meet(engine, request, file, control)) {
        Ok(answer) => format!("{{\"answer\":{answer}}}"),
        Err(refusal) => json!({ "error": refusal.to_string() }).to_string(),
    }
}

fn meet(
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
        Request::Analyse { game: Played(game), milliseconds, book } => {
            engine.apply(Setting::OwnBook(book))?;
            let analysis = engine.analyse_on(&game, &milliseconds.into(), control, &mut |_| {});
            engine.apply(Setting::OwnBook(true))?;
            let tables = engine.tables(game.position().rules());
            text(Thought::new(&game, &analysis, &tables))
        }
        Request::Prove { game, milliseconds } => {
            text(engine.attempt_proof(&game.0, &milliseconds.into(), control))
        }
        Request::Book { game } => text(book_page(engine, &game.0)),
        Request::Choose { game: Played(mut game), level, seed } => {
            let chosen = opponent(engine, level, seed)?.choose(&game, control).ok_or(OVER)?;
            text(Step::play(&mut game, chosen)?)
        }
        Request::Hint { game: Played(game) } => {
            let best = adviser(engine)?.advise(&game, control).ok_or(OVER)?;
            text(Valued::new(&game, &best, slice::from_ref(&best)))
        }
        Request::Offer { game: Played(game) } => {
            let stopped = Outcome::agreed(game.position().board());
            text(adviser(engine)?.agrees_to(stopped, &game, control))
        }
        Request::Dry { game } => text(no_capture_can_happen(game.0.position())),
        Request::Review { tree, milliseconds } => {
            let review = engine.review(tree.record()?, &milliseconds.into(), control);
            text(engine.show_review(&review, control))
        }
        Request::Puzzles => text(Puzzle::built_in()),
        Request::Find { game } => {
            text(engine.puzzles(&game.0, &Limits::nodes(PUZZLE_PROOF_NODES), control))
        }
    }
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

fn text(answer: impl Serialize) -> Result<String, Refusal> {
    Ok(serde_json::to_string(&answer)?)
}
