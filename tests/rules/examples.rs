//! Each rule on a position small enough to check by eye.

use bonduc::{Ending, Game, IllegalMove, Move, Position, Rules, Side};

fn letter(letter: char) -> Move {
    Move::from_letter(letter).unwrap()
}

fn game(start: &str, rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(start.parse::<Position>().unwrap().with_rules(rules));
    moves.chars().for_each(|chosen| game.play(letter(chosen)).unwrap());
    game
}

fn after(start: &str, rules: Rules, moves: &str) -> String {
    game(start, rules, moves).position().to_string()
}

#[test]
fn a_lap_skips_the_pit_it_came_from() {
    let sown = after("12-0-0-0-0-0-1-1-1-1-1-1-15-15-S", Rules::Abapa, "A");
    assert_eq!(sown, "0-2-1-1-1-1-2-2-2-2-2-2-15-15-N");
}

#[test]
fn a_capture_runs_back_to_the_first_pit_without_two_or_three() {
    let sown = after("0-0-0-0-0-4-1-3-2-1-0-0-18-19-S", Rules::Abapa, "F");
    assert_eq!(sown, "0-0-0-0-0-0-2-4-0-0-0-0-23-19-N");
}

#[test]
fn a_grand_slam_captures_nothing_in_abapa_and_is_a_last_resort_in_awari() {
    let (choice, forced) = ("1-0-0-0-0-2-1-2-0-0-0-0-21-21-S", "0-0-0-0-0-2-1-2-0-0-0-0-21-22-S");
    assert_eq!(after(choice, Rules::Abapa, "F"), "1-0-0-0-0-0-2-3-0-0-0-0-21-21-N");
    let refused = game(choice, Rules::Awari, "").play(letter('F'));
    assert_eq!(refused, Err(IllegalMove::GrandSlam(Side::North)));
    assert_eq!(after(forced, Rules::Awari, "F"), "0-0-0-0-0-0-0-0-0-0-0-0-26-22-N");
}

#[test]
fn illegal_moves_are_explained() {
    let mut game = game("1-0-0-0-0-1-0-0-0-0-0-0-23-23-S", Rules::Abapa, "");
    assert_eq!(game.play(letter('A')), Err(IllegalMove::Starves(Side::North)));
    assert_eq!(game.play(letter('B')), Err(IllegalMove::EmptyPit));
    assert_eq!(game.play(letter('a')), Err(IllegalMove::WrongSide(Side::South)));
    assert_eq!(game.moves(), []);
}

#[test]
fn a_repetition_leaves_each_side_its_row_or_half_the_board() {
    let (start, lap) = ("0-0-0-0-0-1-0-0-0-0-0-1-22-24-S", "FfAaBbCcDdEe");
    let mut abapa = game(start, Rules::Abapa, lap);
    let outcome = abapa.outcome().unwrap();
    assert_eq!((outcome.ending(), outcome.to_string()), (Ending::Repetition, "23-25".into()));
    assert_eq!(abapa.play(letter('F')), Err(IllegalMove::GameOver));
    assert_eq!(abapa.undo(), Some(letter('e')));
    assert_eq!(abapa.outcome(), None);

    let awari = game("0-0-0-0-0-1-0-0-0-0-1-1-22-23-S", Rules::Awari, "");
    let split = endings(awari).into_iter().find(|end| end.ending() == Ending::Repetition);
    assert_eq!(split.unwrap().to_string(), "23.5-24.5");
}

/// The outcomes of all ways to finish the game within 40 plies.
fn endings(game: Game) -> Vec<bonduc::Outcome> {
    let mut open = vec![game];
    let mut found = Vec::new();
    while let Some(game) = open.pop() {
        found.extend(game.outcome());
        for chosen in game.legal_moves().filter(|_| game.moves().len() < 40) {
            let mut next = game.clone();
            next.play(chosen).unwrap();
            open.push(next);
        }
    }
    found
}

#[test]
fn the_stores_are_the_score_once_one_passes_24() {
    let outcome = game("3-0-0-0-0-1-1-0-0-5-0-0-23-15-S", Rules::Abapa, "F").outcome().unwrap();
    assert_eq!((outcome.to_string(), outcome.winner()), ("25-15".into(), Some(Side::South)));
}

#[test]
fn a_bad_position_names_its_fault() {
    for (text, fault) in [
        ("4-4-4", "found 3"),
        ("4-4-4-4-4-4-4-4-4-4-4-5-0-0-S", "49 seeds"),
        ("255-49-0-0-0-0-0-0-0-0-0-0-0-0-S", "304 seeds"),
        ("4-4-x-4-4-4-4-4-4-4-4-4-0-0-S", "field 3"),
        ("4-4-4-4-4-4-4-4-4-4-4-4-0-0-W", "not S or N"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
