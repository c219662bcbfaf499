//! How well the marks of `review` match the exact results. docs/analysis.md has the method.

#[path = "support/games.rs"]
mod games;

use std::{
    io::Write,
    process::{Command, Stdio},
};

use bonduc::{Control, Engine, Game, Limits, Position, Record, Rules, Tables};
use clap::Parser;
use games::{plain_engine, seeds_on, tables_to};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

/// A mistake or a blunder that keeps the result is fairly marked if it loses so many seeds.
const DEAR: i32 = 4;

#[derive(Parser)]
struct Arguments {
    /// The `bonduc` programs to test
    #[arg(required = true)]
    programs: Vec<String>,
    #[arg(long, default_value_t = 60)]
    games: usize,
    /// Only moves with at most so many seeds on the board count
    #[arg(long, default_value_t = 28)]
    seeds: u8,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// More flags for `review`
    #[arg(last = true)]
    flags: Vec<String>,
}

fn main() {
    let Arguments { programs, games, seeds, seed, flags } = Arguments::parse();
    let (tables, random) = (tables_to(seeds), &mut ChaCha8Rng::seed_from_u64(seed));
    let games: Vec<Game> = (0..).filter_map(|_| late_part(seeds, random)).take(games).collect();
    for program in &programs {
        let (mut moves, mut turns, mut found, mut marks, mut fair) = (0, 0, 0, 0, 0);
        for (game, review) in games.iter().zip(reviews(program, &flags, &games)) {
            for (ply, [best, played]) in exact_leads(game, &tables).into_iter().enumerate() {
                let mark = &review["moves"][ply]["mark"];
                let is_marked = mark == "mistake" || mark == "blunder";
                let is_turn = best.signum() != played.signum();
                moves += 1;
                turns += u32::from(is_turn);
                found += u32::from(is_turn && is_marked);
                marks += u32::from(is_marked);
                fair += u32::from(is_marked && (is_turn || best - played >= DEAR));
            }
        }
        println!(
            "{moves} moves: {found} of {turns} that change the result are marked, \
             and {fair} of {marks} marks are fair: {program}"
        );
    }
}

/// A game between two players of a middling skill level, from where it is down to `seeds` seeds.
fn late_part(seeds: u8, random: &mut impl Rng) -> Option<Game> {
    let mut engine: Engine = plain_engine();
    engine.set_option("SkillLevel", &random.random_range(3..=8).to_string()).unwrap();
    engine.set_option("Seed", &random.random_range(1..1_000_000).to_string()).unwrap();
    let mut game = Game::new(Position::start(Rules::Abapa));
    while let Some(chosen) =
        engine.search(&game, &Limits::default(), &Control::new(), |_| {}).best_move()
    {
        game.play(chosen).unwrap();
        if seeds_on(game.start()) > seeds && seeds_on(game.position()) <= seeds {
            game = Game::new(game.position());
        }
    }
    (seeds_on(game.start()) <= seeds && !game.moves().is_empty()).then_some(game)
}

/// For each move of the game, the final lead of the best move, and of the one played.
fn exact_leads(game: &Game, tables: &Tables) -> Vec<[i32; 2]> {
    let mut so_far = Game::new(game.start());
    let leads = game.moves().iter().map(|&played| {
        let lead = |chosen| {
            let mut next = so_far.clone();
            next.play(chosen).unwrap();
            match next.outcome().filter(|outcome| outcome.ending() == bonduc::Ending::Repetition) {
                Some(outcome) => {
                    let total = |side| f64::from(outcome.total(side)) as i32;
                    total(chosen.side()) - total(!chosen.side())
                }
                None => -tables.final_lead(next.position()).unwrap(),
            }
        };
        let leads = [so_far.legal_moves().map(lead).max().unwrap(), lead(played)];
        so_far.play(played).unwrap();
        leads
    });
    leads.collect()
}

/// With only the built-in tables.
fn reviews(program: &str, flags: &[String], games: &[Game]) -> Vec<Value> {
    let (no_tables, mut file) =
        (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    games.iter().for_each(|game| writeln!(file, "{}", Record::new(game.clone()).to_ogn()).unwrap());
    let mut command = Command::new(program);
    command.args(["review", "--json"]).arg(file.path()).arg("--dir").arg(no_tables.path());
    let output = command.args(flags).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{program} failed");
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}
