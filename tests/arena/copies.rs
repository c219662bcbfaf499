//! Games that copy an earlier one count for no Elo, rating or verdict.

use serde_json::{Value, json};

use crate::harness::{Arena, assert_has};

const ENGINES: &str = "@bonduc --limit depth=4 @bonduc --limit depth=1 --openings suite";

fn pairs(report: &Value) -> u64 {
    let counts = report["engines"][0]["pentanomial"].as_array().unwrap();
    counts.iter().map(|count| count.as_u64().unwrap()).sum()
}

#[test]
fn copies_change_no_estimate_or_interval() {
    let [once, often] = [4, 12].map(|games| {
        let arena = Arena::new();
        arena.write("suite", "Ff\nCa");
        arena.play(&format!("{ENGINES} @bonduc --limit depth=2 --games {games} --concurrency 2"))
    });
    assert_eq!([&once["repeated_games"], &often["repeated_games"], &often["games"]], [0, 24, 36]);
    for field in ["elo", "rating", "pentanomial"] {
        assert!(!once["engines"][0][field].is_null(), "{field}");
        assert_eq!(often["engines"][0][field], once["engines"][0][field], "{field}");
    }
}

#[test]
fn a_test_that_can_only_copy_stops_undecided() {
    let (arena, flags) = (Arena::new(), format!("{ENGINES} --sprt 0 100 --max-plies 30"));
    arena.write("suite", "Ff");
    let report = arena.play(&flags);
    assert_eq!((&report["sprt"]["accepted"], pairs(&report)), (&json!(null), 1));
    assert_eq!((&report["exhausted"], &report["games"]), (&json!(true), &json!(102)));
    assert_eq!([&arena.play(&flags), &arena.json("tally out")], [&report; 2]);
    assert_has(&arena.run("tally out").0, "a verdict needs more openings");
}

#[test]
fn copies_win_no_best_of() {
    let arena = Arena::new();
    arena.write("suite", "Ff");
    let report = arena.play(&format!("{ENGINES} --best-of 5 --games 10"));
    assert!(report["engines"][0]["wins"].as_u64().unwrap() >= 3, "{report}");
    assert_eq!(report["winner"], json!(null));
}

#[test]
fn a_game_is_a_copy_however_its_opening_was_reached() {
    let arena = Arena::new();
    arena.write("suite", "F\n4-4-4-4-4-0-5-5-5-5-4-4-0-0-N");
    let report = arena.play(&format!("{ENGINES} --games 4"));
    assert_eq!((&report["repeated_games"], pairs(&report)), (&json!(2), 1));
}

/// South's only move leads from the first opening to the second.
#[test]
fn a_game_is_a_copy_if_its_opening_continues_another() {
    for seed in [1, 2] {
        let (arena, start) = (Arena::new(), "1-0-0-0-0-0-3-3-3-3-3-3-15-14-S");
        arena.write("suite", format!("{start}\n{start} A"));
        let flags = "@bonduc @bonduc --depth 2 --openings suite --games 4 --max-plies 8";
        assert_eq!(arena.play(&format!("{flags} --seed {seed}"))["repeated_games"], 2);
    }
}

#[test]
fn a_run_may_copy_the_games_of_another() {
    let arena = Arena::new();
    arena.write("suite", "Ff\nCa");
    for seed in [1, 2] {
        arena.run(&format!("match {ENGINES} --games 4 --seed {seed} --out {seed}"));
    }
    let sum = arena.json("tally 1 2");
    assert_eq!((&sum["repeated_games"], pairs(&sum)), (&json!(4), 2));
}
