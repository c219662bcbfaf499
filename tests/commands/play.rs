//! `bonduc play`

use crate::home::{Home, assert_has};

fn play_from(game: &str, flags: &str, typed: &str) -> String {
    let home = Home::new();
    home.write("game", game);
    home.feed(&format!("play --load game --seed 1 --movetime 20 {flags}"), typed).success()
}

#[test]
fn a_wrong_move_is_explained_and_asked_again() {
    let said = play_from("1-0-0-0-0-1-0-0-0-0-0-0-23-23-S", "", "A\nB\nhello\nf\n");
    assert_has(&said, "You can't play A: you must give North seeds.");
    assert_has(&said, "You can't play B: the pit is empty.");
    assert_has(&said, "\"hello\" is no pit and no command");
    assert_has(&said, "You play F.\nBonduc plays a.");
    assert!(!said.contains('\x1b'));
}

#[test]
fn a_game_can_be_taken_back_saved_and_loaded() {
    let home = Home::new();
    let typed = "undo\n6\nhint\nundo\nd\nsave my game.ogn\nsave no/such\nrules\nquit\n";
    let said = home.feed("play --seed 1 --movetime 20", typed).success();
    for part in ["no move to take back", "Hint: ", "is taken back", "Not saved", "Capturing"] {
        assert_has(&said, part);
    }
    let moves = home.run("convert 'my game.ogn' --to moves");
    assert!(moves.starts_with('D') && moves.trim().len() == 2, "{moves}");
    home.write("letter", "Dear Ama");
    assert_has(&home.feed("play", "save letter").success(), "letter: writing over it would lose");
    let said = home.feed("play", "load gone.ogn\nload my game.ogn\n").success();
    assert_has(&said, "Not loaded: gone.ogn");
    assert_has(&said, &format!("Moves: {moves}"));
}

#[test]
fn saving_asks_before_it_replaces_another_game() {
    let (home, other) = (Home::new(), "1. D {my analysis} d *");
    home.write("game", other);
    assert_has(&home.feed("play", "save game\nno\n").success(), "holds another game");
    assert_eq!(home.read("game"), other);
    let said = home.feed("play", "save game\ny\nsave ./game\n").success();
    assert_eq!((said.matches("Replace").count(), said.matches("Saved").count()), (1, 2));
    assert!(!home.feed("play --load game", "save game\n").success().contains("Replace"));
}

#[test]
fn the_engine_agrees_to_stop_only_at_no_cost() {
    // North captures and wins, whatever South plays.
    let said = play_from("1-1-0-0-0-3-0-0-0-0-0-1-21-21-S", "", "stop\n");
    assert_has(&said, "Bonduc plays on");
    let said = play_from("0-0-0-0-0-1-1-0-0-0-0-1-23-22-S", "", "stop\n");
    assert_has(&said, "Bonduc agrees.\nThe game ends by agreement: you 24, Bonduc 24.");
}

#[test]
fn a_stop_that_loses_must_be_confirmed() {
    let behind = "0-0-0-0-0-1-1-0-0-0-0-3-22-21-S";
    let said = play_from(behind, "", "stop\nn\n");
    assert_has(&said, "You would lose, 23 to 25.");
    assert!(!said.contains("The game ends"), "{said}");
    assert_has(&play_from(behind, "", "stop\ny\n"), "you 23, Bonduc 25. Bonduc wins.");
}

#[test]
fn it_offers_to_finish_when_no_capture_can_happen() {
    let dry = "0-0-0-0-0-1-0-0-0-0-0-1-24-22-S";
    let said = play_from(dry, "", "y\n");
    assert_has(&said, "No capture can happen any more");
    assert_has(&said, "you 25, Bonduc 23. You win.");
    assert_has(&play_from(dry, "", "n\nF\n"), "Bonduc plays f");
    assert!(!play_from("0-0-0-0-0-1-1-0-0-0-0-1-23-22-S", "", "").contains("No capture"));
}

#[test]
fn a_match_alternates_the_start_until_three_wins() {
    let said = Home::new().feed("play --best-of 5 --side north", "resign\n".repeat(5)).success();
    let seats = said.lines().filter_map(|line| line.strip_prefix("You are ")?.split(',').next());
    assert!(seats.eq(["North", "South", "North"]));
    assert_has(&said, "Match: you 0, Bonduc 3.\nBonduc wins the match.");
}

#[test]
fn undo_takes_back_so_many_of_the_players_turns() {
    let after = |typed: &str| play_from("DdFbEeBc", "", typed);
    assert_has(&after("undo 3\n"), "FbEeBc is taken back.");
    assert_has(&after("undo 3\n"), "Moves: Dd\n");
    assert_has(&after("undo\n"), "Moves: DdFbEe\n");
    assert_has(&after("undo 9\n"), "DdFbEeBc is taken back.");
    for typed in ["undo 0\n", "undo two\n"] {
        assert_has(&after(typed), "as in: undo 2");
        assert_has(&after(typed), "Moves: DdFbEeBc\n");
    }
}

#[test]
fn a_loaded_game_keeps_its_result_until_it_changes() {
    let home = Home::new();
    home.write("game", "1. D! (1. F) d 2. F b 0-1");
    home.feed("play --load game", "save same\nundo\nsave shorter\n").success();
    assert_has(&home.read("same"), "[Winner \"North\"]");
    assert!(home.read("shorter").ends_with("[Result \"*\"]\n\n1. D! ( 1. F ) 1... d *\n"));
}
