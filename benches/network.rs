//! The network on the boards of random games, with each kernel that the processor can run.

use bonduc::{Game, Network, Position, Rules};
use criterion::{Criterion, Throughput};
use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

fn main() {
    let (mut random, mut positions) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    while positions.len() < 10_000 {
        let mut game = Game::new(Position::start(Rules::Abapa));
        while let Some(chosen) = game.legal_moves().choose(&mut random) {
            positions.push(game.position());
            game.play(chosen).unwrap();
        }
    }
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("network");
    group.throughput(Throughput::Elements(positions.len() as u64));
    for (kernel, network) in Network::built_in().on_each_kernel() {
        let leads = || positions.iter().map(|&position| network.evaluate(position).lead);
        group.bench_function(kernel, |b| b.iter(|| leads().sum::<f32>()));
    }
    group.finish();
    criterion.final_summary();
}
