//! A file of every format, as the release wrote it.

use crate::{
    home::{assert_has, reseal},
    home_with_files, json_answer,
};

const FIT: &str = "train fit data --network network --out fitted --samples 32768 --rate 1";

#[test]
fn a_table_gives_its_values() {
    let home = home_with_files();
    let flags = "--rules awari --dir tables";
    assert_has(&home.run(&format!("tb verify --from 9 {flags}")), "9 seeds: ok");
    let solved = home.run(&format!("solve 5-0-0-0-0-2-0-0-0-0-0-2-20-19-S {flags}"));
    assert_has(&solved, "Exact:     South 27, North 21");
    assert_has(&solved, "Move A:    23.5-24.5");
}

#[test]
fn a_network_is_read_to_the_last_weight() {
    let home = home_with_files();
    home.run("train fit data --network network --out copy --samples 1 --rate 0");
    assert!(home.bytes("copy") == home.bytes("network"));
    let played = home.feed("--option EvalFile=network", "ugi\ngo depth 2").success();
    assert!(played.contains("bestmove") && !played.contains("error"), "{played}");
}

#[test]
fn a_book_has_its_moves_and_grows_on() {
    let home = home_with_files();
    let (then, now) = (json_answer("book-show"), home.json("book show --book book"));
    assert_eq!((&now["book_positions"], &now["leaf_nodes"]), (&12.into(), &2000.into()));
    for field in ["move", "lead", "proven", "positions", "line"] {
        let column = |page: &serde_json::Value| -> Vec<_> {
            page["moves"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
        };
        assert_eq!(column(&now), column(&then));
    }
    assert_has(&home.run("book grow --book book --positions 13 --nodes 2000"), "13 positions");
}

#[test]
fn training_data_is_trained_on_and_added_to() {
    let home = home_with_files();
    let fit = home.feed("train fit data --network network --out fitted2 --samples 1 --rate 0", "");
    assert_has(&fit.err, "40 samples");
    let more = home.feed("train play --games 2 --nodes 20 --seed 1 --out data", "");
    assert_has(&more.err, "note: keeping 1 games of format 1");
    let more = more.success();
    assert!(more.starts_with("1 games played") && more.contains("1 games were there"), "{more}");
}

/// The release was stopped just after its last step, so only rounding is left to do, and that is
/// the same on every processor.
#[test]
fn a_checkpoint_is_resumed() {
    let home = home_with_files();
    home.refuses(&format!("{FIT} --seed 1"), "other settings");
    home.run(FIT);
    assert_eq!(crc32fast::hash(&home.bytes("fitted")[64..]), 0xCCB2_10AB);
}

/// The fingerprint is the one that the release wrote. The weights are too many to keep, so they are zeros.
#[test]
fn a_checkpoint_from_the_built_in_network_of_the_release_is_resumed() {
    let home = home_with_files();
    let body = [0xFC7A_9A5D, u32::MAX].map(u32::to_le_bytes).concat();
    let mut checkpoint = [&home.bytes("fitted.checkpoint")[..64], &body].concat();
    checkpoint.resize(21_208_296, 0);
    checkpoint[16..24].copy_from_slice(&(21_208_296_u64 - 64).to_le_bytes());
    reseal(&mut checkpoint);
    home.write("fitted.checkpoint", checkpoint);
    let fit = "train fit data --out fitted --samples 100000000 --rate 1";
    home.refuses(&format!("{fit} --network network"), "other settings");
    home.run(fit);
    assert!(home.bytes("fitted")[68..].iter().all(|&byte| byte == 0));
}

#[test]
fn a_match_folder_gives_its_report_and_resumes() {
    let home = home_with_files();
    let (then, now) = (json_answer("tally"), home.json("tally match"));
    for field in ["/games", "/endings", "/sprt", "/engines/0/against", "/engines/1/time_ms"] {
        assert_eq!(now.pointer(field).unwrap(), then.pointer(field).unwrap(), "{field}");
    }
    let resumed = home.json(
        "match --engine bonduc --name long --limit nodes=200 --engine bonduc --name short \
         --limit nodes=20 --option Hash=1 --games 2 --sprt 0 5 --out match",
    );
    assert_eq!(resumed, now);
    assert!(home.run("convert match/game-000001.ogn --to moves").len() > 50);
}

#[test]
fn an_annotated_game_keeps_all_that_it_says() {
    let home = home_with_files();
    assert_eq!(home.run("convert annotated.ogn --to moves"), "DdFbEeBc\n");
    let copy = home.run("convert annotated.ogn").replace('\n', " ");
    for part in [
        "[Club \"Kumasi\"]",
        "D! { my idea (Bonduc: -1.43; Mistake, though marked: F gives -0.12)",
        "b??",
        "C+2",
    ] {
        assert_has(&copy, part);
    }
}

#[test]
fn a_new_review_replaces_the_releases_remarks_and_keeps_the_users() {
    let home = home_with_files();
    home.run("review annotated.ogn --depth 1 --ogn again.ogn");
    let again = home.read("again.ogn").replace('\n', " ");
    assert_has(&again, "D! { my idea (Bonduc: ");
    assert_eq!(again.matches("(Bonduc: ").count(), 8);
    assert!(!again.contains("-1.43;") && !again.contains("F+3 b B"), "{again}");
}

#[test]
fn the_second_releases_training_data_is_trained_on_and_added_to() {
    let home = home_with_files();
    let fit = home.feed("train fit e7291fa/data --network network --out n --samples 1", "");
    assert_has(&fit.err, "82 samples");
    let more = home.run("train play --games 2 --nodes 20 --seed 1 --out e7291fa/data");
    assert_has(&more, "1 games were there");
}

#[test]
fn a_recipe_keeps_to_its_settings() {
    home_with_files().refuses(
        "train recipe --out e7291fa/recipe --width 128 --seed 1",
        "began with --width 128 --scale 1 --seed 0 and tables to 13 seeds",
    );
}

#[test]
fn a_puzzle_file_is_read_to_the_last_field() {
    let home = home_with_files();
    let again = home.run("puzzles --from e7291fa/puzzles.jsonl --json");
    assert_eq!(again, home.read("e7291fa/puzzles.jsonl"));
}
