//! A match's directory: resuming, refusing and summing.

use std::fs;

use serde_json::json;

use crate::harness::{Arena, assert_has};

const ENGINES: &str = "@bonduc @bonduc --limit depth=3 --depth 1";

#[test]
fn only_missing_games_are_played() {
    let (arena, flags) = (Arena::new(), format!("{ENGINES} --games 6"));
    let report = arena.play(&flags);
    assert_eq!(arena.play(&format!("{flags} --log log")), report);
    assert_eq!(arena.read("log"), "");

    fs::remove_file(arena.path("out/game-000003.ogn")).unwrap();
    assert_eq!(arena.json("tally out")["complete"], false);
    let resumed = arena.play(&format!("{flags} --log log"));
    let standing = report.pointer("/engines/0/against/1").unwrap();
    assert_eq!((&resumed["engines"][0]["against"][1], &standing["games"]), (standing, &json!(6)));
    assert_eq!(arena.read("log").matches("as South").count(), 1);
    assert_has(&arena.read("log"), "game 3, as South");
}

#[test]
fn other_settings_are_refused() {
    let arena = Arena::new();
    arena.write("suite", "Ff");
    arena.play(&format!("{ENGINES} --games 2"));
    let before = arena.saved_games();
    for (flags, reason) in [
        ("--games 4", "other settings (games is 2, not 4)"),
        ("--games 2 --seed 1", "seed is 0, not 1"),
        ("--games 2 --nodes 9", "engines #1 limit nodes is null, not 9"),
        ("--games 2 --option Hash=1", "engines #2 options is []"),
        ("--games 2 --openings suite", "openings is"),
        ("--games 2 --sprt 0 5", "sprt is null"),
    ] {
        arena.refuses(&format!("match {ENGINES} {flags} --out out"), reason);
    }
    assert_eq!(arena.saved_games(), before);
}

#[test]
fn damage_is_named_and_nothing_is_overwritten() {
    let (arena, words) = (Arena::new(), format!("match {ENGINES} --games 2 --out out"));
    arena.run(&words);
    arena.write("out/game-000002.ogn", arena.game(1));
    arena.refuses(&words, "game-000002.ogn: its Round tag is missing or wrong");
    arena.write("out/match.json", r#"{"version": 3}"#);
    arena.refuses(&words, "match.json: its format is version 3");
    arena.write("out/match.json", "{");
    arena.refuses(&words, "match.json: not the settings of a match");
    fs::remove_file(arena.path("out/match.json")).unwrap();
    arena.refuses(&words, "it holds games but no match.json");
    arena.refuses("tally out", "it holds no match");
}

#[test]
fn the_log_is_no_file_of_the_match() {
    let arena = Arena::new();
    fs::create_dir(arena.path("out")).unwrap();
    for name in ["match.json", "game-000002.ogn"] {
        let words = format!("match {ENGINES} --games 2 --out out --log out/{name}");
        arena.refuses(&words, "--log names a file of the match");
    }
    arena.play(&format!("{ENGINES} --games 1 --log out/log"));
    arena.run(&format!("match {ENGINES} --games 1 --out again --log out/log"));
    assert_eq!(arena.read("out/log").matches("game 1, as South").count(), 2);
}

#[test]
#[cfg(unix)]
fn a_file_that_appears_under_the_name_of_a_game_is_kept() {
    let arena = Arena::new();
    arena.write("intruder", "echo mine >out/game-000001.ogn; exec \"$1\"");
    let engine = shell_words::join(["sh", "intruder", crate::home::PROGRAM]);
    let engine = shell_words::quote(&engine);
    arena.refuses(
        &format!("match @bonduc --engine {engine} --depth 1 --games 1 --out out"),
        "would lose",
    );
    assert_eq!(arena.game(1), "mine\n");
}

#[test]
fn runs_with_different_seeds_are_summed() {
    let arena = Arena::new();
    let run = |out, flags| arena.json(&format!("match {ENGINES} {flags} --out {out}"));
    let runs = [run("a", "--games 5 --seed 1"), run("b", "--games 9 --seed 2")];
    let sum = arena.json("tally a b");
    assert_eq!((&sum["games"], &sum["seeds"]), (&json!(14), &json!([1, 2])));
    let pairs = (0..5).map(|halves| format!("pentanomial/{halves}"));
    for field in pairs.chain(["wins", "draws", "losses", "moves"].map(String::from)) {
        let [a, b, sum] = [&runs[0], &runs[1], &sum]
            .map(|report| report["engines"][0].pointer(&format!("/{field}")).unwrap().as_u64());
        assert_eq!(a.unwrap() + b.unwrap(), sum.unwrap(), "{field}");
    }
    run("c", "--games 2 --seed 3 --nodes 9");
    arena.refuses("tally a c", "c: its settings differ from the first run's");
    arena.refuses("tally a b a", "an earlier run has seed 1 too");
}

#[test]
fn a_directory_of_format_1_stays_readable() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/arena/format-1");
    let report = Arena::new().json(&shell_words::join(["tally", sample]));
    assert_eq!(report["endings"], json!({"majority": 1, "crash": 1}));
    assert_eq!(report["engines"][0]["name"], "Old");
    assert_eq!(report["engines"][0]["limit"], "clock=1+0.01,depth=6");
    assert_eq!(report["engines"][0]["pentanomial"], json!([0, 0, 0, 0, 1]));
    assert_eq!(report["engines"][1]["forfeits"], json!({"crash": 1}));
    assert_eq!(report["sprt"]["elo1"], 5.0);
}
