//! Whether the shown chances and leads come true, in games and by the user's tables.
//! docs/analysis.md has the method.

#[path = "support/games.rs"]
mod games;

use std::collections::BTreeMap;

use bonduc::{Tables, Value};
use clap::Parser;
use games::{plain_engine, self_play, tables_to};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

#[derive(Parser)]
struct Arguments {
    #[arg(default_value_t = 3000)]
    games: u32,
    /// For each move
    #[arg(default_value_t = 2000)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// For each band of what was said, and each game: the cases, and the sums of what was said and of
/// what came true.
#[derive(Default)]
struct Bands(BTreeMap<i32, BTreeMap<u32, [f64; 3]>>);

impl Bands {
    fn add(&mut self, band: i32, game: u32, said: f64, truth: f64) {
        let [cases, all_said, all_true] = self.0.entry(band).or_default().entry(game).or_default();
        (*cases, *all_said, *all_true) = (*cases + 1.0, *all_said + said, *all_true + truth);
    }

    /// The positions of one game share its result, so the standard error is taken over games.
    fn print(&self, title: &str) {
        println!("{title}\n    said     true    error    cases    games");
        for games in self.0.values() {
            let [cases, said, truth] =
                [0, 1, 2].map(|at| games.values().map(|it| it[at]).sum::<f64>());
            let (said, truth) = (said / cases, truth / cases);
            let squares = games.values().map(|[n, s, t]| (t - s - n * (truth - said)).powi(2));
            let error = squares.sum::<f64>().sqrt() / cases;
            println!("{said:8.2} {truth:8.2} {error:8.2} {cases:8} {:8}", games.len());
        }
    }
}

#[derive(Default)]
struct Tally {
    wins: Bands,
    draws: Bands,
    leads: Bands,
}

impl Tally {
    /// Only the sign of `lead` counts.
    fn add_result(&mut self, game: u32, value: Value, lead: i32) {
        let wdl = value.chances();
        for (bands, chance, sign) in [(&mut self.wins, wdl.win, 1), (&mut self.draws, wdl.draw, 0)]
        {
            let came_true = 100.0 * f64::from(lead.signum() == sign);
            bands.add(chance.min(999) as i32 / 200, game, f64::from(chance) / 10.0, came_true);
        }
    }

    fn add_lead(&mut self, game: u32, value: Value, lead: i32) {
        let band = ((value.lead() / 4.0).round() as i32).clamp(-2, 2);
        self.leads.add(band, game, value.lead(), lead.into());
    }

    fn print(&self, truth: &str) {
        self.wins.print(&format!("Wins in percent, {truth}"));
        self.draws.print(&format!("Draws in percent, {truth}"));
        self.leads.print(&format!("Final leads in seeds, {truth}"));
    }
}

fn main() {
    let Arguments { games, nodes, seed } = Arguments::parse();
    let tables = tables_to(0);
    let least_seeds = Tables::built_in(tables.rules()).max_seeds() + 1;
    let play = |engine: &mut _, number: u32| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(number.into());
        self_play(engine, nodes, least_seeds, &mut random)
    };
    let played: Vec<_> = (0..games).into_par_iter().map_init(plain_engine, play).collect();
    let (mut by_games, mut by_tables) = (Tally::default(), Tally::default());
    for (number, (game, searched)) in (0..).zip(played) {
        let end = game.position();
        // A game that ended above the tables has a result, but no final lead.
        let final_lead = tables.final_lead(end);
        let result = match game.outcome() {
            Some(outcome) => {
                outcome.winner().map_or(0, |side| if side == end.mover() { 1 } else { -1 })
            }
            None => tables.final_lead(end).expect("the game went on until the tables"),
        };
        for (position, info) in &searched {
            let (value, sign) =
                (info.value(), if position.mover() == end.mover() { 1 } else { -1 });
            by_games.add_result(number, value, sign * result);
            if let Some(lead) = final_lead {
                by_games.add_lead(number, value, sign * lead);
            }
            if let Some(lead) = tables.final_lead(*position) {
                by_tables.add_result(number, value, lead);
                by_tables.add_lead(number, value, lead);
            }
        }
    }
    by_games.print("against games");
    by_tables.print(&format!("against tables to {} seeds", tables.max_seeds()));
}
