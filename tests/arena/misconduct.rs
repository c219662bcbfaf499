//! Engines that misbehave.

use serde_json::json;

use crate::{
    harness::{Arena, MOCK, assert_has},
    home::PROGRAM,
};

/// The mock must lose with both colours, in a new process each time.
#[track_caller]
fn forfeits(mock: &str, cause: &str, detail: &str) {
    let arena = Arena::new();
    let report = arena.play(&format!("@bonduc --limit depth=1 {mock} --games 2 --log log"));
    assert_eq!(report["engines"][0]["wins"], 2);
    assert_eq!(report["engines"][0]["forfeits"], json!({}));
    assert_eq!(report["engines"][1]["forfeits"], json!({cause.replace(' ', "_"): 2}));
    for (number, side) in [(1, "North"), (2, "South")] {
        assert_eq!(arena.tag(number, "Result"), "*");
        let termination = arena.tag(number, "Termination");
        assert_has(
            &termination,
            &format!("{side} ({}) lost by {cause}: ", arena.tag(number, side)),
        );
        assert_has(&termination, detail);
    }
    let starts = |engine| arena.read("log").matches(&format!(" e{engine} # starting")).count();
    assert_eq!([starts(1), starts(2)], [1, 2]);
}

#[test]
fn a_crash_loses() {
    forfeits("@crash --depth 1", "crash", "it exited with status 3: out of seeds");
    forfeits("@killed --depth 1", "crash", "it was killed by signal");
}

#[test]
#[cfg(target_os = "linux")]
fn a_crash_is_seen_although_a_child_holds_the_pipe() {
    forfeits("@orphan --depth 1", "crash", "it exited with status 3");
}

#[test]
fn a_hang_loses() {
    forfeits("@hang --depth 1 --timeout 600", "hang", "no bestmove within 0.6 s");
    forfeits("@never-ready --depth 1 --timeout 600", "hang", "no readyok within 0.6 s");
    let ugi = "@deaf-after-position --dialect ugi --movetime 1 --timeout 2000";
    forfeits(ugi, "hang", "no readyok within 2 s");
}

#[test]
fn a_flood_loses() {
    forfeits("@flood --depth 1", "flood", "without an answer");
    forfeits("@endless-line --depth 1", "flood", "without an answer");
}

