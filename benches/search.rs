//! A search of the start position, on one thread and on two, and with a transposition table that
//! fits the cache and one that does not.

use bonduc::{Control, Engine, Game, Limits, Position, Rules};
use criterion::{Criterion, Throughput};

fn main() {
    const NODES: u64 = 200_000;
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(NODES));
    let game = Game::new(Position::start(Rules::Abapa));
    for (option, value) in [("Threads", "1"), ("Threads", "2"), ("Hash", "1"), ("Hash", "256")] {
        let mut engine = Engine::new().unwrap();
        engine.set_option("TablePath", "none").unwrap();
        engine.set_option(option, value).unwrap();
        group.bench_function(format!("{option}={value}"), |b| {
            b.iter(|| {
                engine.new_game();
                engine.search(&game, &Limits::nodes(NODES), &Control::new(), |_| {})
            });
        });
    }
    group.finish();
    criterion.final_summary();
}
