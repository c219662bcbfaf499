use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::{Board, Row, Rules, Side};

fn random_board(seeds: u8, rules: Rules, random: &mut ChaCha8Rng) -> Board {
    let mut pits = [[0; 6]; 2];
    (0..seeds).for_each(|_| pits[random.random_range(0..2)][random.random_range(0..6)] += 1);
    Board::new(Row::new(pits[0], 0), Row::new(pits[1], 0), Side::South, rules)
}

#[test]
fn probe_stats() {
    let Ok(dir) = std::env::var("TB") else { return };
    let env = |n: &str| std::env::var(n).unwrap().parse::<u64>().unwrap();
    let tables = Tables::open(dir.as_ref(), Rules::Abapa).0;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for seeds in [3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 16, 20, 24] {
        let t = std::time::Instant::now();
        let (mut costs, mut lost, mut inexact, mut unproven) = (vec![], 0, 0, 0);
        for game in 0..env("GAMES") {
            let mut root = Root::new(random_board(seeds, Rules::Abapa, &mut random));
            let value = tables.probe(root.board).unwrap();
            let start = root.board;
            while root.ending().is_none() {
                if game % 2 == 1 && root.board.mover() == Side::North {
                    root.play(root.moves().choose(&mut random).unwrap());
                    continue;
                }
                let q = Question { moves: root.moves(), lines: 0 };
                let cap = env("CAP");
                let s = solve(&tables, &root, q, |n| n > cap).unwrap();
                costs.push(s.nodes);
                inexact += !s.moves[0].proven.is_exact() as u32;
                unproven += (s.moves[0].proven.low != s.moves[0].lead) as u32;
                root.play(s.moves[0].line[0].pit());
            }
            let end = root.ending().unwrap() + Lead::in_stores(root.board);
            let end = if root.board.mover() == Side::South { end } else { -end };
            if end < value || game % 2 == 0 && end != value {
                lost += 1;
                if lost < 3 {
                    eprintln!(
                        "{:?} {:?} {value:?} {end:?}",
                        start.own().pits(),
                        start.other().pits()
                    );
                }
            }
        }
        costs.sort();
        let q = |f: f64| costs[((costs.len() - 1) as f64 * f) as usize];
        eprintln!(
            "{seeds}: lost {lost} moves {} inexact {inexact} unproven {unproven} q50 {} q90 {} q99 {} max {} ns/node {}",
            costs.len(),
            q(0.5),
            q(0.9),
            q(0.99),
            q(1.0),
            t.elapsed().as_nanos() as u64 / costs.iter().sum::<u64>()
        );
    }
}
