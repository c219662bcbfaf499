//! Finding puzzles, solving them, and the ones that are built in.

use std::collections::{BTreeSet, HashSet};

use bonduc::{
    Control, Engine, Game, GameResult, Limits, Move, Position, Puzzle, Rules, Tables, Theme,
};
use serde_json::Value;

use crate::home::{Home, assert_has};

/// South saves the game with B alone, and then with F alone.
const SAVE: &str = "0-1-0-0-0-2-1-0-0-0-0-1-21-22-S";

fn seeds(position: Position) -> u8 {
    position.pits().iter().sum()
}

fn reaches(lead: i32, goal: GameResult) -> bool {
    lead > 0 || lead == 0 && goal == GameResult::Draw
}

/// The moves that keep the goal by `Engine::solve`, which heeds the game's history.
fn right_moves(engine: &mut Engine, game: &Game, goal: GameResult) -> HashSet<Move> {
    let solution = engine.solve(&game.clone().into(), &Limits::default(), &Control::new());
    let moves = solution.moves().iter();
    moves.filter(|it| it.value().result().unwrap() >= goal).map(|it| it.first()).collect()
}

/// Checks a puzzle's first moves against bare entries, and gives whether the tables hold it.
fn agrees_with_entries(puzzle: &Puzzle, tables: &Tables) -> bool {
    let position = puzzle.position();
    let Some(best) = tables.final_lead(position) else { return false };
    assert!(reaches(best, puzzle.goal()), "{position}");
    for line in puzzle.wrong() {
        let lead = -tables.final_lead(position.play(line.moves()[0]).unwrap()).unwrap();
        assert!(!reaches(lead, puzzle.goal()), "{position} {}", line.moves()[0]);
    }
    assert_eq!(puzzle.wrong().len() + 1, position.legal_moves().count(), "{position}");
    true
}

#[test]
fn the_built_in_puzzles_cover_every_theme_and_grade() {
    let puzzles = Puzzle::built_in();
    assert!(puzzles.len() >= 500);
    assert_eq!(puzzles.iter().map(Puzzle::position).collect::<HashSet<_>>().len(), puzzles.len());
    assert!(puzzles.is_sorted_by_key(Puzzle::difficulty));
    assert_eq!(puzzles.iter().map(Puzzle::theme).collect::<BTreeSet<_>>().len(), Theme::ALL.len());
    assert_eq!(puzzles.iter().map(Puzzle::grade).collect::<BTreeSet<_>>().len(), 3);
    let written: String =
        puzzles.iter().map(|it| serde_json::to_string(it).unwrap() + "\n").collect();
    assert!(written.lines().eq(include_str!("../../assets/puzzles.jsonl").lines()));
}

#[test]
fn the_built_in_puzzles_are_right_as_far_as_the_tables_reach() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("TablePath", "none").unwrap();
    let (puzzles, tables) = (Puzzle::built_in(), Tables::built_in(Rules::Abapa));
    let held: Vec<_> = puzzles.iter().filter(|it| agrees_with_entries(it, &tables)).collect();
    assert!(held.len() > 100);
    // Lines through the large loops of 7 to 9 seeds take long to solve in full.
    for puzzle in held.into_iter().filter(|it| !(7..=9).contains(&seeds(it.position()))) {
        let mut game = Game::new(puzzle.position());
        for (turn, accepted) in puzzle.solution().moves().chunks(2).zip(puzzle.accepted()) {
            let right = right_moves(&mut engine, &game, puzzle.goal());
            assert_eq!(right, accepted.iter().copied().collect(), "{}", game.position());
            turn.iter().for_each(|&chosen| game.play(chosen).unwrap());
        }
    }
}

#[test]
fn beyond_the_tables_a_puzzle_needs_a_proof() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("TablePath", "none").unwrap();
    let is_near = |puzzle: &Puzzle| (14..=16).contains(&seeds(puzzle.position()));
    let mut proven = 0;
    for known in Puzzle::built_in().into_iter().filter(is_near).take(25) {
        let game = Game::new(known.position());
        assert!(engine.puzzles(&game, &Limits::nodes(0), &Control::new()).is_empty());
        for found in engine.puzzles(&game, &Limits::nodes(50_000), &Control::new()) {
            assert_eq!(found.solution().moves()[0], known.solution().moves()[0]);
            assert_eq!((found.goal(), found.solution().lead()), (known.goal(), None));
            proven += 1;
        }
    }
    assert!(proven > 10, "{proven}");
}

#[test]
fn a_missed_save_is_found_with_its_line() {
    let home = Home::new();
    let found = home.feed(&format!("puzzles '{SAVE} F' --json"), "").json_lines();
    let puzzle = &found[0];
    assert_eq!(puzzle["position"], SAVE);
    let fields = ["goal", "move", "line", "played"].map(|name| puzzle[name].as_str().unwrap());
    assert_eq!(fields, ["draw", "B", "BaF", "F"]);
    assert_eq!((&puzzle["lead"], &puzzle["turns"][1]["only"]), (&0.into(), &true.into()));
    let text = home.run(&format!("puzzles '{SAVE} F' --number 1"));
    for part in ["South to move and save the game", "B draws 24-24", "B! a F!", "F loses"] {
        assert_has(&text, part);
    }
    assert_has(&home.run("puzzles FfB"), "No puzzles");
}

