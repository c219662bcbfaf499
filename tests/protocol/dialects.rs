//! What Aualé and UGI runners each rely on.

use bonduc::{Control, Engine, Game, Limits, Position, Rules};

use crate::client::{Client, script};

#[test]
fn uci_has_joined_lines_a_ponder_move_and_the_line_last() {
    let answers = script("uci\nucinewgame\nisready\nposition startpos moves Ff\ngo depth 6");
    assert!(answers.0[0].starts_with("id name Bonduc"));
    for name in ["Hash", "Threads", "MultiPV", "Ponder", "MoveOverhead", "Rules"] {
        assert_eq!(answers.after(&format!("option name {name} type ")).len(), 1);
    }
    for field in ["depth", "seldepth", "multipv", "cp", "nodes", "nps", "hashfull", "time"] {
        assert!(answers.last(field).parse::<i64>().is_ok(), "{field}");
    }
    let line = answers.last("pv");
    assert!(line.chars().all(|letter| letter.is_ascii_alphabetic()));
    assert_eq!(answers.after("bestmove "), [format!("{} ponder {}", &line[..1], &line[1..2])]);
}

#[test]
fn ugi_has_spaced_lines_and_a_bare_best_move() {
    let answers = script("ugi\nsetoption name multipv value 2\nuginewgame\ngo depth 6");
    assert_eq!((answers.after("ugiok").len(), answers.last("multipv")), (1, "2"));
    let moves: Vec<_> = answers.last("pv").split(' ').collect();
    assert!(moves.len() > 1 && moves.iter().all(|letter| letter.len() == 1), "{moves:?}");
    assert_eq!(answers.after("bestmove ")[0].len(), 1);
}

#[test]
fn a_runner_that_knows_no_rules_can_play_a_game() {
    for rules in ["abapa", "awari"] {
        let mut client = Client::start(&["--rules", rules]);
        client.send("ugi").until("ugiok");
        let ask = |client: &mut Client, query: &str| {
            client.send(format!("query {query}")).until("response").after("response ").concat()
        };
        let mut moves = Vec::new();
        while ask(&mut client, "gameover") == "false" {
            assert_eq!(ask(&mut client, "result"), "none");
            assert_eq!(ask(&mut client, "p1turn"), (moves.len() % 2 == 0).to_string());
            let answer = client.send("go p1time 50 p2time 50 p1inc 1 p2inc 1").until("bestmove");
            assert!(answer.errors().is_empty());
            moves.push(answer.best_moves().concat());
            client.send(format!("position startpos moves {}", moves.join(" ")));
        }
        assert!(["p1win", "p2win", "draw"].contains(&&*ask(&mut client, "result")));
    }
}

/// cutegames has no move limit, and leaves a game only when it is told that it is over.
#[test]
fn a_refused_position_is_a_game_that_is_over_without_a_result() {
    for position in ["fen 4-4-4-4-4-4-4-4-4-4-4-4-1-0-S", "fen FfB", "startpos moves F 0000"] {
        let queries = "query gameover\nquery result";
        let answers =
            script(format!("ugi\nposition {position}\n{queries}\nposition startpos\n{queries}"));
        assert_eq!(answers.after("response "), ["true", "none", "false", "none"], "{position}");
    }
}

#[test]
fn searchmoves_limits_the_choice_and_names_an_illegal_move() {
    assert_eq!(script("go searchmoves B depth 4").best_moves(), ["B"]);
    let answers = script("setoption name MultiPV value 6\ngo depth 1 searchmoves A Bc");
    assert!(answers.errors()[0].contains("illegal move c"));
    assert_eq!(answers.last("multipv"), "2");
}

#[test]
fn a_ponder_hit_starts_the_clock() {
    let mut client = Client::start(&[]);
    assert!(client.send("go ponder movetime 1").until("info depth 12").best_moves().is_empty());
    assert_eq!(client.send("ponderhit").until("bestmove").best_moves().len(), 1);
}

#[test]
fn the_rules_can_be_chosen_three_ways() {
    let grand_slam = "position fen 1-0-0-0-0-2-1-2-0-0-0-0-21-21-S\n";
    assert_eq!(script(format!("{grand_slam}d")).after("Moves: "), ["A F"]);
    let later = script(format!("{grand_slam}setoption name RULES value Awari\nd"));
    assert_eq!(later.after("Moves: "), ["A"]);
    for flags in [["--rules", "awari"], ["--option", "rules=awari"]] {
        let answers = Client::start(&flags).send(format!("{grand_slam}d")).finish();
        assert_eq!(answers.after("Moves: "), ["A"]);
    }
}

#[test]
fn a_person_gets_help_and_a_board() {
    let answers = script("help\nposition startpos moves F\nd");
    assert_eq!(answers.after("  position ").len(), 2);
    assert_eq!(answers.after("|  4 |  4 |  5 |  5 |  5 |  5 |"), ["  North: 0, to move"]);
}

/// Lines are ranked by their chances, so this needs a position where a later one has the higher lead.
#[test]
fn later_lines_never_show_a_higher_score() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("MultiPV", "6").unwrap();
    let mut game = Game::new(Position::start(Rules::Abapa));
    let lines = loop {
        engine.new_game();
        let analysis = engine.search(&game, &Limits::depth(4), &Control::new(), |_| {});
        if !analysis
            .lines
            .is_sorted_by(|earlier, later| earlier.value().lead() >= later.value().lead())
        {
            break analysis.lines.len();
        }
        game.play(analysis.best_move().expect("a position with rising leads")).unwrap();
    };
    let moves: String = game.moves().iter().map(|chosen| chosen.letter()).collect();
    let answer = script(format!(
        "setoption name MultiPV value 6\nposition startpos moves {moves}\ngo depth 4"
    ));
    let score = |line: &&str| line.split(" cp ").nth(1)?.split(' ').next()?.parse::<i32>().ok();
    let scores: Vec<_> = answer.after("info depth 4 ").iter().filter_map(score).collect();
    assert!(scores.len() == lines && scores.iter().rev().is_sorted(), "{scores:?}");
}
