//! The one reader, through `convert`.

use crate::{
    GAME,
    home::{Home, assert_has},
};

const CLEAN: &str = "[Variant \"Oware Abapa\"]\n[South \"Zoë\"]\n\n1. D d 2. F b 3. E+3 e+2 *\n";

fn moves_in(text: impl AsRef<[u8]>) -> String {
    Home::new().feed("convert --to moves", text).success()
}

#[test]
fn every_way_of_writing_a_game_reads_alike() {
    for text in [
        CLEAN,
        &CLEAN.replace('\n', "\r\n"),
        &CLEAN.replace('\n', "\r"),
        &CLEAN.replace('\n', "\n\n"),
        &CLEAN.replace(" \"", " “").replace("\"]", "”]"),
        &format!("\u{feff}A game from the club, 2024\n\n{CLEAN}"),
        "Friday's game\nDdFbEe",
        "Abe v Bea\nDdFbEe",
        "1. Runde\n1. D d 2. F b 3. E e",
        "1.D d 2.F b 3.E+3?! e!",
        "1. D (1. F f (1... a {a ) inside} 2. A)) 1... d $2 2. F {fine} b ; rest\n3. Ex3 e",
        "1 D d\n2 F b\n3 E e",
        "d d f b e e",
        "DDFBEE",
        "D, d, F, b, E, e",
        "D;d;F;b;E;e",
        "DdF\nbEe",
        "d d f b e e; bad",
        "2024-05-01\nMoves: DdFbEe",
        "“4-4-4-4-4-4-4-4-4-4-4-4-0-0-S” DdFbEe”",
        "3 9 5 7 4 10",
        "[P1 \"x\"]\n[Variant \"Oware\"]\n1. d1e2 c2b1 2. f1b2 e2b1 3. e1c2 b2f1 1-0",
    ] {
        assert_eq!(moves_in(text), "DdFbEe\n", "{text}");
    }
}

#[test]
fn every_encoding_gives_the_same_names() {
    let units = || CLEAN.encode_utf16();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = [0xFEFF].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect();
    let windows: Vec<u8> = units().map(|unit| unit as u8).collect();
    for bytes in [[&[0xFF, 0xFE], &little[..]].concat(), little, big, windows] {
        assert_has(&Home::new().feed("convert", bytes).success(), "[South \"Zoë\"]");
    }
}

#[test]
fn positions_are_read_in_every_form() {
    let (home, ours) = (Home::new(), "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S");
    for text in [
        "5,1S/1S,4,1S 22 23 S 50",
        "5,1S/1S,4,1S 22 23 s",
        "1 0 0 0 0 1 1 0 0 0 0 0 22 23 s",
        "1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 22, 23, S",
    ] {
        assert_eq!(home.run(&format!("convert '{text}' --to position")).trim(), ours);
        assert_eq!(home.json(&format!("solve {text}"))["position"], ours);
    }
    assert_eq!(home.run(&format!("convert {ours} --to ps-position")), "5,1S/1S,4,1S 22 23 S 1\n");
    let finished = home.run("convert '6/1S,5 25 23 N 60' --to position");
    assert_eq!(finished, "0-0-0-0-0-0-0-0-0-0-0-0-25-23-N\n");
}

#[test]
fn a_game_keeps_its_tags_and_comments_through_pgn() {
    let home = Home::new();
    let ogn = home.feed("convert", CLEAN.replace("2. F", "{so far} 2. F?")).success();
    let pgn = home.feed("convert --to pgn", &ogn).success();
    assert_has(&pgn, "[P1 \"Zoë\"]");
    assert_has(&pgn, "1. d1e2 c2b1 { so far } 2. f1b2? e2b1");
    assert_eq!(home.feed("convert", pgn).success(), ogn);
}

#[test]
fn a_curly_quote_inside_a_tag_does_not_end_it() {
    let tag = "[Event \"the [“final”] round\"]";
    assert_has(&Home::new().feed("convert", format!("{tag}\nFf")).success(), tag);
}