#[test]
fn an_opening_that_a_match_imposed_has_no_puzzle() {
    let home = Home::new();
    for (event, plies) in [("Club night", vec![0]), ("Bonduc match", vec![])] {
        home.write("game", format!("[Event \"{event}\"]\n[Opening \"F\"]\n[FEN \"{SAVE}\"]\n\nF"));
        let found = home.feed("puzzles game --json", "").json_lines();
        let missed = found.iter().filter(|puzzle| puzzle["played"] == "F");
        assert!(missed.map(|puzzle| &puzzle["ply"]).eq(&plies), "{event}");
    }
}

#[test]
fn a_match_folder_gives_the_same_file_on_any_threads() {
    let home = Home::new();
    let engine = format!("--engine '{}' --option SkillLevel=6", crate::home::PROGRAM);
    home.run(&format!("match --option Seed=1 {engine} {engine} --nodes 9 --games 8 --out games"));
    home.run("puzzles games --nodes 0 --threads 1 --out one");
    assert_eq!(home.run("puzzles games --nodes 0 --threads 3 --json"), home.read("one"));
    assert_has(&home.read("one"), "game-00000");
    assert_eq!(home.run("puzzles --from one --json"), home.read("one"));
    home.refuses("puzzles games --out games/game-000001.ogn", "would lose an input");
    home.refuses("puzzles --from one --count 1 --out ./one", "would lose an input");
}

#[test]
fn a_damaged_file_is_named_and_the_others_are_searched() {
    let home = Home::new();
    home.write("good.ogn", format!("{SAVE} F"));
    home.write("bad.ogn", "1. F f 2. F");
    let ran = home.feed("puzzles bad.ogn good.ogn --json", "");
    ran.refusal("bad.ogn");
    assert_eq!(ran.json_lines()[0]["game"], "good.ogn, game 1");
}

#[test]
fn flags_choose_among_the_built_in_puzzles() {
    let home = Home::new();
    let chosen = |flags: &str| home.feed(&format!("puzzles --json {flags}"), "").json_lines();
    let distinct = |puzzles: &[Value], field: &str| {
        puzzles.iter().map(|it| it[field].as_str().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    let tempo = chosen("--theme tempo --count 6");
    assert_eq!((tempo.len(), distinct(&tempo, "grade").len()), (6, 3));
    assert_eq!(distinct(&tempo, "theme"), ["tempo".to_owned()].into());
    assert_eq!(distinct(&chosen("--grade hard"), "grade"), ["hard".to_owned()].into());
    assert_eq!(chosen("--number 7")[0], chosen("--first 7")[0]);
    home.refuses("puzzles --number 0", "the puzzles are 1 to");
}

#[test]
fn the_trainer_asks_for_each_only_move() {
    let home = Home::new();
    let solve = |typed: &str| home.feed(&format!("puzzles {SAVE} --solve"), typed).success();
    let solved = solve("what\nhint\nA\nb\nF\n");
    for part in ["is no move", "The theme is", "the pit is empty", "Right. Then: a", "1 of 1"] {
        assert_has(&solved, part);
    }
    assert_has(&solve("F\n"), "No: the only move is B");
    assert!(!solve("").contains("B!"));
}

#[test]
fn a_puzzle_file_is_read_as_people_save_it_and_a_bad_line_is_named() {
    let home = Home::new();
    let good = home.run(&format!("puzzles {SAVE} --json"));
    home.write("saved", format!("\u{feff}{}\r\n\r\n", good.trim_end()));
    assert_eq!(home.run("puzzles --from saved --json"), good);
    for (from, to, reason) in [
        ("\"format\":1", "\"format\":2", "format 2"),
        ("\"BaF\"", "\"BaA\"", "\"BaA\" is no line"),
        ("\"BaF\"", "\"B\"", "the turns don't fit"),
        ("21-22", "21-23", "bad position"),
        ("}\n", "", "not a Bonduc puzzle"),
    ] {
        home.write("bad", good.clone() + &good.replace(from, to));
        home.refuses("puzzles --from bad", &format!("bad: line 2: {reason}"));
    }
}

#[test]
fn a_players_puzzles_are_the_moves_that_they_missed() {
    let home = Home::new();
    let is_small = |puzzle: &bonduc::Puzzle| puzzle.position().pits().iter().sum::<u8>() < 14;
    let puzzle = bonduc::Puzzle::built_in().into_iter().find(is_small).unwrap();
    let (position, side) = (puzzle.position(), puzzle.position().mover());
    let [right, wrong] = [puzzle.solution(), &puzzle.wrong()[0]].map(|line| line.moves()[0]);
    let game = |name, chosen| {
        let tags = format!("[{side} \"{name}\"]\n[{} \"Yaw\"]\n[FEN \"{position}\"]", !side);
        format!("{tags}\n[MoveNumber \"31\"]\n\n{chosen} *\n\n")
    };
    home.write("club", [game("Ama", right), game("Kofi", wrong)].concat());
    let missed = |name| home.feed(&format!("puzzles club --json --player {name}"), "").json_lines();
    assert_eq!([missed("ama").len(), missed("yaw").len(), missed("kofi").len()], [0, 0, 1]);
    home.run("puzzles club --player kofi --out kofi.jsonl");
    let text = home.run("puzzles --from kofi.jsonl");
    assert_has(&text, &format!("(club, game 2), move 31, where {wrong} was played"));
    home.refuses("puzzles --player kofi", "required");
}
