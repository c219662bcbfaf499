//! This build beside another, such as the last release, in one run:
//! `BASELINE=path/to/bonduc cargo bench --bench release [JOB]`.

use std::{env, process::Command, time::Instant};

/// A name, the arguments, and how many times each program takes its turn.
const JOBS: [(&str, &str, usize); 3] = [
    ("search", "bench", 15),
    ("tables", "tb build --seeds 28 --dir tables", 1),
    ("solve", "solve 2-2-1-0-0-3-0-1-0-1-2-0-16-20-N", 3),
];

fn main() {
    let Ok(baseline) = env::var("BASELINE") else {
        return eprintln!("Set BASELINE to the program to compare with.");
    };
    let baseline = std::path::absolute(baseline).unwrap();
    let wanted: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, arguments, turns) in JOBS {
        if !wanted.is_empty() && !wanted.iter().any(|word| word == name) {
            continue;
        }
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..turns {
            times[0].push(seconds(Command::new(&baseline), arguments));
            times[1].push(seconds(Command::new(env!("CARGO_BIN_EXE_bonduc")), arguments));
        }
        let [theirs, ours] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[turns / 2]
        });
        println!("{name}: {ours:.3} s beside {theirs:.3} s, {:.2} times as fast", theirs / ours);
    }
}

/// In an empty folder, which is also its home.
fn seconds(mut program: Command, arguments: &str) -> f64 {
    let home = tempfile::tempdir().unwrap();
    program.args(arguments.split(' ')).current_dir(&home).env("XDG_DATA_HOME", home.path());
    let started = Instant::now();
    let output = program.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    started.elapsed().as_secs_f64()
}
