//! Seeded fuzzing of every parser. Nothing may panic or hang, and some mutants must pass.
//! For a long run: `FUZZ_EFFORT=1000 FUZZ_SEED=2 cargo test --test fuzz`.

#[path = "../support/home.rs"]
mod home;
mod mutants;

use bonduc::{
    Control, Engine, Game, Limits, NodeId, Position, ReadOptions, Record, Rules, answer_board,
    read_games,
};
use home::{Home, reseal};
use mutants::fuzz;
use serde_json::Value;

/// Every node's move, number and annotation, depth first.
fn outline(record: &Record) -> Vec<String> {
    let (mut lines, mut open): (_, Vec<(NodeId, usize)>) = (Vec::new(), vec![(record.root(), 0)]);
    while let Some((id, ply)) = open.pop() {
        let (node, number) = (&record[id], record.move_number(ply));
        lines.push(format!("{ply} {number} {:?} {:?}", node.last_move(), node.annotation()));
        open.extend(node.children().iter().map(|&child| (child, ply + 1)));
    }
    lines
}

fn assert_comes_back_through_each_notation(record: &Record) {
    let options = ReadOptions::default().with_rules(record.game().start().rules());
    let only_game = |text: &str| match &Vec::from_iter(read_games(text.as_bytes(), options))[..] {
        [Ok(game)] => game.record.clone(),
        other => panic!("{other:?} from {text}"),
    };
    for text in [record.to_ogn(), record.to_pgn()] {
        let again = only_game(&text);
        assert_eq!((again.game(), outline(&again)), (record.game(), outline(record)), "{text}");
    }
    assert_eq!(only_game(&record.to_moves()).game(), record.game());
}

#[test]
fn positions_and_games() {
    let samples = [
        "[Variant \"Oware Abapa\"]\n[South \"A \\\"b\\\"\"]\n\n1. D d {c} 2. F?! (2. A (x)) b 3. E+3 25-23\n",
        "[P1 \"x\"]\n[FEN \"5,1S/1S,4,1S 22 23 S 50\"]\n[Variant \"Awari\"]\n1. a1b1 f2e2 1/2-1/2",
        "A title\nddfbee\n\nDdFbEeBcCbAaFaAe\nFfBeAaCcDd ; end",
        "4 11 0 7",
        "0... 6 1. 6(0) 2\n2:2 3 +:-\n[White \"É\"]\n[Time Control \"1\"]\n[Result \"0:0\"]",
        "0-0-1-0-2-1-1-1-0-2-1-0-20-19-S 29. E (29. C) b\t22\t26 # end",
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
    let accepted = fuzz(&samples.map(str::as_bytes), 20_000, |bytes| {
        let games = read_games(&bytes[..], ReadOptions::default()).flatten();
        let count = games.inspect(|it| assert_comes_back_through_each_notation(&it.record)).count();
        Game::read(&String::from_utf8_lossy(&bytes), ReadOptions::default()).is_ok() || count > 0
    });
    assert!(accepted > 1000);
}

#[test]
fn puzzle_files() {
    let samples = include_str!("../../assets/puzzles.jsonl").lines().step_by(50);
    let samples: Vec<_> = samples.map(str::as_bytes).collect();
    let accepted = fuzz(&samples, 10_000, |bytes| {
        let puzzles =
            bonduc::Puzzle::read_all(&String::from_utf8_lossy(&bytes)).unwrap_or_default();
        assert!(puzzles.iter().all(|puzzle| serde_json::to_string(puzzle).is_ok()));
        !puzzles.is_empty()
    });
    assert!(accepted > 100);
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
        format!(
            r#"{{"request":"career","games":[{{{game},"tags":[["Date","2026.01.02"]],"digest":{}}}]}}"#,
            r#"{"line":"Aa","accuracy":[0.5,null],"errors":[{"ply":2,"mark":"?","better":"b","lost_score":0.2,"lost_seeds":1,"theme":"tempo"}]}"#
        ),
        format!(
            r#"{{"request":"sit","act":"take_back","at":{{"now":9}},"sitting":{{{game},{}}}}}"#,
            r#""tags":[],"seed":1,"winners":[],"clock":{"times":[5,6],"spent":1,"since":2},"terms":{"isBestOfFive":false,"clock":{"time":9,"increment":2}}"#
        ),
        "{\"request\":\"exercises\"}\n[Drill \"North\"]\n1. F (1. A a?) f {c} (1... b 2. A a)".into(),
        r#"{"request":"arrange","rules":"abapa","pits":[4,4,4,4,4,4,4,4,4,4,0,0],"stores":[3,5],"mover":1}"#.into(),
        "{\"request\":\"list\",\"rules\":\"abapa\",\"skip\":0}\n1. F f *\n\n3 9 5".into(),
        "{\"request\":\"read\",\"rules\":\"abapa\",\"index\":0}\n1. F (1. A a) f {c}".into(),
    ];
    let (mut engine, stopped) = (bonduc::Engine::light().unwrap(), Control::new());
    engine.set_option("Hash", "1").unwrap();
    stopped.stop();
    let mut is_met = |request: &[u8]| {
        let reply = answer_board(&mut engine, request, &stopped);
        serde_json::from_str::<Value>(&reply).unwrap().get("error").is_none()
    };
    let samples = samples.each_ref().map(String::as_bytes);
    assert!(samples.into_iter().all(&mut is_met));
    assert!(fuzz(&samples, 20_000, |request| is_met(&request)) > 200);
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
    fuzz(&samples.map(str::as_bytes), 3000, |line| {
        script.extend([&line[..], b"\nstop\n"].concat());
        true
    });
    script.extend(b"position startpos moves F\nd\n");
    let answer = Home::new().feed("--option Hash=1", script).success();
    assert!(answer.ends_with("Moves: a b c d e f\n") && !answer.contains("\n\n"));
    assert!(answer.matches("bestmove").count() > 100);
}

