//! Whether the reported chances and leads come true, in games and by the tables.
//!
//! `cargo run --release --example calibration -- [GAMES [NODES]]` uses the user's tables as the truth.

#[path = "support/games.rs"]
mod games;

use std::collections::BTreeMap;

use bonduc::{Info, Tables};
use games::{plain_engine, self_play, tables_to};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// What was said and what came true, summed in bins of what was said.
#[derive(Default)]
struct Bins(BTreeMap<i32, [f64; 3]>);

impl Bins {
    fn add(&mut self, bin: i32, said: f64, truth: f64) {
        let [count, all_said, all_true] = self.0.entry(bin).or_default();
        (*count, *all_said, *all_true) = (*count + 1.0, *all_said + said, *all_true + truth);
    }

    fn print(&self, title: &str) {
        println!("{title}\n{:>8} {:>8} {:>8}", "said", "true", "cases");
        for [count, said, truth] in self.0.values() {
            println!("{:>8.2} {:>8.2} {count:>8}", said / count, truth / count);
        }
    }
}

#[derive(Default)]
struct Record {
    wins: Bins,
    draws: Bins,
    leads: Bins,
}

impl Record {
    fn add(&mut self, info: &Info, final_lead: i32) {
        let wdl = info.wdl.unwrap();
        let chances = [(&mut self.wins, wdl.win, 1), (&mut self.draws, wdl.draw, 0)];
        for (bins, chance, sign) in chances {
            let came_true = f64::from(final_lead.signum() == sign);
            bins.add(chance.min(999) as i32 / 200, f64::from(chance) / 10.0, 100.0 * came_true);
        }
        let bin = (info.lead + 200).div_euclid(400).clamp(-2, 2);
        self.leads.add(bin, f64::from(info.lead) / 100.0, final_lead.into());
    }

    fn print(&self, truth: &str) {
        self.wins.print(&format!("Wins in percent, {truth}"));
        self.draws.print(&format!("Draws in percent, {truth}"));
        self.leads.print(&format!("Final leads in seeds, {truth}"));
    }
}

fn main() {
    let words = std::env::args().skip(1);
    let mut numbers = words.map(|word| word.parse::<u64>().expect("a whole number"));
    let (games, nodes) = (numbers.next().unwrap_or(1000), numbers.next().unwrap_or(2000));
    let (tables, mut engine) = (tables_to(0), plain_engine());
    let built_in = Tables::built_in(tables.rules());
    let (mut by_games, mut by_tables) = (Record::default(), Record::default());
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..games {
        let (game, searched) = self_play(&mut engine, nodes, built_in.max_seeds() + 1, &mut random);
        // A game that a majority ended early has no final lead, unless the tables hold it.
        let end = game.position();
        let Some(last_lead) = tables.final_lead(end) else { continue };
        for (position, info) in &searched {
            by_games
                .add(info, if position.mover() == end.mover() { last_lead } else { -last_lead });
            tables.final_lead(*position).into_iter().for_each(|lead| by_tables.add(info, lead));
        }
    }
    by_games.print("against games");
    by_tables.print(&format!("against tables to {} seeds", tables.max_seeds()));
}
