//! Seeded mutation fuzzing of every parser. Nothing may panic or hang, and some mutants must pass.
//! For a long run: `FUZZ_EFFORT=1000 FUZZ_SEED=2 cargo test --test fuzz`.

#[path = "../support/home.rs"]
mod home;
mod mutation;

use std::panic::catch_unwind;

use bonduc::{
    Control, Engine, Game, Limits, Position, Rules,
    internals::{answer_board, exercise_reader, light_engine},
};
use home::{Home, reseal};
use mutation::mutants;

#[test]
fn positions_and_games() {
    let samples = [
        "[Variant \"Oware Abapa\"]\n[South \"A \\\"b\\\"\"]\n\n1. D d {c} 2. F?! (2. A (x)) b 3. E+3 25-23\n",
        "[P1 \"x\"]\n[FEN \"5,1S/1S,4,1S 22 23 S 50\"]\n[Variant \"Awari\"]\n1. a1b1 f2e2 1/2-1/2",
        "A title\nddfbee\n\nDdFbEeBcCbAaFaAe\nFfBeAaCcDd ; end",
        "3 9 5 7 4 10",
        "Board 2\n1. 6 2 (1... 1 2. 1) 2. 2 3\n1 6 2\n2 2 3",
        "{so} 1. F $16 ( 1. D {a&#41; &#10;} [ 1. A ] d += (1... a (1... b) 2. A!) ) f (bad) *",
        "[FEN \"0-0-0-0-0-1-1-0-0-0-0-1-23-22-S\"]\nF+2 { x [Play went on: 1... f? < y > 2. A] } 1-0",
        "0-0-0-0-0-2-1-0-0-0-0-1-25-19-S {over\" ]} F {a > b} a (b {c} (f)) 1-0",
        "[Event \"1\"]\n1. F { cut\n[Variant \"Chess\"]\n1. e4 {x} 1-0\n\n[Event \"3\"]\n1. D (\n1. E *",
        "1 D d 2 F b $4",
        "1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 22, 23, s moves Aa",
        "1-0-0-0-0-1-0-0-0-0-0-0 F",
        "4S,4S,4S,4S,4S,4S/4S,4S,4S,4S,4S,4S 0 0 S 1",
    ];
    let is_read = |bytes: &Vec<u8>| {
        let read = catch_unwind(|| exercise_reader(bytes));
        read.unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(bytes)))
    };
    assert!(mutants(&samples.map(str::as_bytes), 20_000).filter(is_read).count() > 1000);
}

#[test]
fn puzzle_files() {
    let samples = include_str!("../../assets/puzzles.jsonl").lines().step_by(50);
    let samples: Vec<_> = samples.map(str::as_bytes).collect();
    let read = |bytes: Vec<u8>| bonduc::Puzzle::read_all(&String::from_utf8_lossy(&bytes)).ok();
    let puzzles: Vec<_> = mutants(&samples, 10_000).filter_map(read).flatten().collect();
    assert!(puzzles.len() > 100 && puzzles.iter().all(|it| serde_json::to_string(it).is_ok()));
}

