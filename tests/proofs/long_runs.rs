//! Limits, checkpoints and interruptions of `bonduc solve`.

use crate::home::{Home, assert_has};

const SOLVE: &str = "solve 3-1-2-1-3-1-2-0-1-3-1-1-15-14-S --result --threads 1";

#[test]
fn a_run_goes_on_from_its_checkpoint() {
    let home = Home::new();
    let whole = home.json(&format!("{SOLVE} --infinite"));
    let nodes = whole["nodes"].as_u64().unwrap();
    let half = home.json(&format!("{SOLVE} --nodes {} --checkpoint c", nodes / 2));
    assert!(half["proven"]["result"].is_null());
    let rest = home.feed(&format!("{SOLVE} --infinite --checkpoint c --proof p --json"), "");
    assert_has(&rest.err, "going on from");
    assert_eq!(home.json("check p")["proven"]["result"], whole["proven"]["result"]);
    // With the result in the checkpoint, nothing is left to search.
    let again = home.json(&format!("{SOLVE} --infinite --checkpoint c"));
    assert!(
        again["nodes"].as_u64() < rest.json_lines()[0]["nodes"].as_u64().map(|it| it + nodes / 10)
    );
    home.refuses(&format!("{SOLVE} --moves A --checkpoint c"), "checkpoint of another position");
}

#[test]
fn a_checkpoint_is_refused_with_smaller_tables_than_it_was_made_with() {
    let (home, solve) = (Home::new(), format!("{SOLVE} --nodes 100 --checkpoint c"));
    home.run("tb build --seeds 14 --dir t");
    home.run(&solve);
    home.run(&format!("{solve} --dir t"));
    home.refuses(&solve, "made with tables to 14 seeds");
}

#[test]
fn files_of_release_e7291fa_open() {
    let home = Home::new();
    home.write("p", include_bytes!("../release/e7291fa/proof"));
    let checked = home.json("check p");
    assert_eq!([&checked["moves"], &checked["proven"]["result"]], ["A", "draw"]);

    // From nothing, the 1,100 nodes that the limit leaves would not prove it.
    home.write("c", include_bytes!("../release/e7291fa/prover.checkpoint"));
    let solve = "solve 1-0-2-1-3-1-2-0-1-3-1-1-16-16-S --result --threads 1";
    let resumed = home.feed(&format!("{solve} --nodes 6958 --checkpoint c"), "");
    assert_has(&resumed.err, "going on from 5,858 nodes");
    assert_has(&resumed.out, "a draw");
    assert_has(&home.run(&format!("{solve} --nodes 1100")), "the result is open");
}

#[test]
fn an_open_result_writes_no_proof() {
    let home = Home::new();
    let ran = home.feed("solve --moves F --result --nodes 1000 --proof p", "");
    ran.refusal("no proof was written: the result is open");
    assert_has(&ran.out, "Unproven:");
    assert!(!home.path("p").exists() && !home.path("data").exists());
    home.refuses("solve --proof p", "for one position");
    home.refuses("solve --moves F --proof missing/p", "missing/p");
    home.refuses("solve --moves F --infinite --nodes 5", "cannot be used with");
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_the_same_command_goes_on() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
    };

    use rustix::process::{Pid, Signal, kill_process};

    let home = Home::new();
    let start = || {
        let mut command = home.command("solve --moves F --infinite --threads 1 --hash 8");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        (BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap), child)
    };
    let (mut notes, child) = start();
    assert_has(&notes.next().unwrap(), " nodes: South at least");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_has(&notes.last().unwrap(), "the same command goes on");
    assert_has(str::from_utf8(&child.wait_with_output().unwrap().stdout).unwrap(), "Estimated:");

    // Another question neither takes that checkpoint nor removes it.
    assert_eq!(home.feed("solve --moves F --nodes 1", "").err, "");
    let (mut notes, mut child) = start();
    let first = notes.next().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_has(&first, "going on from");
}

/// Release e7291fa takes over 150,000 nodes on each.
#[test]
fn no_false_move_holds_the_prover_for_long() {
    for position in ["2-0-0-1-5-0-0-2-6-0-0-3-16-13-S", "0-0-1-2-3-0-0-0-4-2-2-5-15-14-N"] {
        let solve = format!("solve {position} --result --threads 1 --nodes 100000");
        assert!(Home::new().json(&solve)["proven"]["result"].is_string(), "{position}");
    }
}
