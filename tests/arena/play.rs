//! Matches between engines that behave.

use bonduc::{Game, Move, Position, Rules, Side};
use serde_json::{Value, json};

use crate::harness::{Arena, assert_has, moves_in};

const UNEQUAL: &str = "@bonduc --name deep --limit depth=6 @bonduc --name shallow --limit depth=1";

fn replay(start: Position, file: &str) -> Game {
    let mut game = Game::new(start);
    for letter in moves_in(file).chars() {
        game.play(Move::from_letter(letter).unwrap()).unwrap();
    }
    game
}

#[test]
fn the_report_is_the_sum_of_legal_games_with_both_colours() {
    let arena = Arena::new();
    let flags = "@bonduc --name A @bonduc --name B --limit nodes=50 --depth 3";
    let report = arena.play(&format!("{flags} --games 41 --concurrency 3"));
    let halves = |number| {
        let outcome = replay(Position::start(Rules::Abapa), &arena.game(number)).outcome().unwrap();
        assert_eq!(arena.tag(number, "Result"), outcome.to_string());
        let side = if number % 2 == 1 { Side::South } else { Side::North };
        assert_eq!(arena.tag(number, &side.to_string()), "A");
        outcome.winner().map_or(1, |winner| if winner == side { 2 } else { 0 })
    };
    let (mut results, mut pairs) = ([0; 3], [0; 5]);
    (1..=41).for_each(|number| results[halves(number)] += 1);
    for number in (1..40).step_by(2) {
        pairs[halves(number) + halves(number + 1)] += 1;
        assert_eq!(arena.tag(number, "Opening"), arena.tag(number + 1, "Opening"));
        assert_ne!(arena.tag(number, "Opening"), arena.tag(number + 2, "Opening"));
    }
    let [first, second] = [0, 1].map(|engine| &report["engines"][engine]);
    assert_eq!(json!([first["losses"], first["draws"], first["wins"]]), json!(results));
    assert_eq!(json!([second["wins"], second["draws"], second["losses"]]), json!(results));
    assert_eq!(first["pentanomial"], json!(pairs));
    assert_eq!((&report["games"], &report["complete"]), (&json!(41), &json!(true)));
}

#[test]
fn the_simplest_form_shows_progress_and_a_report() {
    let words = "match @bonduc @bonduc --games 2 --movetime 1 --margin 60000 --out out";
    let (report, progress) = Arena::new().run(words);
    assert_has(&progress, "0 of 2 games played");
    for part in [" #1 v Bonduc", "#2: 2 games", "\nScore ", "\nElo ", "\nEndings ", "movetime=1"] {
        assert_has(&report, part);
    }
}

#[test]
fn each_engine_gets_its_own_dialect_options_and_limit() {
    let arena = Arena::new();
    arena.write("suite", "Ff");
    arena.play(
        "--option Hash=2 @bonduc --limit clock=60+0.5,depth=2 \
         @bonduc --dialect ugi --option Hash=3 --nodes 40 --games 1 --openings suite --log log",
    );
    let log = arena.read("log");
    let sent = |engine| -> Vec<_> {
        log.lines()
            .filter_map(|line| Some(line.split_once(&format!(" t1 e{engine} > "))?.1))
            .collect()
    };
    let (first, second) = (sent(1), sent(2));
    assert_eq!(first[..2], ["uci", "setoption name Rules value abapa"]);
    assert_eq!(first[2..6], ["setoption name Hash value 2", "isready", "ucinewgame", "isready"]);
    assert_eq!(first[6], "position startpos moves Ff");
    assert_eq!(first[7], "go wtime 60000 winc 500 btime 60000 binc 500 depth 2");
    let clock: u32 = first[9].split(' ').nth(2).unwrap().parse().unwrap();
    assert!((50_000..60_500).contains(&clock) && clock != 60_000, "{clock}");
    assert_eq!(second[2..4], ["setoption name Hash value 2", "setoption name Hash value 3"]);
    assert_eq!([second[0], second[5]], ["ugi", "uginewgame"]);
    assert_eq!(second[8..10], ["isready", "go nodes 40"]);
    assert_has(second[7], "position startpos moves F f ");
    assert_eq!(second.last(), Some(&"quit"));
    assert_has(&log, " t1 e2 < bestmove ");
}

