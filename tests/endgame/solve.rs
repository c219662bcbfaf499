//! `bonduc solve`

use bonduc::{Game, Move, Position, Rules, Side};
use serde_json::{Value, json};

use crate::{
    home::{Home, assert_has},
    play::{BEFORE_A_LOOP, INTO_THE_LOOP},
};

fn totals(answer: &Value) -> Value {
    json!([answer["south"], answer["north"], answer["exact"]])
}

/// South's total after a line, which must end the game.
fn south_after(position: &str, line: &str) -> u8 {
    let mut game = Game::new(position.parse().unwrap());
    for letter in line.chars() {
        game.play_on(Move::from_letter(letter).unwrap()).unwrap();
    }
    let end = game.position();
    let mut before = game.clone();
    let repeats = std::iter::from_fn(|| before.undo().map(|_| before.position())).any(|p| p == end);
    assert!(repeats || end.legal_moves().next().is_none(), "{position} {line}");
    end.store(Side::South) + end.pits()[..6].iter().sum::<u8>()
}

#[test]
fn every_move_gets_its_value_and_a_line_that_ends_in_it() {
    let rows = include_str!("data/abapa-endgames.tsv").lines().skip(1).step_by(7);
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).collect();
    let input: String = rows.iter().map(|row| format!("{}\n", row[0])).collect();
    let answers = Home::new().feed("solve --json", input).json_lines();
    assert_eq!(answers.len(), rows.len());
    for (row, answer) in rows.iter().zip(&answers) {
        assert_eq!(totals(answer).to_string(), format!("[{},{},true]", row[1], row[2]));
        for value in answer["moves"].as_array().unwrap() {
            assert_eq!(value["south"], south_after(row[0], value["line"].as_str().unwrap()));
            assert_eq!(value["line_cut"], false);
        }
    }
}

#[test]
fn a_line_keeps_its_value_under_its_own_history() {
    let home = Home::new();
    // These layers have the most boards whose value depends on the history.
    let starts =
        (6..=9).flat_map(|seeds| Position::sample(seeds, Rules::Abapa, 1).unwrap().take(5));
    let starts: String = starts.map(|start| format!("{start}\n")).collect();
    let (mut input, mut expected) = (String::new(), Vec::new());
    for answer in home.feed("solve --json", starts).json_lines() {
        let [start, line] = ["position", "line"].map(|name| answer[name].as_str().unwrap());
        let mut game = Game::new(start.parse().unwrap());
        for (plies, letter) in (1..).zip(line.chars()) {
            if game.play(Move::from_letter(letter).unwrap()).is_ok() && plies % 5 == 0 {
                input += &format!("{start} {}\n", &line[..plies]);
                expected.push(totals(&answer));
            }
        }
    }
    assert!(expected.len() > 50);
    let answers = home.feed("solve --json", input).json_lines();
    assert_eq!(Vec::from_iter(answers.iter().map(totals)), expected);
}

/// The entries of these lines' boards allow detours that a repetition refutes.
#[test]
fn a_line_takes_no_detour_that_a_repetition_refutes() {
    let home = Home::new();
    for start in ["0-0-2-2-1-0-0-1-0-2-0-0-20-20-S", "0-0-1-0-1-0-0-1-0-0-1-2-21-21-S"] {
        let answer = home.json(&format!("solve {start}"));
        let (line, mut game) =
            (answer["line"].as_str().unwrap(), Game::new(start.parse().unwrap()));
        let played =
            line.chars().take_while(|&it| game.play(Move::from_letter(it).unwrap()).is_ok());
        let input = (1..=played.count()).map(|plies| format!("{start} {}\n", &line[..plies]));
        let later = home.feed("solve --json", String::from_iter(input)).json_lines();
        assert!(
            later.len() > 10 && later.iter().all(|it| totals(it) == totals(&answer)),
            "{start}"
        );
    }
}

#[test]
fn a_root_on_a_wide_circle_is_settled_without_trying_every_move() {
    for position in ["2-0-2-0-2-0-0-1-1-1-2-0-23-14-N", "0-0-2-0-0-1-1-0-1-4-1-2-18-18-S"] {
        let answer = Home::new().json(&format!("solve {position} --nodes 60000 --threads 1"));
        assert!(answer["moves"].as_array().unwrap().iter().all(|valued| valued["exact"] == true));
        assert_eq!(answer["nodes"], 0, "the prover should not be needed");
    }
}

#[test]
fn a_line_that_stops_early_says_so() {
    let (home, solve) = (Home::new(), "solve 1-1-1-1-0-1-0-2-1-4-1-0-17-18-S");
    assert!(!home.run(solve).contains("(cut)"));
    assert_has(&home.run(&format!("{solve} --nodes 1")), " (cut)\n");
    assert_eq!(home.json(&format!("{solve} --nodes 1"))["line_cut"], true);
}

#[test]
fn the_history_changes_the_result() {
    let home = Home::new();
    let with_history = home.json(&format!("solve {BEFORE_A_LOOP} --moves {INTO_THE_LOOP}"));
    assert_eq!(totals(&with_history), json!([25, 23, true]));
    let bare = home.json(&format!("solve {}", with_history["position"].as_str().unwrap()));
    assert_eq!(totals(&bare), json!([24, 24, true]));
}

#[test]
fn pits_alone_are_shared_out_and_awari_splits_a_seed() {
    let home = Home::new();
    assert_eq!(totals(&home.json("solve 1-0-0-0-0-1-0-0-0-0-0-0")), json!([2, 0, true]));
    let odd = (0..6).map(|pit| {
        let mut pits = [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1];
        pits[pit] += 1;
        pits.map(|seeds| seeds.to_string()).join("-") + "\n"
    });
    assert_has(&home.feed("solve --json --rules awari", odd.collect::<String>()).out, ":1.5,");
}

#[test]
fn a_bad_line_gets_its_own_error_and_the_rest_go_on() {
    let good = "1-0-0-0-0-1-0-0-0-0-0-0-23-23-S";
    let ran = Home::new().feed("solve --json", format!("{good}\n4-4-S\n\n{good} A\n{good}\n"));
    ran.refusal("line 2: bad position");
    assert_has(&ran.err, "line 4: illegal move A");
    let is_error = |answer: &Value| answer.get("error").is_some();
    assert!(ran.json_lines().iter().map(is_error).eq([false, true, true, false]));
}

#[test]
fn beyond_the_tables_proof_and_estimate_are_kept_apart() {
    let words = "solve 0-4-1-1-6-2-3-0-2-1-0-7-10-11-S --movetime 100";
    let answer = Home::new().json(words);
    assert_eq!(answer["exact"], false);
    assert_eq!(answer["build"], "bonduc tb build --seeds 27");
    let least = answer["proven"]["south_at_least"].as_u64().unwrap();
    assert!((10..=answer["south"].as_u64().unwrap()).contains(&least));
    let text = Home::new().run(words);
    assert!(text.contains("Proven:") && text.contains("Estimated:") && !text.contains("Exact:"));
}
