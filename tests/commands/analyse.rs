//! `bonduc analyse`

use bonduc::{Control, Engine, Game, Limits, ReadOptions, Wdl};
use serde_json::Value;

use crate::{
    ENDGAME,
    home::{Home, assert_has},
};

#[test]
fn every_legal_move_is_valued_best_first() {
    let report = Home::new().json("analyse --moves FfB --depth 6 --no-book");
    let moves = report["moves"].as_array().unwrap();
    let mut letters: Vec<_> = moves.iter().map(|row| row["move"].as_str().unwrap()).collect();
    assert_eq!(report["best"], letters[0]);
    letters.sort_unstable();
    assert_eq!(letters.concat(), "abcde");
    assert!(moves[0]["lead"].as_f64() > moves[4]["lead"].as_f64());
    for row in moves {
        let chances = ["win", "draw", "loss"].map(|result| row[result].as_f64().unwrap());
        assert!(
            (chances.iter().sum::<f64>() - 1.0).abs() < 1e-9 && row["proven"] == false,
            "{row}"
        );
    }
}

#[test]
fn the_table_shows_the_board_and_what_is_proven() {
    let table = Home::new().run(&format!("analyse {ENDGAME}"));
    assert_has(&table, "South: 23, to move");
    assert_has(&table, "F  +2.00  100.0%  0.0%  0.0%  win");
}

#[test]
fn a_line_from_the_tables_has_dots_unless_it_ends_the_game() {
    let table = |position| Home::new().run(&format!("analyse {position} --nodes 500000"));
    assert_eq!(table("0-0-4-0-1-1-0-2-0-1-1-1-19-18-N").matches("...\n").count(), 4);
    assert_has(&table("0-0-0-0-1-1-1-0-0-0-0-1-22-22-S"), "tables  Ff\n");
}

#[test]
fn stdin_is_answered_in_order_and_a_bad_line_gets_its_error() {
    let slow = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";
    let input = format!("{slow}\n{ENDGAME}\nnonsense\n\n{ENDGAME}\n").repeat(3);
    let ran = Home::new().feed("analyse --json --nodes 20000 --threads 3 --no-book", input);
    ran.refusal("3 of 15 lines");
    let answers = ran.json_lines();
    let name = |answer: &Value| answer["position"].as_str().unwrap_or("error").to_owned();
    assert!(answers.iter().map(name).eq([slow, ENDGAME, "error", ENDGAME].repeat(3)));
    assert_eq!((&answers[0], &answers[6]["input_line"]), (&answers[4], &8.into()));
}

#[test]
fn any_ply_of_a_game_file_is_analysed() {
    let home = Home::new();
    home.write("one", "[South \"Ama\"]\n1. F f {hm} 2. B c");
    home.write("two", "DdF * FfBc *");
    let expected = home.json("analyse --moves FfB --depth 2");
    for source in ["one --ply 3", "two --number 2 --ply 3", "FfBc --ply 3", "one --ply 2 --moves B"]
    {
        assert_eq!(home.json(&format!("analyse {source} --depth 2")), expected, "{source}");
    }
    assert_eq!(home.json("analyse one --depth 2"), home.json("analyse FfBc --depth 2"));
    home.refuses("analyse one --ply 5", "plies are 0 to 4");
    home.refuses("analyse two --ply 1", "holds 2 games; --number");
}

#[test]
fn the_book_and_analyse_tell_one_story() {
    let home = Home::new();
    let (book, analysis) = (home.json("book show"), home.json("analyse --moves '' --depth 2"));
    let figures = |row: &Value| ["move", "lead", "win", "draw", "source"].map(|at| row[at].clone());
    assert_eq!(figures(&analysis["moves"][0]), figures(&book["moves"][0]));
    assert_eq!(analysis["source"], "book");
    assert_eq!(home.json("analyse --moves '' --depth 2 --no-book")["source"], "search");
}

#[test]
fn a_searched_move_has_one_value_whether_or_not_its_siblings_are_in_the_book() {
    let home = Home::new();
    for moves in ["EbF", "AaB"] {
        let [with_book, without] = ["", "--no-book"].map(|book| {
            let analysis = home.json(&format!("analyse --moves {moves} --nodes 5000 {book}"));
            analysis["moves"].as_array().unwrap().clone()
        });
        let searched: Vec<_> = with_book
            .iter()
            .filter(|row| row["source"] == "search" && row["proven"] == false)
            .collect();
        assert!(searched.len() > 1 && searched.iter().all(|row| without.contains(row)), "{moves}");
    }
}

#[test]
fn the_protocol_shows_the_chances_that_the_library_gives() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("TablePath", "none").unwrap();
    let game = Game::read("FfB", ReadOptions::default()).unwrap();
    let found = engine.search(&game, &Limits::depth(6), &Control::new(), |_| {});
    let Wdl { win, draw, loss } = found.lines[0].value().chances();
    let commands = "uci\nsetoption name OwnBook value false\nsetoption name UCI_ShowWDL value true\n\
                    position startpos moves FfB\ngo depth 6\n";
    assert_has(&Home::new().feed("", commands).success(), &format!(" wdl {win} {draw} {loss} "));
}

#[test]
fn a_longer_search_refutes_the_book() {
    // The book's leaf after E missed the reply f, and has E as all but won.
    let analysis = Home::new().json("analyse --moves FdDc --nodes 300000");
    let row = analysis["moves"].as_array().unwrap().iter().find(|row| row["move"] == "E").unwrap();
    assert!(analysis["best"] != "E" && row["lead"].as_f64().unwrap() < 3.0, "{row}");
}

#[test]
fn a_file_on_stdin_is_read_without_a_dash() {
    let home = Home::new();
    home.write("positions", format!("{ENDGAME}\n{ENDGAME} # again\n"));
    let file = std::fs::File::open(home.path("positions")).unwrap();
    let output = home.command("analyse --nodes 100").stdin(file).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches(ENDGAME).count(), 2);
}

#[test]
fn a_losing_move_is_not_charged_the_seeds_that_it_would_gamble() {
    let position = "1-5-5-3-0-10-0-0-2-0-1-1-7-13-S";
    let report = Home::new().json(&format!("analyse {position} --nodes 300000"));
    let row = report["moves"].as_array().unwrap().iter().find(|row| row["move"] == "B").unwrap();
    // By the 28-seed tables it is exactly -4.
    assert!((row["lead"].as_f64().unwrap() + 4.0).abs() < 1.5, "{row}");
    assert_eq!(report["nodes"], 300_000);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_with_the_result_so_far() {
    use std::{process::Stdio, thread, time::Duration};

    use rustix::process::{Pid, Signal, kill_process};

    let home = Home::new();
    // A signal that comes before the program is ready for it kills it, so wait longer each time.
    let finished = (0..6).find_map(|attempt| {
        let child =
            home.command("analyse --infinite --no-book").stdout(Stdio::piped()).spawn().unwrap();
        thread::sleep(Duration::from_millis(200 << attempt));
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        Some(child.wait_with_output().unwrap()).filter(|output| output.status.success())
    });
    assert_has(&String::from_utf8(finished.unwrap().stdout).unwrap(), "Values are South's");
}