#[test]
fn requests_of_the_board() {
    let game = r#""game":{"rules":"abapa","start":"1-0-0-0-0-1-1-0-0-0-0-0-22-23-S","moves":"Aa"}"#;
    let tree = r#""tree":{"rules":"awari","tags":[["South","A"]],"entries":[{"ply":0},
        {"ply":1,"move":"F","marks":["!","$14"]},{"ply":2,"move":"a"},{"ply":1,"move":"B","comment":"x"}]}"#;
    let tree = tree.replace('\n', "");
    let samples = [
        format!(r#"{{"request":"look",{game}}}"#),
        format!(r#"{{"request":"line",{game},"line":"BbC"}}"#),
        format!(r#"{{"request":"analyse",{game},"milliseconds":1,"book":true}}"#),
        format!(r#"{{"request":"prove",{game},"milliseconds":1}}"#),
        format!(r#"{{"request":"choose",{game},"level":3,"seed":1}}"#),
        format!(r#"{{"request":"grow",{tree}}}"#),
        format!(r#"{{"request":"write",{tree}}}"#),
        format!(r#"{{"request":"review",{tree},"milliseconds":1}}"#),
        r#"{"request":"arrange","rules":"abapa","pits":[4,4,4,4,4,4,4,4,4,4,0,0],"stores":[3,5],"mover":1}"#.into(),
        "{\"request\":\"list\",\"rules\":\"abapa\",\"skip\":0}\n1. F f *\n\n3 9 5".into(),
        "{\"request\":\"read\",\"rules\":\"abapa\",\"index\":0}\n1. F (1. A a) f {c}".into(),
    ];
    let (mut engine, stopped) = (light_engine().unwrap(), Control::new());
    engine.set_option("Hash", "1").unwrap();
    stopped.stop();
    let mut is_met = |request: &[u8]| {
        let reply = answer_board(&mut engine, request, &stopped);
        serde_json::from_str::<serde_json::Value>(&reply).unwrap().get("error").is_none()
    };
    let samples = samples.each_ref().map(String::as_bytes);
    assert!(samples.into_iter().all(&mut is_met));
    assert!(mutants(&samples, 20_000).filter(|request| is_met(request)).count() > 200);
}

#[test]
fn the_protocol() {
    let samples = [
        "uci",
        "ugi",
        "position startpos moves FfB",
        "position fen 1-0-0-0-0-1-1-0-0-0-0-0-22-23-S moves A a",
        "go depth 2 nodes 50 movetime 1 searchmoves AF",
        "go ponder wtime 10 btime 10 winc 1 binc 1 movestogo 3",
        "setoption name MultiPV value 3",
        "setoption name Rules value awari",
        "query result",
        "ponderhit",
    ];
    let mut script = Vec::new();
    for line in mutants(&samples.map(str::as_bytes), 3000) {
        script.extend([&line[..], b"\nstop\n"].concat());
    }
    script.extend(b"position startpos moves F\nd\n");
    let answer = Home::new().feed("--option Hash=1", script).success();
    assert!(answer.ends_with("Moves: a b c d e f\n") && !answer.contains("\n\n"));
    assert!(answer.matches("bestmove").count() > 100);
}

/// Mutants get right checksums, since otherwise none would reach the code that reads them.
fn fuzz_file(home: &Home, name: &str, option: [&str; 2], start: Position, count: u64) {
    let (sample, mut engine) = (home.bytes(name), Engine::new().unwrap());
    engine.set_option("Hash", "1").unwrap();
    engine.set_option("OwnBook", "true").unwrap();
    let mut accepted = 0;
    for mut bytes in mutants(&[&sample], count) {
        if let Some(body) = bytes.len().checked_sub(64) {
            bytes[16..24].copy_from_slice(&(body as u64).to_le_bytes());
            reseal(&mut bytes);
        }
        // The old file may still be mapped, so it is replaced instead of changed.
        std::fs::remove_file(home.path(name)).unwrap();
        home.write(name, bytes);
        let mut is_good =
            engine.set_option(option[0], home.path(option[1]).to_str().unwrap()).is_ok();
        let on_event = |event: bonduc::Event| is_good &= matches!(event, bonduc::Event::Line(_));
        let analysis =
            engine.search(&Game::new(start), &Limits::nodes(300), &Control::new(), on_event);
        assert!(start.play(analysis.best_move().unwrap()).is_ok());
        accepted += u64::from(is_good);
    }
    assert!(accepted > 0);
}

#[test]
fn book_files() {
    let home = Home::new();
    home.run("book grow --book book --positions 3 --nodes 10");
    fuzz_file(&home, "book", ["BookFile", "book"], Position::start(Rules::Abapa), 1000);
}

#[test]
fn network_files() {
    let home = Home::new();
    home.run("train new --out net --width 128");
    fuzz_file(&home, "net", ["EvalFile", "net"], Position::start(Rules::Awari), 100);
}

#[test]
fn training_data() {
    let (home, play) = (Home::new(), "train play --out d --games 1 --nodes 1 --threads 1");
    home.run(play);
    let name = "d/seed-0-000000000-000000001.data";
    // What it says of its games, and one sample.
    let sample = &home.bytes(name)[..64 + 48 + 61];
    let is_read = |mut bytes: Vec<u8>| {
        if let Some(body) = bytes.len().checked_sub(64) {
            bytes[16..24].copy_from_slice(&(body as u64).to_le_bytes());
            reseal(&mut bytes);
        }
        std::fs::remove_dir_all(home.path("d")).unwrap();
        std::fs::create_dir(home.path("d")).unwrap();
        home.write(name, bytes);
        let ran = home.feed(play, "");
        assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.err);
        ran.code == Some(0)
    };
    assert!(mutants(&[sample], 100).map(is_read).filter(|&is_read| is_read).count() > 0);
}

/// The head of a work file says where to go on from. Whatever it says, the layer is the same.
#[test]
fn work_files() {
    let (home, build) = (Home::new(), "tb build --rules awari --seeds 9 --dir t --threads 1");
    home.run(build);
    let table = home.bytes("t/awari-09.tb");
    let mut sample = [&table[..64], &[3, 0, 0, 0, 0, 0, 0, 0]].concat();
    sample[8..24].copy_from_slice(b"WORK\x01\0\0\0\x08\0\0\0\0\0\0\0");
    let is_built = |mut head: Vec<u8>| {
        if head.len() >= 64 {
            reseal(&mut head);
        }
        let _ = std::fs::remove_file(home.path("t/awari-09.tb"));
        std::fs::create_dir_all(home.path("t/awari-09.work")).unwrap();
        home.write("t/awari-09.work/movers", head);
        let ran = home.feed(build, "");
        match ran.code {
            Some(0) => assert!(home.bytes("t/awari-09.tb") == table),
            _ => ran.refusal("newer Bonduc"),
        }
        ran.code == Some(0)
    };
    assert!(mutants(&[&sample], 30).map(is_built).filter(|&is_built| is_built).count() > 10);
}

#[test]
fn table_files() {
    let home = Home::new();
    home.run("tb build --rules awari --seeds 9 --dir tables");
    let start: Position = "5-0-0-0-0-2-0-0-0-0-0-2-20-19-S".parse().unwrap();
    let option = ["TablePath", "tables"];
    fuzz_file(&home, "tables/awari-09.tb", option, start.with_rules(Rules::Awari), 200);
}

/// Mutants of a file that `words` reads get right checksums. It must accept some, and crash on none.
fn fuzz_command(home: &Home, name: &str, words: &str, check: impl Fn(&str)) {
    let (sample, mut accepted) = (home.bytes(name), 0);
    for mut bytes in mutants(&[&sample], 150) {
        if let Some(body) = bytes.len().checked_sub(64) {
            bytes[16..24].copy_from_slice(&(body as u64).to_le_bytes());
            reseal(&mut bytes);
        }
        home.write(name, bytes);
        let ran = home.feed(words, "");
        assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.err);
        if ran.code == Some(0) {
            check(&ran.out);
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}

const ABOVE_THE_TABLES: &str = "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S --moves Ac --threads 1 --result";

#[test]
fn proofs() {
    let home = Home::new();
    home.run(&format!("solve {ABOVE_THE_TABLES} --infinite --proof proof"));
    fuzz_command(&home, "proof", "check proof", |out| assert!(out.contains("sound")));
}

#[test]
fn checkpoints_of_the_prover() {
    let (home, solve) = (Home::new(), format!("solve {ABOVE_THE_TABLES} --checkpoint saved"));
    home.run(&format!("{solve} --nodes 200"));
    fuzz_command(&home, "saved", &format!("{solve} --nodes 1000"), |out| {
        assert!(out.contains("roven:"))
    });
}
