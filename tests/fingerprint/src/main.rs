//! Checks the network's kernels and names them, then prints each search of `bonduc bench`.
//!
//! It needs only the core, so it compiles for another processor far sooner than the tests do.

use std::error::Error;

use bonduc::internals::{BENCH_DEPTH, bench, check_kernels};

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", check_kernels()?.join(" "));
    for (position, best) in bench(BENCH_DEPTH, 1)? {
        let line: String = best.line.iter().map(ToString::to_string).collect();
        println!("{position} {} nodes {line}", best.nodes);
    }
    Ok(())
}
