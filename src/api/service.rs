//! The engine behind the board, and what it does with each request.

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{json, value::Value as Json};

use super::{
    exercises, files,
    review::ShownReview,
    scene::{Look, Step},
    sitting::{Moment, Standing, suggested_level},
    tree::{Parsed, Played, Refusal, Tree},
    values::{Question, Valued, move_time},
};
use crate::{
    analysis::{Career, Digest, players_of, side_of},
    control::Control,
    engine::{Engine, OptionError, Setting, SkillLevel},
    game::{Game, Position, Rules, Side},
    notation::{Numbering, ReadOptions, Record, parse_moves},
    play::{Opponent, Purpose, no_capture_can_happen},
    search::Limits,
};

const MOVE_TIME: Duration = Duration::from_millis(700);
const OPPONENT_HASH_MEGABYTES: usize = 16;
/// A weakened level searches a few thousand nodes, in less time than a large table takes to clear.
const WEAKENED_HASH_MEGABYTES: usize = 1;
/// A quarter of the usual, since the search for puzzles follows every review unasked.
const PUZZLE_PROOF_NODES: u64 = 50_000;
const OVER: &str = "the game is over";

#[derive(Deserialize)]
struct Request {
    /// It may have thousands of moves, which would be slow to read as `Fields`.
    tree: Option<Tree>,
    #[serde(flatten)]
    fields: Fields,
}

/// Those of a request, or of a part of one. Reading them one by one takes far less code than a
/// derived type for each request does, which every visitor of the site would download.
#[derive(Deserialize)]
struct Fields(Json);

impl Fields {
    /// A field that is missing counts as null.
    #[inline(never)]
    fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, Refusal> {
        Ok(T::deserialize(&self.0[name])?)
    }

    fn game(&self) -> Result<Game, Refusal> {
        Ok(self.get::<Played>("game")?.0)
    }

    fn record(&self) -> Result<Record, Refusal> {
        let tags: Option<Vec<_>> = self.get("tags")?;
        Ok(Played(self.game()?).with_tags(&tags.unwrap_or_default()))
    }

    fn rules(&self) -> Result<Rules, Refusal> {
        Ok(self.get::<Parsed<_>>("rules")?.0)
    }

    fn read_options(&self) -> Result<ReadOptions, Refusal> {
        let numbering = self.get::<Option<Parsed<Numbering>>>("numbering")?.map(|it| it.0);
        Ok(ReadOptions::default().with_rules(self.rules()?).with_numbering(numbering))
    }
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
    Request { tree, fields: request }: Request,
    file: &[u8],
    control: &Control,
) -> Result<String, Refusal> {
    let tree = || tree.ok_or("the tree of moves is damaged");
    match request.get::<String>("request")?.as_str() {
        "about" => text(about(engine)),
        "look" => text(Look::at(&request.game()?)),
        "line" => text(Step::line(request.game()?, &parse_moves(&request.get::<String>("line")?)?)),
        "grow" => text(tree()?.grow()?),
        "write" => text(tree()?.record()?.to_ogn()),
        "arrange" => {
            let mover = if request.get::<u8>("mover")? == 0 { Side::South } else { Side::North };
            let (pits, stores) = (request.get("pits")?, request.get("stores")?);
            text(Position::new(pits, stores, mover, request.rules()?)?.to_string())
        }
        "list" => text(files::list(file, request.read_options()?, request.get("skip")?)?),
        "read" => text(files::read(file, request.read_options()?, request.get("index")?)?),
        "import" => text(files::import(file, request.read_options()?, request.get("skip")?)),
        "analyse" => text(Question::deserialize(&request.0)?.analyse(engine, control)?),
        "prove" => text(Question::deserialize(&request.0)?.prove(engine, control)),
        "book" => text(book_page(engine, &request.game()?)),
        "sit" => {
            let at = request.get::<Option<Moment>>("at")?.unwrap_or_default();
            text(Standing::after(request.get("sitting")?, request.get("act")?, at)?)
        }
        "suggest" => text(suggested_level(request.get("sittings")?)),
        "choose" => {
            let mut opponent = opponent(engine, request.get("level")?, request.get("seed")?)?;
            let mut game = request.game()?;
            let chosen = opponent.choose(&game, control).ok_or(OVER)?;
            text(Step::play(&mut game, chosen)?)
        }
        "hint" => {
            let game = request.game()?;
            let best = adviser(engine)?.advise(&game, control).ok_or(OVER)?;
            let (chosen, purpose) = (best.first(), Purpose::of(&game, best.pv()));
            text(json!({ "move": chosen.letter(), "from": chosen.place(), "purpose": purpose }))
        }
        "offer" => text(adviser(engine)?.agrees_to_stop(&request.game()?, control)),
        "dry" => text(no_capture_can_happen(request.game()?.position())),
        "review" => {
            let limits = move_time(request.get("milliseconds")?);
            let review = engine.review(tree()?.record()?, &limits, control);
            text(ShownReview::new(engine, &review, control))
        }
        "find" => {
            let (record, limits) = (request.record()?, Limits::nodes(PUZZLE_PROOF_NODES));
            let player: Option<String> = request.get("player")?;
            text(match player.and_then(|player| side_of(&player, &record)) {
                Some(side) => engine.missed_puzzles(&record, side, &limits, control),
                None => engine.puzzles_in(&record, &limits, control),
            })
        }
        "exercises" => text(exercises::read(file, request.get("count")?)?),
        "career" => text(career(request.get("player")?, &request.get::<Vec<_>>("games")?)),
        _ => Err("there is no such request".into()),
    }
}

/// All the players of some games, and the career of one: by default, the one with the most games.
/// A damaged game is left out, and a damaged digest counts as none.
fn career(player: Option<String>, games: &[Fields]) -> Json {
    let read = |(index, game): (usize, &Fields)| {
        Some((index, game.record().ok()?, game.get::<Digest>("digest").ok()))
    };
    let games: Vec<_> = games.iter().enumerate().filter_map(read).collect();
    let players = players_of(games.iter().map(|(_, record, _)| record));
    let has_played = |name: &String| games.iter().any(|it| side_of(name, &it.1).is_some());
    let career = player.filter(has_played).or(players.first().cloned()).map(|name| {
        Career::new(&name, games.iter().map(|(index, record, it)| (*index, record, it.as_ref())))
    });
    json!({ "players": players, "career": career })
}

/// It has an engine of its own, so that no analysis makes a weak level stronger.
fn opponent(engine: &Engine, level: u8, seed: u32) -> Result<Opponent, OptionError> {
    let level = SkillLevel(level.min(SkillLevel::FULL.0));
    // The other levels keep to one thread, so that their seed decides their moves.
    let (megabytes, threads) = match level {
        SkillLevel::FULL => (OPPONENT_HASH_MEGABYTES, engine.options().threads),
        _ => (WEAKENED_HASH_MEGABYTES, 1),
    };
    let mut own = engine.fork_with_hash(megabytes)?;
    own.apply(Setting::Threads(threads))?;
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
