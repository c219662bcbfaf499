//! Game files as people really have them, through every command that reads them.

use serde_json::json;

use crate::home::{Home, PROGRAM, Ran, assert_has};

const GOOD: &str = "[Event \"good\"]\n\n1. E c 2. A d { fine } *\n";
const CHESS: &str =
    "[Event \"blitz\"]\n[Variant \"Standard\"]\n\n1. d4 Nf6 2. c4 { [%clk 0:03] } 0-1\n";

/// The first board recurs with North's row empty, which is a draw. Play goes on, and North wins.
const PLAYED_ON: &str = "1-0-1-0-0-1-0-0-0-0-0-0-21-24-S FaAbCcBdDeEf FaCbDcEdFaAbBcCdDeEf 0-1";

/// What `convert`, `review` and `play` make of a file: each one's run, and the moves it found.
fn in_every_command(text: &str, flags: &str) -> [(Ran, String); 3] {
    let home = Home::new();
    home.write("games", text);
    let [convert, review, play] = [
        "convert games --to moves",
        "review games --depth 1 --json",
        "play --load games --movetime 1",
    ]
    .map(|words| home.feed(&format!("{words} {flags}"), ""));
    let letters = |game: &serde_json::Value| -> String {
        game["moves"].as_array().unwrap().iter().map(|row| row["move"].as_str().unwrap()).collect()
    };
    let converted = convert.out.trim().to_owned();
    let reviewed = review.json_lines().iter().map(letters).collect();
    let played = play.out.lines().filter_map(|line| line.strip_prefix("Moves: ")).collect();
    [(convert, converted), (review, reviewed), (play, played)]
}

#[test]
fn dashed_score_sheets_and_short_bad_lines_hide_nothing() {
    let moves =
        |flags: &str, text: &str| Home::new().feed(&format!("convert --to moves {flags}"), text);
    assert_eq!(moves("--numbering 1-6", "1. 6-2\n2. 2-3\n").success(), "FbBc\n");
    assert_eq!(moves("", "FfBe\nFfF\nDeBa\n").out, "FfBe *\nDeBa *\n");
    assert_eq!(moves("", "[P1-Team \"x\"]\n1. F *").success(), "F\n");
}

#[test]
fn openings_may_be_numbered_pits_or_games_with_a_bad_one() {
    let home = Home::new();
    let engine = format!("--engine '{PROGRAM}'");
    let words = format!("match {engine} {engine} --nodes 1 --games 2 --openings o --numbering 1-6");
    for (out, text) in [("a", "6 2 2 3\n"), ("b", "1. F f 2. F *\n1. F b 2. B c *\n")] {
        home.write("o", text);
        home.run(&format!("{words} --out {out}"));
        assert!(home.run(&format!("convert {out}/game-000001.ogn --to moves")).starts_with("FbBc"));
        home.refuses(&format!("{words} --out c --log ./o"), "would lose an input");
        assert_eq!(home.read("o"), text);
    }
}

#[test]
fn a_damaged_game_is_reported_and_hides_no_other() {
    for (bad, reason) in [
        ("[Event \"bad\"]\n\n1. E c 2. E *\n\n", "line 3: illegal move E"),
        ("[Event \"bad\"]\n\n1. E x 2. A d *\n", "\"x\" is not a move"),
        ("[Event \"bad\"]\n\n1. E c { cut off\n", "a comment is opened and never closed"),
        ("[Event \"bad\"]\n\n1. E c (1... a 2.\n\n", "a variation is opened and never closed"),
        ("[Event \"bad\"]\n[South \"Am\n", "a tag is opened and never closed"),
        ("[Event \"bad\"]\n[Sou", "a tag is opened and never closed"),
        ("[Site \"bad\"]\n[South \"Am", "a tag is opened and never closed"),
        ("[Eve\n", "a tag is opened and never closed"),
        ("[Event \"bad\"]\n[FEN \"4-4-4\"]\n\n1. E *\n", "bad position"),
    ] {
        for (index, (ran, moves)) in in_every_command(&[bad, GOOD].concat(), "").iter().enumerate()
        {
            assert_eq!((&**moves, ran.code), ("EcAd", Some(i32::from(index < 2))), "{bad}");
            assert_has(&ran.err, "game 1: ");
            assert_has(&ran.err, reason);
        }
    }
}

#[test]
fn a_damaged_line_hides_no_other_in_a_list_of_games() {
    for (text, good) in [
        ("1. E c 2. E *\n1. C f *", "Cf\n"),
        ("1. E c { cut\n\n1. C f { whole } *", "Cf\n"),
        ("EcAd { cut *\nCfAa *", "CfAa\n"),
        ("DdFbEe\nEcEdAa\nCfAaBb\n", "DdFbEe *\nCfAaBb *\n"),
    ] {
        let ran = Home::new().feed("convert --to moves", text);
        assert_eq!((&*ran.out, ran.code), (good, Some(1)), "{text}");
    }
}