#[test]
fn several_games_are_told_apart() {
    let both = format!("DdFbEe *\n{GAME} *\n");
    for text in [
        format!("{CLEAN}\n[Event \"2\"]\n{GAME}"),
        format!("1. D d 2. F b 3. E e\n1. {GAME}"),
        format!("Game 1\nDdFbEe\n\nGame 2\n{GAME}"),
        format!("1. Runde\nDdFbEe\n2. Runde\n{GAME}"),
        format!("DdFbEe\n{GAME}"),
        both.clone(),
    ] {
        assert_eq!(moves_in(&text), both, "{text}");
    }
    let home = Home::new();
    home.feed("convert --out game.ogn", both).success();
    assert_has(&home.read("game-2.ogn"), "[Result \"24-24\"]");
}

#[test]
fn play_past_the_end_is_accepted_with_a_note() {
    let ran = Home::new().feed("convert --to moves", "0-0-0-0-0-1-1-0-0-0-0-1-23-22-S Ff");
    assert_has(&ran.err, "the game ended 25-22 by majority after move 1");
    assert!(ran.success().ends_with(" Ff\n"));
}

#[test]
fn numbers_and_tags_are_heeded() {
    assert_eq!(moves_in("1. F f\n1. E e"), "Ff *\nEe *\n");
    assert_has(&Home::new().feed("convert", "1. F f 2. B e 4. C a").err, "number 4 doesn't fit");
    let two_results =
        |tag: &str| Home::new().feed("convert", format!("[Result \"{tag}\"] Ff 0-1")).err;
    assert_has(&two_results("25-23"), "the Result tag says \"25-23\", but the moves end with 0-1");
    assert_eq!([two_results("23-25"), two_results("0-1"), two_results("*")], ["", "", ""]);
    let north = "[fen \"1-0-0-0-0-1-1-0-0-0-0-0-22-23-N\"] a A b";
    assert_has(&Home::new().feed("convert", north).success(), "1... a 2. A b *");
    assert_eq!(moves_in("1 0 0 0 0 1 1 0 0 0 0 0"), "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S\n");
}

#[cfg(unix)]
#[test]
fn writing_to_a_link_replaces_what_it_points_to() {
    let home = Home::new();
    home.write("target", "");
    std::os::unix::fs::symlink("target", home.path("link")).unwrap();
    home.run("convert Ff --to moves --out link");
    assert_eq!(home.read("target"), "Ff\n");
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, reason) in [
        ("1. D d\n2. D b", "line 2: illegal move D (move 3): the pit is empty"),
        ("1. D d\n2. f b", "line 2: illegal move f (move 3): it is South's turn"),
        ("D v F b", "line 1: \"v\" is not a move"),
        ("1. D d 2. F b\n3. E+3 v 4. B!", "line 2: \"v\" is not a move"),
        ("Dd Fb\nEe v Ca", "line 2: \"v\" is not a move"),
        ("1. Gg 2. Fb\nEe", "line 1: \"Gg\" is not a move"),
        ("1. DdFx", "line 1: \"DdFx\" is not a move"),
        ("DdFx\nbEe", "line 1: \"DdFx\" is not a move"),
        ("1. D d\n2. G b", "line 2: \"G\" is not a move"),
        ("1. d1a2", "move 1 is d1a2, but the last seed from that pit falls on e2"),
        ("D d\n{ never\nclosed", "line 2: a comment is opened and never closed"),
        ("[Variant \"Chess\"]\n1. e4", "the variant is \"Chess\""),
        ("[Variant \"Kalah\"]\nD", "the variant is \"Kalah\""),
        ("[South Zoë]", "is not a tag"),
        ("4-4-4-4-4-4-4-4-4-4-4-4-0-1-S", "hold 49 seeds"),
        ("1. d d\n\n2. g h", "line 3: \"g\" is not a move"),
        ("1. D d\n\nGreat game\n2. F b", "line 3: a game begins at move 2"),
        ("", "no game"),
    ] {
        Home::new().feed("convert", text).refusal(reason);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let home = Home::new();
    home.feed("convert", "(".repeat(1000)).refusal("more than 200 variations");
    home.feed("convert", vec![b' '; 17 << 20]).refusal("larger than 16 MiB");
    let circling = format!("0-0-0-0-0-1-0-0-0-0-0-1-23-23-S {}", "FfAaBbCcDdEe".repeat(1000));
    home.feed("convert", circling).refusal("more than 10000 moves");
}
