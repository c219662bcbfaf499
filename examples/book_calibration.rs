//! The chances that the book shows, against what comes of deep games. It needs tables to 28 seeds.

#[path = "support/games.rs"]
mod games;

use std::{collections::BTreeMap, fs, io::Write, path::PathBuf};

use bonduc::{
    Control, Engine, Game, Limits, Position, ReadOptions, Rules, Source, Tables, ValuedMove,
};
use clap::Parser;
use games::{plain_engine, tables_to};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// At each ply of a walk through the book: the chance to end it, and to take any move, not the best.
const STOP: f64 = 0.1;
const STRAY: f64 = 0.25;

#[derive(Parser)]
struct Arguments {
    /// A line of the book and its last mover's result, 1, 0.5 or 0, on each line. Games are added
    #[arg(long)]
    file: PathBuf,
    /// Games to add
    #[arg(long, default_value_t = 0)]
    games: u64,
    #[arg(long, default_value_t = 50_000)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() {
    let arguments = Arguments::parse();
    let mut reader = plain_engine();
    reader.set_option("OwnBook", "true").unwrap();
    if arguments.games > 0 {
        add_games(&arguments, &mut reader);
    }

    // By class: the games, then the said and the true score, and the said and the true draws.
    let mut classes = BTreeMap::<&str, [f64; 5]>::new();
    let mut brier = Vec::new();
    let text = fs::read_to_string(&arguments.file).unwrap();
    let games = text.lines().filter_map(|line| line.split_once(' '));
    let games: Vec<(&str, f64)> = games.map(|(moves, it)| (moves, it.parse().unwrap())).collect();
    for &(moves, result) in &games {
        let value = said(&mut reader, moves).value();
        let (value, result) =
            if value.score() < 0.5 { (-value, 1.0 - result) } else { (value, result) };
        let wdl = value.chances();
        let [win, draw, loss] = [wdl.win, wdl.draw, wdl.loss].map(|it| f64::from(it) / 1000.0);
        let happened = |wanted: f64| f64::from(u8::from(result == wanted));
        let errors = [win - happened(1.0), draw - happened(0.5), loss - happened(0.0)];
        brier.push(errors.iter().map(|error| error * error).sum::<f64>());
        let class = match value.score() {
            _ if wdl.win == wdl.loss => "level",
            ..0.65 => "to 65%",
            ..0.8 => "to 80%",
            ..0.92 => "to 92%",
            _ => "to 99%",
        };
        let game = [1.0, value.score(), result, draw, happened(0.5)];
        classes.entry(class).or_default().iter_mut().zip(game).for_each(|(sum, it)| *sum += it);
    }
    println!("class   games  score said  true  draws said  true");
    for (class, [games, sums @ ..]) in classes {
        let [said, score, said_draws, draws] = sums.map(|sum| 100.0 * sum / games);
        println!("{class:7}{games:6}{said:11.0}%{score:5.0}%{said_draws:11.0}%{draws:5.0}%");
    }
    println!("Brier score {:.3}", brier.iter().sum::<f64>() / brier.len() as f64);
}

fn add_games(arguments: &Arguments, reader: &mut Engine) {
    let (mut player, tables) = (Engine::new().unwrap(), tables_to(28));
    let mut random = ChaCha8Rng::seed_from_u64(arguments.seed);
    let mut file = fs::File::options().create(true).append(true).open(&arguments.file).unwrap();
    for _ in 0..arguments.games {
        let game = walk(reader, &mut random);
        let line: String = game.moves().iter().map(|chosen| chosen.letter()).collect();
        // Equal limits would replay the same game from the same line.
        let nodes = random.random_range(arguments.nodes * 3 / 4..=arguments.nodes * 5 / 4);
        writeln!(file, "{line} {}", play_out(&mut player, &tables, game, nodes)).unwrap();
    }
}

/// Best first.
fn book_moves(reader: &mut Engine, game: &Game) -> Vec<ValuedMove> {
    let analysis = reader.analyse(game, &Limits::nodes(1), &Control::new(), |_| {});
    let mut moves = analysis.moves().to_vec();
    moves.retain(|it| it.value().source() == Source::Book);
    moves
}

fn said(reader: &mut Engine, moves: &str) -> ValuedMove {
    let mut game = Game::read(moves, ReadOptions::default()).unwrap();
    let last = game.undo().unwrap();
    book_moves(reader, &game).into_iter().find(|it| it.first() == last).unwrap()
}

/// A line such as someone who studies the book might follow. Its last move is not proven.
fn walk(reader: &mut Engine, random: &mut impl Rng) -> Game {
    let (mut game, mut is_estimate) = (Game::new(Position::start(Rules::Abapa)), false);
    loop {
        let mut moves = book_moves(reader, &game);
        let Some(best) = moves.first().map(|it| it.value().score()) else {
            return if is_estimate { game } else { walk(reader, random) };
        };
        if !random.random_bool(STRAY) {
            moves.retain(|it| it.value().score() == best);
        }
        let chosen = moves.choose(random).unwrap();
        game.play(chosen.first()).unwrap();
        is_estimate = chosen.value().result().is_none();
        if is_estimate && random.random_bool(STOP) {
            return game;
        }
    }
}

/// The last mover's result. A capture that leads into the tables settles it.
fn play_out(player: &mut Engine, tables: &Tables, mut game: Game, nodes: u64) -> f64 {
    let side = !game.position().mover();
    let score = |winner| [0.0, 1.0][usize::from(winner == side)];
    player.new_game();
    loop {
        let (position, mover) = (game.position(), game.position().mover());
        if let Some(outcome) = game.outcome() {
            return outcome.winner().map_or(0.5, score);
        }
        if let Some(lead) = tables.final_lead(position) {
            return if lead == 0 { 0.5 } else { score(if lead > 0 { mover } else { !mover }) };
        }
        let analysis = player.search(&game, &Limits::nodes(nodes), &Control::new(), |_| {});
        game.play(analysis.best_move().unwrap()).unwrap();
    }
}