#[test]
fn a_game_is_picked_by_its_place_in_the_file() {
    let home = Home::new();
    home.write(
        "games",
        format!("1. E c 2. E *\n{GOOD}{CHESS}1. C f *").replace("0-1\n", "0-1\n\n"),
    );
    let second = home.feed("review games --number 2 --depth 1", "");
    assert_has(&second.err, "game 1 is skipped: line 1: illegal move E");
    assert_has(&second.success(), "2... d");
    home.refuses("review games --number 1", "illegal move E");
    home.refuses("review games --number 3", "the variant is \"Standard\"");
    home.refuses("play --load games", "holds 2 games");
    assert_has(&home.run("play --load games --number 4"), "Moves: Cf\n");
    home.refuses("convert games --out g.ogn", "1 of its 4 games could not be read");
    assert_eq!(
        [1, 2, 3, 4].map(|n| home.path(&format!("g-{n}.ogn")).exists()),
        [false, true, false, true]
    );
}

#[test]
fn a_game_of_something_else_is_skipped_with_a_note() {
    let draughts = "[Variant \"International\"]\n\n1. 32-28 19-23 2. 28x19 14x23\n3. 37-32 2-0\n";
    let untagged = "[White \"a\"]\n[Black \"b\"]\n\n1. e4 e5\n2. Nf3 *\n";
    for other in [CHESS, draughts, untagged] {
        for (ran, moves) in in_every_command(&[other, GOOD, other].join("\n"), "") {
            assert_eq!((&*moves, ran.code), ("EcAd", Some(0)), "{}", ran.err);
            assert_has(&ran.err, "game 3 is skipped");
        }
    }
    Home::new().feed("convert", CHESS.repeat(2)).refusal("none of its 2 games is a game of Oware");
}

#[test]
fn numbered_pits_are_read_in_the_way_that_is_legal() {
    for (text, note) in [
        ("Board 7\n1. 5 6\n2. 1 2\n", "the pits count 1 to 6 on each side"),
        ("1 5 6\n2 1 2\n", "the pits count 1 to 6 on each side"),
        ("4 5 0 1", "the pits count 0 to 5 on each side"),
        ("5 12 1 8", "the pits count 1 to 12"),
        ("4 11 0 7", ""),
    ] {
        for (ran, moves) in in_every_command(text, "") {
            assert_eq!((&*moves, ran.err.is_empty()), ("EfAb", note.is_empty()), "{text}");
            assert_has(&ran.err, note);
        }
    }
    let twelve = Home::new().feed("convert --to moves", "4 4 6 2 5 5 2 3 3 2 1 1");
    assert_eq!(twelve.success(), "DdFbEeBcCbAa\n");
    Home::new().feed("convert", "1. 6 6 2. 6").refusal("empty, if the pits count 1 to 6");
}

#[test]
fn numbers_with_two_legal_readings_are_refused() {
    for (ran, moves) in in_every_command("4 4 2 3", "") {
        ran.refusal("EeCd (pits 0 to 5 on each side) or DdBc (pits 1 to 6 on each side)");
        assert_has(&ran.err, "--numbering 0-5 or --numbering 1-6");
        assert_eq!(moves, "");
    }
    for (ran, moves) in in_every_command("2 10 4 8", "") {
        ran.refusal("CeEc (pits 0 to 11) or BdDb (pits 1 to 12)");
        assert_eq!(moves, "");
    }
    let both = "Ba (pits 0 to 11) or Af (pits 1 to 6 on each side)";
    Home::new().refuses("book show '1 6'", both);
    for command in ["probe", "solve --nodes 1", "analyse - --nodes 1"] {
        Home::new().feed(command, "startpos 1 6").refusal(both);
    }
    for (text, flag, game) in [("4 4 2 3", "1-6", "DdBc"), ("2 10 4 8", "1-12", "BdDb")] {
        for (ran, moves) in in_every_command(text, &format!("--numbering {flag}")) {
            assert_eq!((&*moves, &*ran.err), (game, ""));
        }
    }
}

#[test]
fn moves_past_our_ending_stand_in_a_comment_and_come_back() {
    let home = Home::new();
    home.write("game", PLAYED_ON);
    let moves = home.run("convert game --to moves");
    home.run("convert game --out plain.ogn");
    home.run("review game --depth 2 --ogn reviewed.ogn");
    for file in ["plain.ogn", "reviewed.ogn"] {
        let text = home.read(file).replace('\n', " ");
        let (_, rest) = text.split_once("[Play went on: ").unwrap();
        assert_eq!(rest.split_once('}').unwrap().1.split_whitespace().count(), 1, "{text}");
        assert_eq!(home.run(&format!("convert {file} --to moves")), moves);
        assert_has(&home.run(&format!("convert {file} --to pgn")), "[Result \"0-1\"]");
    }
    home.run("review reviewed.ogn --depth 2 --ogn again.ogn");
    assert_eq!(home.read("again.ogn"), home.read("reviewed.ogn"));
}