/// Gives a mutant the right length and checksums, without which none would be read any further.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some(body) = bytes.len().checked_sub(64) {
        bytes[16..24].copy_from_slice(&(body as u64).to_le_bytes());
        reseal(&mut bytes);
    }
    bytes
}

fn fuzz_file(home: &Home, name: &str, option: [&str; 2], start: Position, count: u32) {
    let (sample, mut engine) = (home.bytes(name), Engine::new().unwrap());
    engine.set_option("Hash", "1").unwrap();
    engine.set_option("OwnBook", "true").unwrap();
    let accepted = fuzz(&[&sample], count, |bytes| {
        // The old file may still be mapped, so it is replaced instead of changed.
        std::fs::remove_file(home.path(name)).unwrap();
        home.write(name, resealed(bytes));
        let mut is_good =
            engine.set_option(option[0], home.path(option[1]).to_str().unwrap()).is_ok();
        let on_event = |event: bonduc::Event| is_good &= matches!(event, bonduc::Event::Line(_));
        let analysis =
            engine.search(&Game::new(start), &Limits::nodes(300), &Control::new(), on_event);
        assert!(start.play(analysis.best_move().unwrap()).is_ok());
        is_good
    });
    assert!(accepted > 0);
}

#[test]
fn book_files() {
    let home = Home::new();
    // It gets records of more than one length, and tallies.
    home.run("book grow --book book --positions 2 --nodes 20");
    home.run("book grow --book book --positions 3 --nodes 10");
    home.run("book spar --book book --games 2 --nodes 1");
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
    let is_read = |bytes: Vec<u8>| {
        std::fs::remove_dir_all(home.path("d")).unwrap();
        std::fs::create_dir(home.path("d")).unwrap();
        home.write(name, resealed(bytes));
        let ran = home.feed(play, "");
        assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.err);
        ran.code == Some(0)
    };
    assert!(fuzz(&[sample], 100, is_read) > 0);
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
    assert!(fuzz(&[&sample], 30, is_built) > 10);
}

#[test]
fn table_files() {
    let home = Home::new();
    home.run("tb build --rules awari --seeds 9 --dir tables");
    let start: Position = "5-0-0-0-0-2-0-0-0-0-0-2-20-19-S".parse().unwrap();
    let option = ["TablePath", "tables"];
    fuzz_file(&home, "tables/awari-09.tb", option, start.with_rules(Rules::Awari), 200);
}

/// Runs a command on a file with these bytes. It gives the answer, unless the file is refused.
fn answer_with(home: &Home, bytes: Vec<u8>, words: &str) -> Option<Value> {
    home.write("file", resealed(bytes));
    let ran = home.feed(&format!("{words} --json"), "");
    assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.err);
    (ran.code == Some(0)).then(|| ran.json_lines().remove(0))
}

/// One seed above the built-in tables.
const SOLVE: &str = "solve 1-0-2-1-2-1-2-0-1-2-1-1-17-17-S --moves Ac --threads 1";
/// South's and North's seeds with best play from there, by the tables for 14 seeds.
const TRUTH: [f64; 2] = [29.0, 19.0];

/// The seeds that an answer claims to have proven for South and for North.
fn claim(answer: &Value) -> [f64; 2] {
    ["south_at_least", "north_at_least"].map(|side| answer["proven"][side].as_f64().unwrap())
}

fn assert_is_true(answer: &Value, [south, north]: [f64; 2]) {
    assert!(claim(answer)[0] <= south && claim(answer)[1] <= north, "{answer}");
}

#[test]
fn proofs() {
    let home = Home::new();
    assert_eq!(claim(&home.json(&format!("{SOLVE} --infinite --proof file"))), TRUTH);
    let of_format_1 = include_bytes!("../release/e7291fa/proof");
    let accepted = fuzz(&[&home.bytes("file"), of_format_1], 150, |bytes| {
        let Some(answer) = answer_with(&home, bytes, "check file") else { return false };
        // A mutant may be about another game, so that game is solved without the file.
        let [rules, start, moves] =
            ["rules", "start", "moves"].map(|it| answer[it].as_str().unwrap());
        let solve = format!("solve '{start} {moves}' --rules {rules} --threads 1 --infinite");
        assert_is_true(&answer, claim(&home.json(&solve)));
        true
    });
    assert!(accepted > 0);
}

#[test]
fn checkpoints_of_the_prover() {
    let (home, solve) = (Home::new(), format!("{SOLVE} --checkpoint file"));
    home.run(&format!("{solve} --nodes 2000"));
    let (sample, go_on) = (home.bytes("file"), format!("{solve} --nodes 50000"));
    assert_eq!(claim(&answer_with(&home, sample.clone(), &go_on).unwrap()), TRUTH);

    // Under a right checksum the entries are trusted, but nothing else may bring a false claim.
    let (head, entries) = sample.split_at(64 + 24);
    let accepted = fuzz(&[head], 100, |head| {
        let answer = answer_with(&home, [&head, entries].concat(), &go_on);
        answer.inspect(|answer| assert_is_true(answer, TRUTH)).is_some()
    });
    assert!(accepted > 0);
    assert!(fuzz(&[&sample], 60, |bytes| answer_with(&home, bytes, &go_on).is_some()) > 0);
}
