//! `bonduc review`

use serde_json::{Value, json};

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
    home.refuses("review games --number 1 --ogn ./games", "would lose an input");
    home.refuses("review lost.ogn", "is no file");
}

#[test]
fn the_main_line_of_the_book_has_no_mark() {
    let home = Home::new();
    let page = home.json("book show");
    let main_line = &page["moves"][0]["line"].as_str().unwrap()[..14];
    let review = home.json(&format!("review {main_line} --nodes 20000"));
    for row in review["moves"].as_array().unwrap() {
        assert_eq!((&row["mark"], &row["source"]), (&json!(null), &json!("book")), "{row}");
    }
    let searched = home.json("review FbBc --nodes 2000 --no-book");
    assert_eq!(searched["moves"][0]["source"], "search");
}

#[test]
fn a_better_move_is_never_worse_and_threads_change_nothing() {
    let home = Home::new();
    let review = home.json(&format!("review {GAME} --nodes 3000 --threads 1"));
    assert_eq!(review, home.json(&format!("review {GAME} --nodes 3000 --threads 3")));
    let figures = |row: &Value| {
        let field = |name| row[name].as_f64().unwrap();
        ((1000.0 * field("win") + 500.0 * field("draw") + 0.1).floor(), field("lead"))
    };
    let rows = review["moves"].as_array().unwrap();
    let bettered: Vec<_> = rows.iter().filter(|row| row["best"]["move"] != row["move"]).collect();
    assert!(bettered.len() > 10);
    for row in bettered {
        let ((points, lead), (best_points, best_lead)) = (figures(row), figures(&row["best"]));
        assert!(best_points > points + 20.0 || best_points >= points && best_lead > lead, "{row}");
    }
}

#[test]
fn a_move_is_worth_what_the_best_reply_leaves() {
    // Each leaves the book. In the first two a move is proven to lose, and no reply to win.
    for game in ["EdBfBbDeAc", "BcCaFeAbFe", "BcCaFeDeEd", "FfBcEbCbAaD", GAME] {
        for book in ["", "--no-book"] {
            let review = Home::new().json(&format!("review {game} --nodes 300 {book}"));
            let rows = review["moves"].as_array().unwrap();
            for (row, next) in rows.iter().zip(&rows[1..]) {
                let reply = &next["best"];
                // An estimate stops a thousandth short of a proof.
                let most = if row["proven"] == reply["proven"] { 0.0 } else { 0.0011 };
                for (own, other) in [("win", "loss"), ("loss", "win")] {
                    let gap = row[own].as_f64().unwrap() - reply[other].as_f64().unwrap();
                    assert!(gap.abs() <= most, "{row} {reply}");
                }
                assert_eq!(row["lead"].as_f64(), reply["lead"].as_f64().map(|lead| -lead), "{row}");
            }
        }
    }
}

#[test]
fn only_a_position_in_the_tables_has_its_value_from_them() {
    let review = Home::new().json(&format!("review {GAME} --nodes 3000"));
    let (mut seeds, mut inside) = (48, 0);
    for row in review["moves"].as_array().unwrap() {
        let is_from_tables = [row, &row["best"]].map(|valued| valued["source"] == "tables");
        assert_eq!(is_from_tables, [seeds <= 13; 2], "{seeds} seeds: {row}");
        inside += u32::from(seeds <= 13);
        seeds -= row["captured"].as_u64().unwrap();
    }
    assert!(inside > 0);
}

#[test]
fn a_move_that_wins_outright_has_no_mark() {
    // F takes the 25th seed, and E would have led to far more.
    let home = Home::new();
    let position = "1-0-1-0-2-1-2-2-3-0-0-0-23-13-S";
    let lead = |at: usize| {
        home.json(&format!("analyse {position}"))["moves"][at]["lead"].as_f64().unwrap()
    };
    let review = home.json(&format!("review '{position} F'"));
    let row = &review["moves"][0];
    assert!(lead(0) >= row["lead"].as_f64().unwrap() + 8.0 && review["result"].is_string());
    assert_eq!([&row["mark"], &row["best"]["move"]], [&json!(null), &row["move"]]);
}

