//! Building tables, and what happens when that is cut short or a file is bad.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::Stdio,
};

use crate::{
    formats::{contents, table_file},
    home::{Home, assert_has},
};

pub const AWARI: &str = "--rules awari --dir t";

pub fn with_awari_tables(seeds: u8) -> Home {
    let home = Home::new();
    home.run(&format!("tb build --seeds {seeds} {AWARI}"));
    home
}

#[test]
fn the_engine_finds_tables_in_the_data_directory() {
    let home = Home::new();
    let built = home.feed("tb build --seeds 14", "");
    assert_has(&built.err, "MB of disk");
    assert!(home.path("data/bonduc/tables/abapa-14.tb").exists());
    let script = "position fen 1-2-0-1-1-1-0-3-3-0-1-1-17-17-S\ngo depth 1";
    let is_proven = |flags: &str| {
        let answer = home.feed(&format!("--option UCI_ShowWDL=true {flags}"), script).success();
        let chances = answer.split(" wdl ").nth(1).unwrap();
        chances.split(' ').take(3).any(|chance| chance == "1000")
    };
    assert!(is_proven("") && !is_proven("--option TablePath=none"));
}

#[test]
fn a_build_that_cannot_fit_is_refused() {
    Home::new().refuses("tb build --seeds 48", "not enough");
    Home::new().refuses("tb build --seeds 49", "48");
}

#[test]
fn a_killed_build_goes_on_from_its_finished_layers() {
    let home = Home::new();
    let mut build = home.command(&format!("tb build --seeds 17 {AWARI}"));
    let mut child = build.stderr(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut report = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(report.any(|line| line.unwrap().starts_with("10 seeds: 352,716")));
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = home.feed(&format!("tb build --seeds 14 {AWARI}"), "");
    assert!(!resumed.err.contains("10 seeds") && !resumed.err.contains("again"), "{}", resumed.err);
    assert_has(&home.run(&format!("tb verify --from 14 {AWARI}")), "14 seeds: ok");
}

#[test]
#[cfg(unix)]
fn a_full_disk_loses_no_finished_layer() {
    use crate::home::{PROGRAM, Ran};

    let home = Home::new();
    let mut limited = home.program("bash");
    let script = format!("trap '' XFSZ; ulimit -f 300; exec \"$0\" tb build --seeds 12 {AWARI}");
    limited.args(["-c", &script, PROGRAM]);
    Ran::of(limited, b"").refusal("stopped at 11 seeds");
    assert!(home.path("t/awari-10.tb").exists() && !home.path("t/awari-11.tb").exists());
    home.run(&format!("tb build --seeds 12 {AWARI}"));
    assert_has(&home.run(&format!("tb verify --from 9 {AWARI}")), "12 seeds: ok");
}

#[test]
fn a_second_build_in_the_folder_is_refused() {
    let home = with_awari_tables(9);
    let lock = File::open(home.path("t/.awari.lock")).unwrap();
    lock.lock().unwrap();
    home.refuses(&format!("tb build --seeds 10 {AWARI}"), "another build");
    assert!(!home.path("t/awari-10.tb").exists());
}

#[test]
fn a_bad_file_is_named_and_the_engine_plays_on() {
    let home = with_awari_tables(10);
    let good = home.bytes("t/awari-10.tb");
    let newer = table_file(4, contents(&good));
    for (contents, cause) in [
        (good[..1000].to_vec(), "truncated"),
        (Vec::new(), "truncated"),
        (b"a shopping list".repeat(9), "not a Bonduc table"),
        (newer, "newer Bonduc"),
        (home.bytes("t/awari-09.tb"), "not the awari table for 10 seeds"),
    ] {
        home.write("t/awari-10.tb", contents);
        let script = "isready\nposition fen 1-0-0-1-1-3-0-2-1-0-0-1-19-19-S\ngo depth 4";
        let answers = home.feed("--rules awari --option TablePath=t", script).success();
        let error = answers.lines().find(|line| line.starts_with("info string error")).unwrap();
        assert!(error.contains("awari-10.tb") && error.contains(cause), "{error}");
        assert!(answers.contains("bestmove") && !answers.contains("bestmove 0000"));
        home.refuses(&format!("tb verify {AWARI}"), cause);
    }
}

#[test]
fn a_build_replaces_a_damaged_file_but_no_foreign_one() {
    let home = with_awari_tables(10);
    let good = home.bytes("t/awari-09.tb");
    let mut damaged = good.clone();
    damaged[5000] ^= 1;
    home.write("t/awari-09.tb", damaged);
    home.refuses(&format!("tb verify {AWARI}"), "awari-09.tb: damaged");
    home.run(&format!("tb build --seeds 10 {AWARI}"));
    assert!(home.bytes("t/awari-09.tb") == good);

    home.write("t/awari-10.tb", "notes of mine");
    home.refuses(&format!("tb build --seeds 10 {AWARI}"), "move it away");
    assert_eq!(home.read("t/awari-10.tb"), "notes of mine");
}

#[test]
fn a_build_clears_its_own_leavings_and_no_backup() {
    let home = with_awari_tables(9);
    home.write("t/.awari-09.tb.backup", home.bytes("t/awari-09.tb"));
    home.write("t/.awari-09.tb.x7Qk2p", [0; 100]);
    home.run(&format!("tb build --seeds 9 {AWARI}"));
    assert!(home.path("t/.awari-09.tb.backup").exists());
    assert!(!home.path("t/.awari-09.tb.x7Qk2p").exists());
}

#[test]
fn verify_finds_a_wrong_value_under_a_right_checksum() {
    let home = with_awari_tables(9);
    let mut wrong = contents(&home.bytes("t/awari-09.tb")).to_vec();
    wrong[50_000] ^= 0b0001_0001;
    home.write("t/awari-09.tb", table_file(2, &wrong));
    home.refuses(&format!("tb verify --from 9 {AWARI}"), "but its best move gives");
}

#[test]
fn verify_solves_the_loops_again() {
    let home = with_awari_tables(9);
    let mut wrong = contents(&home.bytes("t/awari-09.tb")).to_vec();
    wrong[8] ^= 1;
    home.write("t/awari-09.tb", table_file(2, &wrong));
    home.refuses(&format!("tb verify --from 9 {AWARI}"), "its loops are wrongly solved");
}

#[test]
fn table_path_takes_several_folders_and_says_how_far_they_reach() {
    let home = with_awari_tables(10);
    for folder in ["more", "empty"] {
        std::fs::create_dir(home.path(folder)).unwrap();
    }
    std::fs::rename(home.path("t/awari-10.tb"), home.path("more/awari-10.tb")).unwrap();
    let both = std::env::join_paths(["more", "t"]).unwrap().into_string().unwrap();
    for (path, seeds) in [("empty", 8), ("t", 9), (&both, 10)] {
        let script = format!("setoption name TablePath value {path}\nisready\nisready");
        let answers = home.feed("--rules awari", script).success();
        assert_eq!(
            answers,
            format!("info string awari tables to {seeds} seeds\nreadyok\nreadyok\n")
        );
    }
}
