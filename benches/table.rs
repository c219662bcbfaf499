//! The transposition table, at a size that fits the cache and at one that doesn't.

use bonduc::internals::TableExercise;
use criterion::{Criterion, Throughput};

fn main() {
    const KEYS: u64 = 10_000;
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("probe and store");
    group.throughput(Throughput::Elements(KEYS));
    for megabytes in [1, 256] {
        let mut exercise = TableExercise::new(megabytes);
        group.bench_function(format!("{megabytes} MB"), |b| b.iter(|| exercise.run(KEYS)));
    }
    group.finish();
    criterion.final_summary();
}
