//! `bonduc review`

use serde_json::json;

use crate::{
    ENDGAME, GAME,
    home::{Home, assert_has},
};

#[test]
fn every_move_is_listed_and_counted_for_its_player() {
    let review = Home::new().json(&format!("review {GAME} --depth 4"));
    let moves = review["moves"].as_array().unwrap();
    assert_eq!(moves.iter().map(|row| row["move"].as_str().unwrap()).collect::<String>(), GAME);
    assert_eq!((&review["result"], &moves[4]["captured"]), (&json!("24-24"), &json!(3)));
    let blunders = moves.iter().step_by(2).filter(|row| row["mark"] == "blunder").count();
    assert_eq!(
        (&review["south"]["moves"], &review["south"]["blunders"]),
        (&json!(26), &json!(blunders))
    );
}

#[test]
fn a_thrown_win_is_the_turning_point() {
    let home = Home::new();
    let review = home.json("review '0-0-0-0-1-1-1-0-0-0-0-1-22-22-S E'");
    let first = &review["moves"][0];
    assert_eq!((&first["best"]["move"], &first["best"]["win"]), (&json!("F"), &json!(1.0)));
    assert_eq!((&first["draw"], &first["mark"]), (&json!(1.0), &json!("blunder")));
    assert_eq!([&review["turning_point"], &review["proven_from"]], [1, 1]);
    assert_has(&home.run(&format!("review '{ENDGAME} F'")), "South's win is proven from 1. F on");
}

#[test]
fn moves_after_a_majority_are_valued_in_seeds() {
    // E gives up the two seeds that F would take.
    let review = Home::new().json("review '0-0-0-0-1-1-1-0-0-0-0-1-26-18-S E'");
    let level = Home::new().json("review '0-0-0-0-1-1-1-0-0-0-0-1-22-22-S E'");
    let (decided, open) = (&review["moves"][0], &level["moves"][0]);
    assert_eq!((&decided["win"], &decided["mark"]), (&json!(1.0), &json!(null)));
    assert_eq!(decided["lead"].as_f64(), open["lead"].as_f64().map(|lead| lead + 8.0));
    assert_eq!(
        (&decided["best"]["move"], &decided["lost_seeds"]),
        (&json!("F"), &open["lost_seeds"])
    );
}

#[test]
fn the_annotated_game_keeps_what_the_user_wrote() {
    let home = Home::new();
    home.write("game", format!("[Club \"Kumasi\"]\n{{before}} D! {{my idea}} {}", &GAME[1..]));
    home.run("review game --depth 4 --ogn out.ogn");
    let annotated = home.read("out.ogn");
    for kept in ["[Club \"Kumasi\"]", "[Comment \"before\"]", "1. D! { my idea ", "??", "( "] {
        assert_has(&annotated, kept);
    }
    assert_eq!(home.run("convert out.ogn --to moves").trim(), GAME);

    home.run("review game --depth 1 --ogn shallow.ogn");
    assert_ne!(home.read("shallow.ogn"), annotated);
    home.run("review shallow.ogn --depth 4 --ogn again.ogn");
    assert_eq!(home.read("again.ogn"), annotated);
}

#[test]
fn the_page_stands_alone_and_keeps_names_as_text() {
    let home = Home::new();
    home.write("game", "[South \"</script><img src=x>\"]\nD {<!-- /* data */ <b>} d");
    home.run("review game --depth 2 --html page.html");
    let page = home.read("page.html");
    assert_has(&page, r"\u003c/script>\u003cimg src=x>");
    assert_has(&page, r"\u003c!-- /* data */ \u003cb>");
    assert!(!page.contains("<img") && !page.contains("http:") && !page.contains("https:"));
}

#[test]
fn each_game_of_a_file_is_reviewed() {
    let home = Home::new();
    home.write("games", "FfB * DdF *");
    let reviews = home.feed("review games --depth 2 --json --html g.html", "").json_lines();
    assert_eq!([0, 1].map(|game| &reviews[game]["moves"][0]["move"]), ["F", "D"]);
    assert!(home.path("g-2.html").exists());
    assert_eq!(home.json("review games --depth 2 --number 2"), reviews[1]);
    home.refuses("review games --number 3", "the games are 1 to 2");
    home.refuses("review games --html missing/g.html", "folder is missing");
    home.refuses("review games --number 1 --ogn ./games", "would lose its games");
    home.refuses("review lost.ogn", "is no file");
}

#[test]
fn a_second_review_keeps_what_the_user_added_to_the_first() {
    let home = Home::new();
    let first = "D { (Bonduc: -0.64) but (+1.50) elsewhere } d?? \
        { (Bonduc: -2.99; Blunder: c gives +0.90) tired } ( c A ) F { (Bonduc: +1.00; really?) }";
    home.write("game", first);
    home.run("review game --depth 1 --ogn out.ogn");
    let again = home.read("out.ogn").replace('\n', " ");
    for kept in ["{ but (+1.50) elsewhere (Bonduc: ", "{ tired (Bonduc: ", "+1.00; really?)"] {
        assert_has(&again, kept);
    }
}
