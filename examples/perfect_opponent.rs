//! How often engines lose a drawn position to an opponent that has the tables, and that sets them
//! the hardest problems. docs/strength.md has the method.

#[path = "support/client.rs"]
mod client;
#[path = "support/games.rs"]
mod games;

use std::iter;

use bonduc::{Game, Move, Position, Rules, Tables};
use clap::Parser;
use client::Client;
use games::{plain_engine, seeds_on, self_play, tables_to, with_any_stores};
use indicatif::ProgressIterator;
use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

/// For each move of the games that the positions come from.
const NODES: u64 = 200;
/// The opponent looks at the ways to hold through so many of the engine's moves.
const FORESIGHT: u32 = 3;

#[derive(Parser)]
struct Arguments {
    /// Commands of the engines to test
    #[arg(required = true)]
    engines: Vec<String>,
    /// Seeds on the board at the start
    #[arg(long, default_value_t = 32)]
    seeds: u8,
    #[arg(long, default_value_t = 1000)]
    positions: usize,
    /// The limit for each move
    #[arg(long, default_value = "movetime 10")]
    go: String,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() {
    let arguments = Arguments::parse();
    let built_in_seeds = Tables::built_in(Rules::Abapa).max_seeds();
    let opponent = Opponent { tables: tables_to(arguments.seeds), built_in_seeds };
    let starts = opponent.drawn_positions(&arguments);
    let mut engines: Vec<_> = arguments.engines.iter().map(|it| (Client::start(it), 0)).collect();
    for &start in starts.iter().progress() {
        for (engine, losses) in &mut engines {
            *losses += u32::from(opponent.beats(engine, start, &arguments.go));
        }
    }
    for (command, (_, losses)) in arguments.engines.iter().zip(engines) {
        let (all, percent) = (starts.len(), 100.0 * f64::from(losses) / starts.len() as f64);
        println!("{losses} lost of {all} ({percent:.1}%): {command}");
    }
}

struct Opponent {
    tables: Tables,
    /// From here on the engines have tables too, and the draw is safe.
    built_in_seeds: u8,
}

impl Opponent {
    /// Each from a game of its own, with the stores dealt anew.
    fn drawn_positions(
        &self,
        &Arguments { seeds, positions, seed, .. }: &Arguments,
    ) -> Vec<Position> {
        let (mut engine, random) = (plain_engine(), &mut ChaCha8Rng::seed_from_u64(seed));
        let from_a_game = || {
            let passed = self_play(&mut engine, NODES, seeds, random).1;
            let boards = passed.iter().map(|&(at, _)| at).filter(|&at| seeds_on(at) == seeds);
            boards.flat_map(with_any_stores).filter(|&at| self.is_drawn(at)).choose(random)
        };
        iter::repeat_with(from_a_game).flatten().take(positions).collect()
    }

    /// The engine moves first. The game ends as soon as the tables say that it has gone wrong.
    fn beats(&self, engine: &mut Client, start: Position, limit: &str) -> bool {
        let mut game = Game::new(start);
        engine.new_game();
        while game.outcome().is_none() && seeds_on(game.position()) > self.built_in_seeds {
            let position = game.position();
            let chosen = if position.mover() == start.mover() {
                let moves: String = game.moves().iter().map(|played| played.letter()).collect();
                let answer = engine.best_move(&format!("{start} moves {moves}"), limit);
                answer.chars().next().and_then(Move::from_letter)
            } else {
                self.hardest(position, FORESIGHT).map(|(chosen, _)| chosen)
            };
            game.play(chosen.expect("a move")).expect("a legal move");
            if !self.is_drawn(game.position()) {
                return true;
            }
        }
        // The tables know nothing of a repetition, which may end the game unevenly.
        game.outcome().is_some_and(|outcome| outcome.winner() == Some(!start.mover()))
    }

    /// The move that keeps the draw and leaves the least chance to hold it, with that chance.
    fn hardest(&self, position: Position, foresight: u32) -> Option<(Move, f64)> {
        let chances = self
            .draws(position)
            .map(|(chosen, next)| (chosen, self.chance_to_hold(next, foresight)));
        chances.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The chance that so many random moves all keep the draw.
    fn chance_to_hold(&self, position: Position, moves: u32) -> f64 {
        let choices = position.legal_moves().count();
        if moves == 0 || choices == 0 {
            return 1.0;
        }
        let after = |(_, next)| self.hardest(next, moves - 1).map_or(1.0, |(_, chance)| chance);
        self.draws(position).map(after).sum::<f64>() / choices as f64
    }

    fn draws(&self, position: Position) -> impl Iterator<Item = (Move, Position)> {
        let played = move |chosen| Some((chosen, position.play(chosen).ok()?));
        position.legal_moves().filter_map(played).filter(|&(_, next)| self.is_drawn(next))
    }

    fn is_drawn(&self, position: Position) -> bool {
        self.tables.final_lead(position) == Some(0)
    }
}
