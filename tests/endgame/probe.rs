//! `bonduc probe`

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use bonduc::{Move, Position, Rules, Side, Tables};
use serde_json::json;

use crate::home::{Home, assert_has};

const ENDGAME: &str = "0-0-1-0-2-1-1-1-0-2-1-0-20-19-S";

#[test]
fn leads_match_a_separate_solver_and_come_in_order() {
    let rows = include_str!("data/abapa-endgames.tsv").lines().skip(1);
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).cycle().take(2000).collect();
    let input: String = rows.iter().map(|row| format!("{}\n", row[0])).collect();
    let answers = Home::new().feed("probe --json --threads 3", input).json_lines();
    assert_eq!(answers.len(), rows.len());
    let tables = Tables::built_in(Rules::Abapa);
    for (row, answer) in rows.iter().zip(&answers) {
        let position: Position = row[0].parse().unwrap();
        let for_south = row[1].parse::<i32>().unwrap() - row[2].parse::<i32>().unwrap();
        let lead = if position.mover() == Side::South { for_south } else { -for_south };
        assert_eq!((&answer["position"], &answer["lead"]), (&json!(row[0]), &json!(lead)));
        let moves = answer["moves"].as_array().unwrap();
        assert_eq!(moves.len(), position.legal_moves().count());
        for probed in moves {
            let letter = probed["move"].as_str().unwrap().parse().unwrap();
            let next = position.play(Move::from_letter(letter).unwrap()).unwrap();
            assert_eq!(probed["lead"], -tables.final_lead(next).unwrap());
        }
    }
}

#[test]
fn each_bad_position_gets_its_own_error_in_every_layout() {
    let (home, words) =
        (Home::new(), format!("probe {ENDGAME} '4-\"4' start 1-0-0-0-0-1-0-0-0-0-0-0"));
    let text = home.feed(&words, "");
    text.refusal("line 2: bad position");
    assert_has(&text.err, "and the tables reach 13; run: bonduc tb build --seeds 48");
    assert_eq!(
        text.out,
        format!("{ENDGAME}  -4  E:-4 F:-4 C:-8\n1-0-0-0-0-1-0-0-0-0-0-0  +2  F:+0  (in a loop)\n")
    );

    let answers = home.feed(&format!("{words} --json"), "").json_lines();
    assert!(answers.iter().map(|it| it["input_line"].as_u64()).eq([None, Some(2), Some(3), None]));

    let table = home.feed(&format!("{words} --csv"), "").out;
    let rows: Vec<_> = table.lines().collect();
    assert_eq!((rows.len(), rows[1]), (5, &*format!("{ENDGAME},-4,false,,,-8,,-4,-4,")));
    assert!(rows[2].starts_with(",,,,,,,,,\"line 2: ") && rows[2].matches('"').count() % 2 == 0);
}

#[test]
fn a_line_is_answered_before_the_next_is_sent() {
    let home = Home::new();
    let mut command = home.command("probe");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(child.stdin.as_ref().unwrap(), "{ENDGAME}").unwrap();
        assert_has(&answers.next().unwrap().unwrap(), "E:-4");
    }
    assert!(child.wait().unwrap().success());
}
