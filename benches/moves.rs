//! Move generation and play.

use std::hint::black_box;

use bonduc::{Position, Rules};
use criterion::{Criterion, Throughput};

fn main() {
    const DEPTH: u8 = 7;
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("perft");
    for rules in [Rules::Abapa, Rules::Awari] {
        let start = Position::start(rules);
        group.throughput(Throughput::Elements(start.perft(DEPTH)));
        group.bench_function(rules.to_string(), |b| b.iter(|| black_box(start).perft(DEPTH)));
    }
    group.finish();
    criterion.final_summary();
}
