//! How often engines miss the only move that keeps the result. docs/strength.md has the method.

#[path = "support/client.rs"]
mod client;
#[path = "support/games.rs"]
mod games;

use std::{cmp::Reverse, fs, iter, path::PathBuf};

use bonduc::{Move, Position, Tables};
use clap::Parser;
use client::Client;
use games::{plain_engine, seeds_on, self_play, tables_to, with_any_stores};
use indicatif::ProgressIterator;
use rand::{
    Rng, SeedableRng,
    seq::{IteratorRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

/// For each move of the games that the positions come from.
const NODES: u64 = 200;

#[derive(Parser)]
struct Arguments {
    /// Commands of the engines to test
    #[arg(required = true)]
    engines: Vec<String>,
    /// Seeds on the board, 14 or more: those layers have no loops, so entries value moves exactly
    #[arg(long, value_delimiter = ',', default_value = "17,18")]
    seeds: Vec<u8>,
    #[arg(long, default_value_t = 1000)]
    positions: usize,
    /// The limit for each position; give it once, or once for each engine
    #[arg(long, default_value = "movetime 100")]
    go: Vec<String>,
    /// Keeps the positions for later runs, which read it instead of making their own
    #[arg(long)]
    file: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() {
    let arguments = Arguments::parse();
    let (limits, engines) = (arguments.go.len(), arguments.engines.len());
    assert!(limits == 1 || limits == engines, "give --go once, or once for each engine");
    let saved = arguments.file.as_ref().and_then(|file| fs::read_to_string(file).ok());
    let quiz = saved.unwrap_or_else(|| make_quiz(&arguments));
    let questions: Vec<_> =
        quiz.lines().filter_map(|line| line.split_once(' ')).take(arguments.positions).collect();
    let entrants = || arguments.engines.iter().zip(arguments.go.iter().cycle());
    let mut engines: Vec<_> = entrants().map(|(it, go)| (Client::start(it), go, 0)).collect();
    // The engines take turns, so that they all meet the same load on the machine.
    for (position, answer) in questions.iter().progress() {
        for (engine, go, misses) in &mut engines {
            engine.new_game();
            *misses += u32::from(!engine.best_move(position, go).starts_with(answer));
        }
    }
    for ((command, go), (.., misses)) in entrants().zip(engines) {
        let (all, percent) = (questions.len(), 100.0 * f64::from(misses) / questions.len() as f64);
        println!("{misses} missed of {all} ({percent:.2}%) at {go}: {command}");
    }
}

/// Lines of a position and its move, each from a game of its own.
fn make_quiz(Arguments { seeds, positions, file, seed, .. }: &Arguments) -> String {
    let (least, most) = (*seeds.iter().min().unwrap(), *seeds.iter().max().unwrap());
    let (tables, mut engine) = (tables_to(most), plain_engine());
    let random = &mut ChaCha8Rng::seed_from_u64(*seed);
    let from_a_game = || {
        let mut passed = self_play(&mut engine, NODES, least, random).1;
        passed.retain(|(position, _)| seeds.contains(&seeds_on(*position)));
        passed.shuffle(random);
        passed.iter().find_map(|(position, _)| sharpened(*position, &tables, random))
    };
    let questions = iter::repeat_with(from_a_game).flatten().take(*positions);
    let quiz: String = questions.map(|(position, only)| format!("{position} {only}\n")).collect();
    file.iter().for_each(|file| fs::write(file, &quiz).unwrap());
    quiz
}

/// The same pits, with stores such that just one of three or more moves keeps the result.
fn sharpened(at: Position, tables: &Tables, random: &mut impl Rng) -> Option<(Position, Move)> {
    let with_one_move = |position: Position| {
        let result = |chosen| -tables.final_lead(position.play(chosen).unwrap()).unwrap().signum();
        let mut moves: Vec<_> = position.legal_moves().map(|m| (result(m), m)).collect();
        moves.sort_by_key(|&(result, _)| Reverse(result));
        (moves.len() >= 3 && moves[0].0 > moves[1].0).then(|| (position, moves[0].1))
    };
    with_any_stores(at).filter_map(with_one_move).choose(random)
}