#[test]
fn an_opening_that_a_match_imposed_is_not_held_against_the_players() {
    let home = Home::new();
    let game = |event| format!("[Event \"{event}\"]\n[Opening \"Bc\"]\n\nB c C a F e D");
    home.write("chosen", game("Club night"));
    home.write("imposed", game("Bonduc match"));
    let [chosen, imposed] =
        ["chosen", "imposed"].map(|file| home.json(&format!("review {file} --nodes 3000")));
    for ply in 0..7 {
        let (own, row) = (&chosen["moves"][ply], &imposed["moves"][ply]);
        assert_eq!((&row["imposed"], &row["lead"]), (&json!(ply < 2), &own["lead"]));
        if ply < 2 {
            assert!(own["mark"].is_string() && row["mark"].is_null() && row["lost_seeds"] == 0.0);
        } else {
            assert_eq!(row, own);
        }
    }
    let sums = home.json("review imposed --nodes 3000 --summary");
    let north = &sums["players"][0];
    assert_eq!([&north["moves"], &north["blunders"], &north["mistakes"]], [2, 0, 0]);
    let text = home.run("review imposed --nodes 3000 --ogn out.ogn");
    assert!(text.contains("The moves up to 1... ") && text.matches("imposed opening").count() == 1);
    // The text has each mark in the game and in the table.
    assert_eq!(2 * home.read("out.ogn").matches("??").count(), text.matches("??").count());
}

#[test]
fn the_games_that_a_match_writes_show_their_imposed_moves() {
    let home = Home::new();
    let engine = format!("--engine '{}'", crate::home::PROGRAM);
    home.write("suite", "BcC\n");
    home.run(&format!("match {engine} {engine} --nodes 1 --games 2 --openings suite --out games"));
    let review = home.json("review games/game-000001.ogn --nodes 1");
    let imposed = review["moves"].as_array().unwrap().iter().filter(|row| row["imposed"] == true);
    assert!(imposed.map(|row| &row["move"]).eq(["B", "c", "C"]));
}

#[test]
fn a_summary_takes_names_and_results_as_people_write_them() {
    let home = Home::new();
    let game = |tag, name, result| {
        format!("[{tag} \"{name}\"]\n[Result \"{result}\"]\n\n1. F f {result}\n\n")
    };
    let games = [
        game("South", "\u{c9}sa", "26-22"),
        game("Black", "E\u{301}sa", "0-1"),
        game("White", "\u{e9}sa", "0-0"),
    ];
    home.write("games", games.concat());
    let sums = home.json("review games --depth 1 --summary");
    let player = sums["players"].as_array().unwrap().last().unwrap();
    assert_eq!(["games", "wins", "draws", "losses"].map(|field| &player[field]), [3, 2, 0, 0]);
}

#[test]
fn players_are_summed_up_over_files_and_folders() {
    let home = Home::new();
    let game = |south, north, result, moves| {
        format!("[South \"{south}\"]\n[North \"{north}\"]\n[Result \"{result}\"]\n\n{moves}\n")
    };
    std::fs::create_dir(home.path("club")).unwrap();
    home.write("club/1.ogn", game("Ama", "Kofi", "24-24", GAME));
    home.write("club/2.OGN", game("kofi ", "Ama", "0-1", "FfB"));
    home.write("club/notes.txt", "no game");
    home.write("more", game("Ama", "Kofi", "*", "FfC"));
    let sums = home.json("review club more --depth 2 --summary");
    let [ama, kofi] = [0, 1].map(|index| &sums["players"][index]);
    assert_eq!((&sums["games"], &kofi["name"]), (&json!(3), &json!("Kofi")));
    assert_eq!(["games", "wins", "draws", "losses"].map(|field| &ama[field]), [3, 1, 1, 0]);
    let as_north =
        json!({"side": "North", "opening": "Ff", "games": 1, "wins": 1, "draws": 0, "losses": 0});
    assert_eq!(ama["openings"][2], as_north);

    let games = home.feed("review club more --depth 2 --json", "").json_lines();
    let count = |value: &Value| value.as_u64().unwrap();
    for field in ["moves", "blunders"] {
        let by_game = [(0, "south"), (1, "north"), (2, "south")].map(|(n, s)| &games[n][s][field]);
        let by_phase = ["opening", "middlegame", "endgame"].map(|phase| &ama[phase][field]);
        assert_eq!(
            [by_game, by_phase].map(|parts| parts.map(count).iter().sum::<u64>()),
            [count(&ama[field]); 2]
        );
    }
    assert!((0.1..1.0).contains(&ama["accuracy"].as_f64().unwrap()));
    assert_has(&home.run("review club --depth 2"), "Kofi: 2 games, 0 won, 1 drawn, 1 lost");
}