#[test]
fn an_engine_is_told_its_moves_to_go() {
    let arena = Arena::new();
    arena.play(
        "@bonduc @bonduc --clock 2/1:30+1 --depth 1 --games 1 --four-plies --max-plies 9 --log log",
    );
    let log = arena.read("log");
    let sent = log.lines().filter_map(|line| line.split_once(" e1 > go wtime "));
    let clocks = sent.map(|(_, go)| {
        let words: Vec<_> = go.split(' ').collect();
        let periods = (words[0].parse::<f64>().unwrap() / 90_000.0).round();
        format!("{periods} {}", words[7..9].join(" "))
    });
    assert_eq!(clocks.collect::<Vec<_>>(), ["1 movestogo 2", "1 movestogo 1", "2 movestogo 2"]);
}

#[test]
fn awari_is_played_from_a_position() {
    let arena = Arena::new();
    let start = "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S";
    arena.write("suite", format!("{start} A\n"));
    let report = arena.play("@bonduc @bonduc --depth 4 --games 4 --rules awari --openings suite");
    let game = replay(start.parse::<Position>().unwrap().with_rules(Rules::Awari), &arena.game(1));
    assert_eq!(arena.tag(1, "Result"), game.outcome().unwrap().to_string());
    assert_eq!([arena.tag(1, "Variant"), arena.tag(1, "FEN")], ["Awari", start]);
    assert_eq!((&report["rules"], &report["repeated_games"]), (&json!("awari"), &json!(2)));
}

#[test]
fn a_seed_fixes_the_games_whatever_the_concurrency() {
    let games = |flags| {
        let arena = Arena::new();
        arena.play(&format!("@bonduc @bonduc --depth 2 --games 8 {flags}"));
        arena.saved_games().iter().map(|(_, file)| moves_in(file)).collect::<Vec<_>>()
    };
    assert_eq!(games("--seed 7"), games("--seed 7 --concurrency 4"));
    assert_ne!(games("--seed 7"), games("--seed 8"));
}

#[test]
fn three_engines_get_a_cross_table() {
    let flags = format!("{UNEQUAL} @bonduc --name middle --limit depth=3 --games 6");
    let arena = Arena::new();
    assert_eq!(arena.play(&flags)["games"], 18);
    let (text, _) = arena.run("tally out");
    let row = |start| text.lines().find(|line| line.starts_with(start)).unwrap();
    assert_has(row("Engine"), "v 3");
    assert!(row("3 ").ends_with(" -"), "{text}");

    let gauntlet = Arena::new().play(&format!("{flags} --gauntlet"));
    assert_eq!([0, 1, 2].map(|engine| &gauntlet["engines"][engine]["games"]), [12, 6, 6]);
    assert_eq!(gauntlet.pointer("/engines/1/against/2"), Some(&json!(null)));
    let losses = gauntlet["engines"][2]["losses"].as_u64().unwrap();
    assert_eq!(gauntlet["engines"][0]["against"][2]["wins"], losses);
}

