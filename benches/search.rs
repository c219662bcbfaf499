//! A search of the start position, on one thread and on two.

use bonduc::{Control, Engine, Game, Limits, Position, Rules};
use criterion::{Criterion, Throughput};

fn main() {
    const NODES: u64 = 200_000;
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(NODES));
    let game = Game::new(Position::start(Rules::Abapa));
    for threads in ["1", "2"] {
        let mut engine = Engine::new().unwrap();
        engine.set_option("TablePath", "none").unwrap();
        engine.set_option("Threads", threads).unwrap();
        group.bench_function(format!("Threads={threads}"), |b| {
            b.iter(|| {
                engine.new_game();
                engine.search(&game, &Limits::nodes(NODES), &Control::new(), |_| {})
            });
        });
    }
    group.finish();
    criterion.final_summary();
}
