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
        "4 4 6 2 5 5",
        "1. 4–4 2. 6–2 3. 5–5",
        "1:4 4\n2:6 2\n3:5 5",
        "1. 4 4\n2. 6 2\n3. 5(3) 5 (2)",
        "0 4 4\n1 6 2\n2 5 5",
        "1) D d 2) F b 3) E e 26 - 22",
        "DdFbEe; good; or not",
        "0. D d 1. F b 2. E e",
        "D d F b E e # a bad deed",
        "position startpos moves D d F b E e",
        "[Time Control \"900+5\"]\n[Variant \"Awalé\"]\nDdFbEe",
        "[Variant \"Warri\"] DdFbEe",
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
    for bytes in [[&[0xFF, 0xFE], &little[..]].concat(), big, windows] {
        assert_has(&Home::new().feed("convert", bytes).success(), "[South \"Zoë\"]");
    }
    let cyrillic = b"\xcf\xe5\xf0\xe2\xe5\xed\xf1\xf2\xe2\xee \xe3\xee\xf0\xee\xe4\xe0";
    let ran =
        Home::new().feed("convert", [b"[Event \"", &cyrillic[..], b"\"] Ff\n"].concat().repeat(2));
    assert_eq!(ran.err.matches("is read as windows-1251").count(), 1, "{}", ran.err);
    assert_has(&ran.success(), "[Event \"Первенство города\"]");
}

#[test]
fn what_is_not_text_is_called_so() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, CLEAN.as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    for command in ["convert", "probe", "solve"] {
        Home::new().feed(command, &packed).refusal("it is not text");
    }
}

#[test]
fn words_after_a_score_are_no_game() {
    for words in ["ff", "a", "Ama resigns"] {
        let text = format!("1. F f 2. B c 0-1 {words}\n");
        assert_eq!(moves_in(&text), "FfBc\n");
        assert_has(&Home::new().feed("convert", text).success(), &format!("{{ {words} }}"));
    }
    for text in ["Ec * Cf *", "Ec 1-0 Cf 0-1", "1. E c 1-0 1. C f", "Ec 1-0\nCf"] {
        assert_eq!(moves_in(text), "Ec *\nCf *\n", "{text}");
    }
}

#[test]
fn a_result_tag_may_give_a_forfeit_with_a_slash() {
    for (tag, result) in [("+/-", "1-0"), ("-/+", "0-1")] {
        let pgn = Home::new().feed("convert --to pgn", format!("[Result \"{tag}\"] Ff")).success();
        assert_has(&pgn, &format!("[Result \"{result}\"]"));
    }
}

#[test]
fn a_file_that_was_read_by_a_guess_is_not_replaced() {
    let home = Home::new();
    for bytes in [&b"[South \"Zo\xeb\"]\nFf\n"[..], b"1. F f 2. B e 4. C a\n"] {
        std::fs::write(home.path("game"), bytes).unwrap();
        home.refuses("convert game --out game", "would lose");
        assert_eq!(std::fs::read(home.path("game")).unwrap(), bytes);
    }
}

#[test]
fn any_dash_or_a_colon_parts_a_result() {
    for (result, winner) in [
        ("1:0", "1-0"),
        ("26:22", "1-0"),
        ("22—26", "0-1"),
        ("0−1", "0-1"),
        ("+:-", "1-0"),
        ("-:+", "0-1"),
        ("½:½", "1/2-1/2"),
        ("0-0", "*"),
        ("0:0", "*"),
        ("-:-", "*"),
    ] {
        let home = Home::new();
        let text =
            format!("[Result \"{result}\"]\n\n{result}\n\n1. F f {result}\n\n1. 6 2 {result}");
        let pgn = home.feed("convert --to pgn", text).success();
        assert_eq!(pgn.matches("[Result ").count(), 3, "{pgn}");
        assert_eq!(pgn.matches(&format!("[Result \"{winner}\"]")).count(), 3, "{pgn}");
        assert_eq!(home.feed("convert --to pgn", &pgn).success(), pgn);
    }
}

#[test]
fn a_fragment_keeps_its_move_numbers() {
    let (home, start) = (Home::new(), "0-0-1-0-2-1-1-1-0-2-1-0-20-19-S");
    let moves = "29. E+2 ( 29. C b ) 29... b { compare move 30 } 30. C c *";
    let ran = home.feed("convert", format!("[FEN \"{start}\"]\n{moves}"));
    assert_eq!(ran.err, "");
    assert_has(&ran.out, moves);
    let pgn = home.feed("convert --to pgn", &ran.out).success();
    assert_has(&pgn, " 20 19 S 29\"]");
    assert_eq!(home.feed("convert", pgn).success(), ran.out);
    assert_has(&home.run("convert '5,1S/1S,4,1S 22 23 S 50 Aa'"), "50. A a *");
}

#[test]
fn north_may_begin() {
    for text in ["1... f 2. F b *", "1. … f 2. F b", "1... 6 2. 6 2", "1... F 2. F B", "fFb"] {
        assert_eq!(moves_in(text), "4-4-4-4-4-4-4-4-4-4-4-4-0-0-N fFb\n", "{text}");
    }
    assert_has(&Home::new().feed("convert", "fFb").err, "North is taken to have begun");
}

#[test]
fn a_remark_after_a_position_is_no_move() {
    let (home, start) = (Home::new(), "0-0-1-0-2-1-1-1-0-2-1-0-20-19-S");
    let read = |lines: &[String]| -> Vec<String> {
        let answers = home.feed("probe --json", lines.join("\n")).json_lines();
        assert_eq!(answers.len(), lines.len());
        answers.iter().map(|it| it["position"].as_str().unwrap_or("").to_owned()).collect()
    };
    let spelt = [start.to_owned(), start.replace('-', "\t"), start.replace('-', ";")];
    for remark in
        [" ; E", ";E", " # a final", "#E", "\t22\t26", "\t3", "\t2.5", "\tE", "\tE\t+3 wins"]
    {
        assert_eq!(read(&spelt.clone().map(|it| it + remark)), [start; 3], "{remark}");
    }
    let moves = [" Eb", "\tEb", "\tE\tb", " E\tb ; C", " Eb\t22", " Eb#C"];
    let after = "0-0-1-0-0-2-0-0-1-2-1-0-22-19-S";
    assert_eq!(read(&moves.map(|moves| format!("{start}{moves}"))), [after; 6]);
    assert_has(&home.feed("probe", format!("{start}\tE")).err, "is taken for a remark");
    assert_has(&home.feed("probe", format!("{start}\tEb")).err, "is played as moves");
    home.feed("probe", "*").refusal("holds no position and no move");
    let pits = "0-0-1-0-2-1-1-1-0-2-1-0";
    assert_eq!(read(&[" ; N", "\t5\t4", " # 1"].map(|it| format!("{pits}{it}"))), [pits; 3]);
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
        ("1. F f 3. A e\n2. B c 4. C d", "line 2: the number 2 comes after 3"),
        ("6-2 2-3", "6-2 may be a result or two pits"),
        ("1:0 5 2:1 3", "a pit follows the result 1:0"),
        ("[FEN \"startpos\"]\n1... 6", "numbered as North's, but it is South's turn"),
        ("[FEN \"startpos\"]\n1-0-0-0-0-1-1-0-0-0-0-0-22-23-S", "is not that of FEN"),
        ("[White \"a\"]\n[Black \"b\"]\n1. G f", "\"G\" is not a move"),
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