/// In a gauntlet only the first engine links the others, so each gap is that pairing's own Elo.
#[test]
fn a_gauntlet_is_rated_and_ranked_on_one_scale() {
    let arena = Arena::new();
    let engines = [("middle", 2), ("deep", 3), ("shallow", 1), ("twin", 2)]
        .map(|(name, depth)| format!("@bonduc --name {name} --limit depth={depth}"));
    let report = arena.play(&format!("{} --gauntlet --games 20 --max-plies 30", engines.join(" ")));
    let engines = report["engines"].as_array().unwrap();
    let rating = |engine: &Value| engine["rating"]["estimate"].as_f64().unwrap();
    assert_eq!(report["swept"], false);
    assert!(engines.iter().map(rating).sum::<f64>().abs() < 1e-3);
    for engine in &engines[1..] {
        let gap = rating(engine) - rating(&engines[0]);
        assert!((gap - engine["elo"]["estimate"].as_f64().unwrap()).abs() < 1e-3, "{engine}");
    }
    let (text, _) = arena.run("tally out");
    // Engines may tie, so the order is checked by their ratings and not by their names.
    let ranked = [1, 2, 3, 4].map(|place| {
        let row = text.lines().find(|line| line.starts_with(&format!("{place} "))).unwrap();
        let name = row.split_whitespace().nth(1).unwrap();
        let rating = rating(engines.iter().find(|engine| engine["name"] == name).unwrap());
        assert_has(row, &format!(" {rating:+.1} ["));
        rating
    });
    assert!(ranked.is_sorted_by(|a, b| a + 1e-3 >= *b) && ranked[0] > ranked[3], "{text}");
}

#[test]
fn best_of_five_ends_at_the_third_win() {
    let arena = Arena::new();
    let report = arena.play(&format!("{UNEQUAL} --best-of 5 --concurrency 4"));
    let engines = report["engines"].as_array().unwrap();
    let winner = engines.iter().find(|engine| engine["name"] == report["winner"]).unwrap();
    assert!(winner["wins"] == 3 && winner["losses"].as_u64().unwrap() < 3, "{report}");
    let last = report["games"].as_u64().unwrap();
    assert_eq!(winner["name"], arena.tag(last, &arena.tag(last, "Winner")));
    assert_eq!(report["games"], arena.saved_games().len());
    assert_eq!(arena.tag(1, "South"), arena.tag(2, "North"));
    assert_eq!(arena.tag(1, "South"), arena.tag(3, "South"));
}

#[test]
fn draws_do_not_count_towards_a_best_of() {
    let arena = Arena::new();
    arena.write("drawn", "1-0-0-0-0-0-1-0-0-0-0-0-23-23-S");
    let report = arena.play("@bonduc @bonduc --depth 20 --best-of 3 --games 9 --openings drawn");
    assert_eq!((&report["winner"], &report["engines"][0]["draws"]), (&json!(null), &json!(9)));
    assert_has(&arena.run("tally out").0, "the best of 3 is undecided");
}

#[test]
fn a_test_stops_when_it_is_decided_and_stays_so() {
    let reversed = "@bonduc --limit depth=1 @bonduc --limit depth=6";
    for (engines, accepted) in [(UNEQUAL, "H1"), (reversed, "H0")] {
        let arena = Arena::new();
        let flags = format!("{engines} --sprt -50 50 --concurrency 2");
        let report = arena.play(&flags);
        assert_eq!(report["sprt"]["accepted"], accepted);
        assert!((20..400).contains(&arena.saved_games().len()), "{report}");
        assert_eq!(arena.play(&flags), report);
    }
}

#[test]
fn games_are_adjudicated_on_request() {
    let arena = Arena::new();
    assert_eq!(
        arena.play(&format!("{UNEQUAL} --games 2 --four-plies --max-plies 10"))["endings"],
        json!({"move_limit": 2})
    );
    assert_eq!((moves_in(&arena.game(1)).len(), arena.tag(1, "Result").as_str()), (10, "*"));

    let arena = Arena::new();
    arena.write("lopsided", "3-3-3-3-3-3-3-3-3-3-3-3-0-12-S");
    arena.play("@bonduc --name A @bonduc --depth 2 --games 1 --resign 3 --openings lopsided");
    assert_eq!(arena.tag(1, "Termination"), "South (A) lost by resignation");
    assert_eq!(moves_in(&arena.game(1)).len(), 6);
}
