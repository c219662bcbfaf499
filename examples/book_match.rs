//! What an engine scores from the start position, with its default settings. Each game draws its own
//! node limits, so that the games differ. docs/strength.md has the method.

#[path = "support/client.rs"]
mod client;

use std::collections::HashSet;

use bonduc::{Game, Move, Position, Rules, Side};
use clap::Parser;
use client::Client;
use indicatif::ProgressIterator;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A game's node limit is the usual one times a power of two, drawn from minus this to this.
const SPREAD: f64 = 0.5;

#[derive(Parser)]
struct Arguments {
    /// Commands of the engines to test. All get the same draws of the limits
    #[arg(required = true)]
    engines: Vec<String>,
    /// The opponent's command. It is sent a `Seed` for each game
    #[arg(long)]
    opponent: String,
    #[arg(long, default_value_t = 10_000)]
    nodes: u64,
    #[arg(long, default_value_t = 5000)]
    opponent_nodes: u64,
    #[arg(long, default_value_t = 400)]
    games: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write each game's moves too
    #[arg(long)]
    moves: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let mut opponent = Client::with_book(&arguments.opponent);
    for command in &arguments.engines {
        let mut engine = Client::with_book(command);
        let mut random = ChaCha8Rng::seed_from_u64(arguments.seed);
        let (mut half_points, mut distinct) = (Vec::new(), HashSet::new());
        for number in (0..arguments.games).progress() {
            let (ours, seed) = (Side::ALL[number % 2], random.random_range(1..i32::MAX));
            opponent.ask(&format!("setoption name Seed value {seed}\nisready"), "readyok");
            let nodes = [arguments.opponent_nodes, arguments.nodes]
                .map(|usual| (usual as f64 * random.random_range(-SPREAD..SPREAD).exp2()) as u64);
            let (moves, winner) = play([&mut opponent, &mut engine], nodes, ours);
            half_points.push(winner.map_or(1, |winner| if winner == ours { 2 } else { 0 }));
            if arguments.moves {
                println!("{ours} {} {moves}", f64::from(half_points[number]) / 2.0);
            }
            distinct.insert((ours, moves));
        }
        println!("{}, {} distinct games: {command}", summary(&half_points), distinct.len());
    }
}

/// The opponent comes first in `players` and `nodes`. Gives the moves and the winner.
fn play(mut players: [&mut Client; 2], nodes: [u64; 2], ours: Side) -> (String, Option<Side>) {
    let start = Position::start(Rules::Abapa);
    let (mut game, mut moves) = (Game::new(start), String::new());
    players.iter_mut().for_each(|player| player.new_game());
    loop {
        if let Some(outcome) = game.outcome() {
            return (moves, outcome.winner());
        }
        let turn = usize::from(game.position().mover() == ours);
        let limit = format!("nodes {}", nodes[turn]);
        let answer = players[turn].best_move(&format!("{start} moves {moves}"), &limit);
        let chosen = answer.chars().next().and_then(Move::from_letter).expect("a move");
        game.play(chosen).expect("a legal move");
        moves.push(chosen.letter());
    }
}

/// The score with its 95% interval, and the wins, draws and losses.
fn summary(half_points: &[u8]) -> String {
    let count = |half: u8| half_points.iter().filter(|&&it| it == half).count() as f64;
    let ([losses, draws, wins], games) = ([0, 1, 2].map(count), half_points.len() as f64);
    let score = (wins + draws / 2.0) / games;
    let margin = 1.96 * (((wins + draws / 4.0) / games - score * score) / games).sqrt();
    let [score, margin, lost] = [score, margin, losses / games].map(|share| 100.0 * share);
    format!("{score:.1}% ± {margin:.1}, +{wins} ={draws} -{losses}, {lost:.1}% lost")
}
