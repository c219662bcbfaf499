//! Looking up scattered boards: in the built-in tables, and in the largest of the user's own.

#[path = "../tests/endgame/boards.rs"]
mod boards;

use bonduc::{Position, Rules, Side, Tables, default_directory};
use criterion::{Criterion, Throughput};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const BOARDS: usize = 1 << 20;

fn main() {
    let built_in = Tables::built_in(Rules::Abapa);
    let own = default_directory().map(|folder| Tables::open(&folder, Rules::Abapa).0);
    let own = own.filter(|own| own.max_seeds() > built_in.max_seeds());
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("probe");
    group.throughput(Throughput::Elements(BOARDS as u64)).sample_size(10);
    for tables in [built_in].into_iter().chain(own) {
        let (seeds, mut random) = (tables.max_seeds(), ChaCha8Rng::seed_from_u64(1));
        let position = |_| {
            let pits = boards::random_pits(seeds, &mut random);
            Position::new(pits, [0, 48 - seeds], Side::South, Rules::Abapa).unwrap()
        };
        let positions: Vec<_> = (0..BOARDS).map(position).collect();
        group.bench_function(format!("{seeds} seeds"), |b| {
            b.iter(|| tables.final_leads(&positions).unwrap());
        });
        group.bench_function(format!("{seeds} seeds, one by one"), |b| {
            b.iter(|| positions.iter().filter_map(|&at| tables.final_lead(at)).sum::<i32>());
        });
    }
    group.finish();
    criterion.final_summary();
}
