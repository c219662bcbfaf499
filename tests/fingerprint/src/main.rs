//! Checks the network's kernels and names them, then prints each search of `bonduc bench`.
//!
//! It needs only the core, so it compiles for another processor far sooner than the tests do.

use std::error::Error;

use bonduc::{BENCH_DEPTH, Engine, Network, bench};

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", Network::check_kernels()?.join(" "));
    let mut engine = Engine::new()?;
    engine.set_option("TablePath", "none")?;
    for (position, best) in bench(&mut engine, BENCH_DEPTH) {
        let line: String = best.line.iter().map(ToString::to_string).collect();
        println!("{position} {} nodes {line}", best.nodes);
    }
    Ok(())
}
