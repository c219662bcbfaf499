//! `solve` where the history, or a repetition, decides the value.

use bonduc::{Certainty, Control, Engine, Game, Limits, Position, Rules, Side};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::{home::Home, soundness::random_game};

/// Inside the built-in tables. The history of each bears on millions of boards.
const LONG_HISTORIES: [(&str, &str); 3] = [
    ("1-0-2-2-1-1-0-0-1-0-3-1-18-18-S", "EeCcDdAeCfAaBbDcCdEcDeEbFaAeBcCeDbEcFdD"),
    ("1-0-0-0-1-3-0-1-2-3-1-0-17-19-S", "AeEdFbAdBeAcDdBaEbAfEcCdFcBbA"),
    ("0-1-2-0-2-2-0-1-1-0-3-1-16-19-S", "BbCcEeAbBcCdEfCeBaAbFbDf"),
];

/// Whether the mover ends at least `target` ahead, by trying every line.
fn reaches(position: Position, target: i32, path: &mut Vec<Position>) -> bool {
    let mover = position.mover();
    let stores = i32::from(position.store(mover)) - i32::from(position.store(!mover));
    let [south, north] = [0, 6].map(|at| i32::from(position.pits()[at..][..6].iter().sum::<u8>()));
    let rows = if mover == Side::South { south - north } else { north - south };
    if position.legal_moves().next().is_none() || path.contains(&position) {
        return stores + rows >= target;
    }
    path.push(position);
    let is_reached =
        position.legal_moves().any(|m| !reaches(position.play(m).unwrap(), 1 - target, path));
    path.pop();
    is_reached
}

fn positions_of(game: &Game) -> Vec<Position> {
    let play = |at: &mut Position, &chosen| {
        *at = at.play(chosen).unwrap();
        Some(*at)
    };
    [game.start()].into_iter().chain(game.moves().iter().scan(game.start(), play)).collect()
}

#[test]
fn every_move_agrees_with_a_plain_search_of_all_lines() {
    let (mut engine, mut random) = (Engine::new().unwrap(), ChaCha8Rng::seed_from_u64(5));
    let mut moves = 0;
    for _ in 0..200 {
        let game = random_game(3, Rules::Abapa, &mut random);
        let solution = engine.solve(&game.clone().into(), &Limits::default(), &Control::new());
        for valued in solution.moves() {
            assert_eq!(valued.value().certainty(), Certainty::Exact);
            let next = game.position().play(valued.first()).unwrap();
            let (reply, path) = (-valued.value().lead() as i32, &mut positions_of(&game));
            assert!(reaches(next, reply, path) && !reaches(next, reply + 1, path), "{game:?}");
            moves += 1;
        }
    }
    assert!(moves > 100, "{moves}");
}

#[test]
fn a_long_history_gets_exact_values_that_the_checker_confirms() {
    let (home, mut provers_nodes) = (Home::new(), 0);
    for (start, moves) in LONG_HISTORIES {
        let solve = format!("solve {start} --threads 1 --infinite --moves {moves}");
        let answer = home.json(&solve);
        provers_nodes += answer["nodes"].as_u64().unwrap();
        for valued in answer["moves"].as_array().unwrap() {
            assert_eq!(valued["exact"], true);
            home.run(&format!("{solve}{} --proof p", valued["move"].as_str().unwrap()));
            assert_eq!(home.json("check p")["proven"], valued["proven"]);
        }
    }
    assert!(provers_nodes > 0, "the tables alone should not suffice");
}

#[test]
fn asking_for_a_proof_changes_no_answer() {
    let (home, (start, moves)) = (Home::new(), LONG_HISTORIES[2]);
    let inside = format!("{start} --moves {moves}");
    for problem in [&inside, "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S"] {
        for limit in ["--nodes 3000", "--nodes 20000 --result", "--nodes 90000"] {
            let solve = format!("solve {problem} {limit} --threads 1 --json");
            assert_eq!(home.feed(&format!("{solve} --proof p"), "").out, home.run(&solve));
        }
    }
}

#[test]
fn with_no_limit_a_value_that_rests_on_repetition_is_found_beyond_the_tables() {
    let (home, mut random) = (Home::new(), ChaCha8Rng::seed_from_u64(6));
    home.run("tb build --rules awari --seeds 9 --dir large");
    let input: String = (0..4)
        .map(|_| format!("{}\n", random_game(9, Rules::Awari, &mut random).start()))
        .collect();
    let totals = |flags: &str| -> Vec<Value> {
        let answers = home.feed(&format!("solve --json --rules awari {flags}"), &input);
        answers.json_lines().into_iter().map(|mut answer| answer["proven"].take()).collect()
    };
    let truths = totals("--result --dir large");
    assert_eq!((truths.len(), totals("--infinite")), (4, truths));
}

#[test]
fn larger_tables_are_advised_only_for_an_inexact_value() {
    let (home, solve) = (Home::new(), "solve 1-0-2-1-3-1-2-0-1-3-1-1-16-16-S --threads 1 --nodes");
    let answer = home.json(&format!("{solve} 20000"));
    assert_eq!(answer["exact"], true);
    assert!(answer["moves"].as_array().unwrap().iter().any(|valued| valued["exact"] == false));
    assert!(answer.get("build").is_none());
    assert!(!home.run(&format!("{solve} 20000")).contains("For an exact answer"));
    assert!(home.run(&format!("{solve} 100")).contains("For an exact answer"));
}