#[test]
fn one_player_is_followed_through_time() {
    let home = Home::new();
    let game = |south, north, date, moves| {
        format!("[South \"{south}\"]\n[North \"{north}\"]\n[Date \"{date}\"]\n\n{moves} *\n\n")
    };
    let thrown_win = "0-0-0-0-1-1-1-0-0-0-0-1-22-22-S";
    let games = [
        game("Kofi", "Ama", "2026.03.01", GAME),
        game("Kofi", "Esi", "2026.02.01", "AaB"),
        format!("[FEN \"{thrown_win}\"]\n{}", game("ama", "Esi", "2026-01-31", "E")),
    ];
    home.write("club", games.concat());
    let career = home.json("review club --depth 4 --player AMA");
    let column = |list: &str, field: &str| -> Value {
        career[list].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
    };
    assert_eq!([&career["name"], &career["games"]], [&json!("Ama"), &json!(2)]);
    assert_eq!(column("history", "game"), json!([3, 1]));
    assert_eq!(column("history", "result"), json!([null, "draw"]));
    let own = &home.json("review club --depth 4 --number 1")["north"];
    assert_eq!(career["history"][1]["accuracy"], own["accuracy"]);
    let sum =
        |counts: Value| counts.as_array().unwrap().iter().flat_map(Value::as_u64).sum::<u64>();
    let marks = sum(json!([own["inaccuracies"], own["mistakes"], own["blunders"], 1]));
    assert_eq!([sum(column("history", "errors")), sum(column("themes", "errors"))], [marks; 2]);
    let costs = column("worst", "lost_score");
    assert!(costs.as_array().unwrap().is_sorted_by(|a, b| a.as_f64() >= b.as_f64()));
    let thrown = career["worst"].as_array().unwrap().iter().find(|row| row["game"] == 3).unwrap();
    assert_eq!(["label", "better", "theme"].map(|field| &thrown[field]), ["1. E", "F", "capture"]);

    let text = home.run("review club --depth 4 --player ama");
    assert_has(&text, "Ama: 2 games, 0 won, 1 drawn, 0 lost");
    assert_has(&text, &format!("/#/analyse?position={thrown_win}&rules=abapa"));
    home.refuses("review club --player Yaw", "\"Yaw\" has no game here, only Ama, Esi, Kofi");
}

#[test]
fn the_text_has_the_whole_game_but_rows_only_for_marked_moves() {
    let home = Home::new();
    let text = home.run(&format!("review {GAME} --depth 4"));
    let review = home.json(&format!("review {GAME} --depth 4"));
    let moves = review["moves"].as_array().unwrap();
    let marked = moves.iter().filter(|row| row["mark"].is_string() || row["ply"] == moves.len());
    let parts: Vec<_> = text.split("\n\n").collect();
    assert_eq!(parts[1].replace(|letter: char| !letter.is_alphabetic(), ""), GAME);
    assert_eq!(parts[2].lines().count(), 2 + marked.count());
}

#[test]
fn one_bad_file_hides_no_other_and_no_input_is_written_over() {
    let home = Home::new();
    home.write("bad", "FfZ");
    home.write("g-2.ogn", "DdF");
    let ran = home.feed("review bad g-2.ogn --depth 1 --json", "");
    ran.refusal("bad: ");
    assert_eq!(ran.json_lines().len(), 1);
    home.write("first", "FfB");
    home.refuses("review first g-2.ogn --ogn g.ogn", "would lose an input");
    home.refuses("review first g-2.ogn --number 1", "a single file");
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
