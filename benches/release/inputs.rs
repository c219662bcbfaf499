//! The files that the jobs read. They are drawn from a seed, and both builds get the same.

use std::ops::RangeInclusive;

use bonduc::{Control, Engine, Game, Limits, Position, Record, Rules, Side};
use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

/// A file's name and contents.
pub type Input = (&'static str, Vec<u8>);

pub fn all() -> Vec<Input> {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut engine = Engine::new().unwrap();
    engine.set_option("TablePath", "none").unwrap();
    let played: Vec<_> = (0..200).map(|_| game(Some(&mut engine), random)).collect();
    let many: Vec<_> = (0..5_000).map(|_| game(None, random)).collect();
    let from_play =
        |seeds| played.iter().filter_map(move |game| Some(until(game, &seeds)?.position()));
    let middles: Vec<_> = from_play(26..=30).take(40).collect();
    let [small, plain, large] = [4..=13, 14..=24, 25..=32].map(|seeds| scattered(seeds, 200_000));
    let long = played.iter().find(|game| game.moves().len() >= 100).unwrap();
    let middle = opening(long, 30);
    let endgames = played.iter().filter_map(|game| until(game, &(14..=24))).take(20);
    let endgames = endgames.chain(plain[..20].iter().copied().map(Game::new));
    let texts = [
        ("game.ogn", ogn(std::slice::from_ref(long))),
        ("games.ogn", ogn(&played[..10])),
        ("many.ogn", ogn(&many)),
        ("middles.txt", lines(&middles)),
        ("13-seeds.txt", lines(&small[..200])),
        ("24-seeds.txt", lines(&plain[..150])),
        ("32-seeds.txt", lines(&large[..100])),
        ("24-from-play.txt", lines(&Vec::from_iter(from_play(14..=24).take(150)))),
        ("32-from-play.txt", lines(&Vec::from_iter(from_play(25..=32).take(100)))),
        ("many-13.txt", lines(&small)),
        ("many-24.txt", lines(&plain)),
        ("many-32.txt", lines(&large)),
        ("ready.uci", "uci\nisready\n".to_owned()),
        ("middles.uci", searches(&middles)),
        ("24-seeds.uci", searches(&plain[..150])),
        ("GAME", as_played(&middle).to_string()),
        ("PLAYED", as_played(long).to_string()),
        ("ENDGAMES", endgames.map(|game| as_played(&game).to_string() + "\n").collect()),
        ("TREE", tree(std::slice::from_ref(long)).to_string()),
        ("LARGE_TREE", tree(&many[..150]).to_string()),
    ];
    let arrays = [("13-seeds.rows", rows(&small)), ("24-seeds.rows", rows(&plain))];
    texts.map(|(name, text)| (name, text.into_bytes())).into_iter().chain(arrays).collect()
}

/// A quick game of the engine's with some random moves, or of only those.
fn game(mut engine: Option<&mut Engine>, random: &mut impl Rng) -> Game {
    let mut game = Game::new(Position::start(Rules::Abapa));
    while let Some(any) = game.legal_moves().choose(random) {
        let is_random = game.moves().len() < 4 || random.random_bool(0.04);
        let chosen = engine.as_mut().filter(|_| !is_random).map_or(any, |engine| {
            engine.search(&game, &Limits::nodes(100), &Control::new(), |_| {}).best_move().unwrap()
        });
        game.play(chosen).unwrap();
    }
    game
}

fn opening(game: &Game, plies: usize) -> Game {
    let mut game = game.clone();
    while game.moves().len() > plies {
        game.undo();
    }
    game
}

/// The game up to its first position with so many seeds in the pits, unless that is its last.
fn until(game: &Game, seeds: &RangeInclusive<u8>) -> Option<Game> {
    let mut openings = (0..game.moves().len()).map(|plies| opening(game, plies));
    openings.find(|it| seeds.contains(&it.position().pits().iter().sum()))
}

/// Each number of seeds takes its turn.
fn scattered(seeds: RangeInclusive<u8>, count: usize) -> Vec<Position> {
    let sample = |seeds| Position::sample(seeds, Rules::Abapa, seeds.into()).unwrap();
    let mut layers: Vec<_> = seeds.map(sample).collect();
    (0..layers.len()).cycle().take(count).map(|at| layers[at].next().unwrap()).collect()
}

fn lines(positions: &[Position]) -> String {
    positions.iter().map(|position| format!("{position}\n")).collect()
}

/// As Python's batches hold them.
fn rows(positions: &[Position]) -> Vec<u8> {
    let row = |it: &Position| {
        let rest = [it.store(Side::South), it.store(Side::North), it.mover() as u8];
        it.pits().into_iter().chain(rest)
    };
    positions.iter().flat_map(row).collect()
}

fn searches(positions: &[Position]) -> String {
    positions.iter().map(|position| format!("position fen {position}\ngo nodes 20000\n")).collect()
}

fn ogn(games: &[Game]) -> String {
    games.iter().map(|game| Record::new(game.clone()).to_ogn() + "\n").collect()
}

fn as_played(game: &Game) -> Value {
    let moves: String = game.moves().iter().map(|chosen| chosen.letter()).collect();
    json!({ "rules": "abapa", "start": game.start().to_string(), "moves": moves })
}

/// As the board holds a game. All but the first are variations from the start.
fn tree(games: &[Game]) -> Value {
    let moves = games.iter().flat_map(|game| (1..).zip(game.moves()));
    let entries = moves.map(|(ply, chosen)| json!({ "ply": ply, "move": chosen.letter() }));
    let entries: Vec<_> = [json!({ "ply": 0 })].into_iter().chain(entries).collect();
    json!({ "rules": "abapa", "tags": [], "entries": entries })
}