#[test]
fn a_recorded_result_is_reported_with_why_ours_differs() {
    let home = Home::new();
    home.write("game", PLAYED_ON);
    let review = home.json("review game --depth 2");
    assert_eq!(
        (&review["result"], &review["recorded"]["winner"]),
        (&json!("24-24"), &json!("North"))
    );
    assert!(review["moves"].as_array().unwrap().iter().all(|row| row["reviewed"] == true));
    let text = home.run("review game --depth 2");
    assert_has(&text, "The record gives a win for North, but by our rules the game ended 24-24");
    assert_has(&text, "row was empty");
    assert!(!text.contains("The draw is proven"), "{text}");
    // Here the next move repeats a board too, with the rows such that North is ahead.
    let again = home.run("review '1-0-1-0-0-1-0-0-0-0-0-0-21-24-S FaAbCcBdDeEf F 0-1' --depth 2");
    assert_has(&again, "North's win is proven from 7. F on");
    let with_rows = home.run("review '0-0-0-0-0-1-1-0-0-0-0-1-23-22-S F 25-23'");
    assert_has(&with_rows, "the record adds each row to its store");
}

#[test]
fn the_last_share_may_be_counted_as_a_capture() {
    let circle = "0-0-0-0-0-1-0-0-0-0-0-1-23-23-N fFaAbBcCdDe";
    let notes = |last: &str| Home::new().feed("convert", format!("{circle} {last}")).err;
    assert_eq!(notes("E+1"), "");
    assert_has(&notes("E+2"), "move 12 captures 0 seeds");
    assert_has(&notes("+1 E"), "move 11 captures 0 seeds");
}

#[test]
fn the_users_marks_are_kept_everywhere() {
    let home = Home::new();
    home.write("game", "1. E!? $18 c $15 $36 2. A += d $1");
    assert_has(&home.run("convert game"), "1. E!? $18 c $15 $36 2. A $14 d! *");
    assert_has(&home.run("convert game --to pgn"), "!? $18 ");
    let review = home.json("review game --depth 1 --ogn out.ogn --html page.html");
    assert_eq!(review["moves"][1]["own_marks"], json!(["=+", "$36"]));
    assert_has(&home.read("out.ogn").replace('\n', " "), "E!? $18 {");
    assert_has(&home.read("page.html"), r#""marks":["!?","+-"]"#);
}

#[test]
fn a_position_in_a_form_that_we_do_not_know_is_named_with_the_forms_that_we_do() {
    for text in [
        "\nsouth=[3 3 3 3 3 3] north=[4 4 4 4 4 4]\n",
        "\nS: 3 3 3 3 3 3 / N: 4 4 4 4 4 4 turn South\nF",
        "\nhello there",
    ] {
        for (ran, moves) in in_every_command(text, "") {
            ran.refusal("line 2: ");
            assert_has(&ran.err, "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S");
            assert_eq!(moves, "");
        }
    }
}

#[test]
fn moves_on_the_command_line_may_be_numbered_too() {
    let home = Home::new();
    let position =
        |moves: &str| home.json(&format!("analyse --depth 1 --moves {moves}"))["position"].clone();
    assert_eq!(position("'5 6 1 2'"), position("EfAb"));
    assert_eq!(position("'4 4 2 3' --numbering 1-6"), position("DdBc"));
    assert_has(&home.feed("solve --movetime 1 --moves '5 6 1 2'", "").err, "count 1 to 6");
    home.refuses("solve --moves '4 4 2 3'", "choose with --numbering 0-5 or --numbering 1-6");
}

#[test]
fn a_file_of_games_serves_as_openings() {
    let home = Home::new();
    home.write(
        "games",
        format!("{GOOD}\n{CHESS}\n[Event \"2\"]\n1. 2 10\n2. 4 8 *\n\n1. C e 2. E c"),
    );
    let engine = format!("--engine {}", shell_words::quote(PROGRAM));
    let words = format!("match {engine} {engine} --depth 1 --games 4 --openings games --out run");
    let ran = home.feed(&words, "");
    assert_has(&ran.err, "game 2 is left out");
    assert_has(&ran.err, "--numbering 0-11 or --numbering 1-12");
    ran.success();
    let both = home.read("run/game-000001.ogn") + &home.read("run/game-000003.ogn");
    for opening in ["EcAd", "CeEc"] {
        assert_has(&both, &format!("[Opening \"{opening}\"]"));
    }
}

#[test]
fn a_summary_knows_a_player_under_any_tag_and_any_spelling() {
    let home = Home::new();
    home.write(
        "games",
        "[White \"\u{C9}l\u{E8}ve\"]\n[Black \"two\"]\n1. F f 1-0\n\
         [South \"two\"]\n[North \"E\u{301}le\u{300}ve\"]\n1. D d 22-26\n\
         [P1 \"two\"]\n[P2 \"\u{C9}l\u{E8}ve\"]\n[Result \"0-0\"]\n0-0",
    );
    let summary = home.json("review games --depth 1 --summary");
    let row = |player: &serde_json::Value| {
        json!(["name", "wins", "draws", "losses"].map(|it| &player[it]))
    };
    let rows: Vec<_> = summary["players"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, [json!(["two", 0, 0, 2]), json!(["\u{C9}l\u{E8}ve", 2, 0, 0])]);
}