#[test]
fn an_illegal_move_loses() {
    forfeits("@wrong-side --depth 1", "illegal move", "'s turn");
    forfeits("@nonsense --depth 1", "illegal move", r#"\"e2e4\" is not a move"#);
    forfeits("@no-move --depth 1", "illegal move", r#"\"0000\" is not a move"#);
}

#[test]
fn overstepping_loses() {
    forfeits("@slow --movetime 1 --margin 10", "time", "its 1 ms and the margin of 10 ms");
    // Each move takes less than the clock holds at first.
    forfeits("@slow --clock 0.12 --depth 1 --margin 0", "time", "the margin of 0 ms");
    forfeits("@hang --clock 0.01", "time", "its 10 ms and the margin of 100 ms");
}

#[test]
fn overstepping_within_the_margin_does_not() {
    let report =
        Arena::new().play("@slow @bonduc --movetime 1 --games 1 --four-plies --max-plies 8");
    assert_eq!(report["endings"], json!({"move_limit": 1}));
    assert!(report["engines"][0]["time_ms"].as_f64().unwrap() >= 50.0, "{report}");
}

#[test]
fn a_ugi_engine_takes_in_the_position_off_the_clock() {
    for (dialect, ending) in [("ugi", "move limit"), ("uci", "time")] {
        let arena = Arena::new();
        let flags = "--movetime 1 --margin 700 --four-plies --max-plies 5 --games 1";
        arena.play(&format!("@slow-to-set-up --dialect {dialect} @bonduc {flags}"));
        assert_eq!(arena.tag(1, "Ending"), ending);
    }
}

#[test]
fn a_restarted_engine_gets_its_options_and_plays_on() {
    let arena = Arena::new();
    let report = arena.play("@bonduc @crashes-once --option Hash=1 --depth 1 --games 4 --log log");
    assert_eq!(report["engines"][1]["forfeits"], json!({"crash": 1}));
    assert_eq!(arena.read("log").matches("e2 > setoption name Hash value 1").count(), 2);
}

#[test]
fn the_user_is_warned_of_what_may_spoil_the_result() {
    let arena = Arena::new();
    arena.write("suite", "Ff");
    let flags = "--option Hush=1 --rules awari --openings suite --depth 1 --games 3";
    let (_, warnings) = arena.run(&format!("match @bonduc @no-move {flags} --out out"));
    assert_has(&warnings, "warning: Mock lists no option \"Hush\"");
    assert_has(&warnings, "warning: Mock lists no option Rules");
    assert_has(&warnings, "warning: game 2: South (Mock) lost by illegal move");
    assert_has(&warnings, "warning: game 3: it copies an earlier game");
}

#[test]
fn an_engine_that_asks_is_told_its_side() {
    let arena = Arena::new();
    arena.play("@bonduc @no-move --depth 1 --games 2 --log log");
    let log = arena.read("log");
    let told = log.lines().filter_map(|line| line.split_once("> setoption name EngineTurn value "));
    assert_eq!(told.map(|(_, side)| side).collect::<Vec<_>>(), ["north", "south"]);
}

#[test]
fn an_engine_that_loses_every_game_leaves_the_others_rated() {
    let arena = Arena::new();
    let report = arena.play("@no-move @bonduc @bonduc --depth 1 --games 4");
    let [loser, one, other] = [0, 1, 2].map(|engine| &report["engines"][engine]["rating"]);
    assert_eq!((&report["swept"], &loser["low"]), (&json!(true), &json!(null)));
    let [loser, one, other] = [loser, one, other].map(|elo| elo["estimate"].as_f64().unwrap());
    assert!((one - other).abs() < 1e-3 && loser < one - 400.0, "{report}");
    assert_has(&arena.run("tally out").0, "that gap is a guess");
}

#[test]
fn a_bound_is_no_score() {
    let arena = Arena::new();
    let engine = |bound| {
        let command = shell_words::join(["sh", MOCK, "bounds", PROGRAM, bound]);
        shell_words::join(["--engine", &command])
    };
    let engines = ["4000 upperbound", "-4000 lowerbound"].map(engine).join(" ");
    let report = arena.play(&format!("{engines} --depth 2 --games 1 --resign 10 --max-plies 20"));
    assert_eq!(report["endings"], json!({"move_limit": 1}));
    assert!(arena.game(1).contains("/2") && !arena.game(1).contains("/99"), "{}", arena.game(1));
}

#[test]
fn chatter_is_harmless() {
    let report = Arena::new().play("@bonduc @noisy --depth 1 --games 2");
    assert_eq!(report["engines"][1]["forfeits"], json!({}));
}

#[test]
fn the_dialect_is_found_out() {
    let arena = Arena::new();
    let report = arena.play("@ignores-uci @rejects-uci --depth 1 --games 2 --log log");
    assert_eq!([0, 1].map(|engine| &report["engines"][engine]["forfeits"]), [&json!({}); 2]);
    assert_eq!(arena.read("log").matches("> uginewgame").count(), 4);
}

#[test]
fn a_slow_starter_plays_in_the_dialect_that_it_answered_in() {
    let arena = Arena::new();
    arena.play("@late @bonduc --depth 1 --games 1 --log log");
    let log = arena.read("log");
    let (_, last_life) = log.rsplit_once("e1 # starting").unwrap();
    assert!(log.contains("e1 > ugi") && !last_life.contains("e1 > ugi"), "{log}");
}

#[test]
fn an_engine_that_cannot_start_stops_the_match_and_claims_no_directory() {
    let arena = Arena::new();
    for (engine, reason) in [
        ("--engine ./absent", "can't start engine 2 (./absent): "),
        ("--engine ./absent", "No such file"),
        ("@stillborn", "it exited with status 3: no licence for this host"),
        ("@bonduc --option Hash=lots", "it refused an option: option Hash takes"),
    ] {
        arena.refuses(&format!("match @bonduc {engine} --depth 1 --games 2 --out out"), reason);
    }
    assert_eq!(arena.play("@bonduc @bonduc --depth 1 --games 2")["games"], 2);
}

#[test]
fn an_engine_that_cannot_restart_stops_the_match() {
    let arena = Arena::new();
    arena.refuses("match @bonduc @starts-once --depth 1 --games 4 --out out", "with status 4");
    assert_eq!(arena.saved_games().len(), 1);
}

/// Named to run first, beside the others, since it only waits.
#[test]
fn a_bare_silence_of_ten_seconds_stops_the_match() {
    let words = "match @bonduc @mute --depth 1 --games 2 --out out";
    Arena::new().refuses(words, "no uciok or ugiok within 10 s");
}

#[test]
fn a_command_is_not_run_through_a_shell() {
    let arena = Arena::new();
    arena.refuses("match @bonduc --engine 'true ; touch x' --depth 1 --games 2 --out out", "start");
    assert!(!arena.path("x").exists());
}
