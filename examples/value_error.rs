//! How far the values that engines show are from the exact ones. docs/analysis.md has the method.

#[path = "support/client.rs"]
mod client;
#[path = "support/games.rs"]
mod games;

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    iter,
    path::PathBuf,
    process::{Command, Stdio},
};

use bonduc::{Position, Tables};
use clap::Parser;
use client::Client;
use games::{plain_engine, seeds_on, self_play, tables_to, with_any_stores};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom},
};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

/// For each move of the games that the positions come from.
const NODES: u64 = 200;
/// An error of so many seeds would mislead anyone.
const GROSS: f64 = 6.0;

#[derive(Parser)]
struct Arguments {
    /// The `bonduc` programs to test
    #[arg(required = true)]
    programs: Vec<String>,
    /// A heading, then a position, its lead and its moves' leads on each line, as in `A:-2 B:0`,
    /// with tabs between. If it is missing, it is made from the user's tables
    #[arg(long)]
    file: PathBuf,
    #[arg(long, value_delimiter = ',', default_value = "3000,30000,300000")]
    nodes: Vec<u64>,
    #[arg(long, default_value_t = 500)]
    positions: usize,
    /// Seeds on the board in a new file, 14 or more
    #[arg(long, default_value_t = 28)]
    seeds: u8,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Test the protocol's `score cp` of the reply to each move, instead of `analyse`
    #[arg(long)]
    cp: bool,
}

/// A position, and the exact final lead after each move.
type Question<'a> = (&'a str, BTreeMap<&'a str, f64>);

fn main() {
    let arguments = Arguments::parse();
    let text = fs::read_to_string(&arguments.file).unwrap_or_else(|_| make_file(&arguments));
    let questions: Vec<_> = text.lines().skip(1).take(arguments.positions).map(question).collect();
    for &nodes in &arguments.nodes {
        for program in &arguments.programs {
            let test = if arguments.cp { test_scores } else { test_analyses };
            println!("{nodes:>7} nodes: {}: {program}", test(program, nodes, &questions));
        }
    }
}

fn question(line: &str) -> Question<'_> {
    let fields: Vec<_> = line.split('\t').collect();
    let moves = fields[2].split(' ').filter_map(|text| text.split_once(':'));
    (fields[0], moves.map(|(letter, lead)| (letter, lead.parse().unwrap())).collect())
}

fn test_analyses(program: &str, nodes: u64, questions: &[Question<'_>]) -> String {
    let (mut errors, mut brier) = (Vec::new(), 0.0);
    for (analysis, (_, truths)) in analyses(program, nodes, questions).iter().zip(questions) {
        for row in analysis["moves"].as_array().unwrap() {
            let (truth, said) =
                (truths[row["move"].as_str().unwrap()], |at| row[at].as_f64().unwrap());
            errors.push((said("lead") - truth).abs());
            let results = [("win", truth > 0.0), ("draw", truth == 0.0), ("loss", truth < 0.0)];
            brier +=
                results.map(|(at, came)| (said(at) - f64::from(came)).powi(2)).iter().sum::<f64>();
        }
    }
    format!("{}, Brier {:.4}", summary(&errors), brier / errors.len() as f64)
}

/// With only the built-in tables.
fn analyses(program: &str, nodes: u64, questions: &[Question<'_>]) -> Vec<Value> {
    let no_tables = tempfile::tempdir().unwrap();
    let mut input = tempfile::NamedTempFile::new().unwrap();
    questions.iter().for_each(|(position, _)| writeln!(input, "{position}").unwrap());
    let mut command = Command::new(program);
    command
        .args(["analyse", "--json", "--nodes", &nodes.to_string(), "--dir"])
        .arg(no_tables.path());
    let output = command.stdin(input.reopen().unwrap()).stderr(Stdio::inherit()).output().unwrap();
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

fn test_scores(program: &str, nodes: u64, questions: &[Question<'_>]) -> String {
    let (mut engine, mut errors) = (Client::start(program), Vec::new());
    engine.ask("setoption name TablePath value none\nisready", "readyok");
    for (position, truths) in questions {
        for (letter, truth) in truths {
            let commands =
                format!("ucinewgame\nposition fen {position} moves {letter}\ngo nodes {nodes}");
            let said = engine.answers(&commands, "bestmove");
            let score = said.iter().rev().find_map(|line| line.split_once(" cp ")).unwrap().1;
            let hundredths: f64 = score.split(' ').next().unwrap().parse().unwrap();
            errors.push((hundredths / 100.0 + truth).abs());
        }
    }
    summary(&errors)
}

fn summary(errors: &[f64]) -> String {
    let (moves, mean) = (errors.len(), errors.iter().sum::<f64>() / errors.len() as f64);
    let gross = errors.iter().filter(|&&error| error >= GROSS).count() as f64 / moves as f64;
    format!("{moves} moves, mean error {mean:.3}, {:.2}% off by {GROSS} or more", 100.0 * gross)
}

/// Each position comes from a game of its own.
fn make_file(&Arguments { ref file, positions, seeds, seed, .. }: &Arguments) -> String {
    let (tables, mut engine) = (tables_to(seeds), plain_engine());
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let from_a_game = || {
        let passed = self_play(&mut engine, NODES, seeds, random).1.into_iter();
        let (position, _) = passed.filter(|(at, _)| seeds_on(*at) == seeds).choose(random)?;
        let position = on_a_knife_edge(position, &tables, random)?;
        let after = |chosen| {
            format!("{chosen}:{}", -tables.final_lead(position.play(chosen).unwrap()).unwrap())
        };
        let moves: Vec<_> = position.legal_moves().map(after).collect();
        Some(format!("{position}\t{}\t{}\n", tables.final_lead(position)?, moves.join(" ")))
    };
    let rows: String = iter::repeat_with(from_a_game).flatten().take(positions).collect();
    let text = format!("position\tlead\tmoves\n{rows}");
    fs::write(file, &text).unwrap();
    text
}

/// The same pits, with stores such that best play just draws or just wins.
fn on_a_knife_edge(at: Position, tables: &Tables, random: &mut impl Rng) -> Option<Position> {
    let lead = *[0, 2].choose(random)?;
    with_any_stores(at).find(|&position| tables.final_lead(position) == Some(lead))
}
