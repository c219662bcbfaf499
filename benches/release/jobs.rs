//! What is timed. `inputs.rs` makes the files that are named here.

pub enum Work {
    /// Commands, parted by `; `. Only the last is timed, and it may write in `out`; the others in `made`.
    Run(&'static str),
    /// A request of the board: its fields, and the file that it is about.
    Ask(&'static str, Option<&'static str>),
    /// A statement, with the names that `calls.py` defines.
    Python(&'static str),
}

use Work::{Ask, Python, Run};

/// Searches are limited by nodes, on one thread.
#[rustfmt::skip]
pub const JOBS: &[(&str, Work)] = &[
    ("protocol/ready", Run("< ready.uci")),
    ("protocol/go", Run("< middles.uci")),
    ("protocol/go/above-24", Run("--option TablePath=TABLES < middles.uci")),
    ("protocol/go/inside-24", Run("--option TablePath=TABLES < 24-seeds.uci")),
    ("bench", Run("bench")),
    ("perft", Run("perft 11 --threads 1")),
    ("play/first-move", Run("play --side north --level 4 --seed 1")),

    ("analyse/one", Run("analyse --moves FfB --nodes 1000 --threads 1")),
    ("analyse/many", Run("analyse - --json --nodes 20000 --threads 1 < middles.txt")),
    ("analyse/inside-24", Run("analyse - --json --nodes 20000 --threads 1 --dir TABLES < 24-seeds.txt")),
    ("review/one", Run("review game.ogn --nodes 5000 --threads 1 --html out/game.html")),
    ("review/many", Run("review games.ogn --json --nodes 500 --threads 1")),
    ("review/inside-24", Run("review game.ogn --nodes 5000 --threads 1 --dir TABLES")),
    ("puzzles/list", Run("puzzles")),
    ("puzzles/find", Run("puzzles games.ogn --nodes 2000 --threads 1")),
    ("puzzles/find/inside-24", Run("puzzles games.ogn --nodes 0 --threads 1 --dir TABLES")),
    ("convert/one", Run("convert game.ogn --to pgn")),
    ("convert/many", Run("convert many.ogn --to pgn")),

    ("probe/one", Run("probe 1-0-3-0-1-1-3-1-0-2-1-0-23-12-S --dir TABLES")),
    ("probe/13", Run("probe --threads 1 < many-13.txt")),
    ("probe/24", Run("probe --json --threads 1 --dir TABLES < many-24.txt")),
    ("probe/32", Run("probe --json --threads 1 --dir LARGE_TABLES < many-32.txt")),
    ("solve/one", Run("solve 2-2-1-0-0-3-0-1-0-1-2-0-16-20-N --threads 1")),
    ("solve/13", Run("solve --threads 1 < 13-seeds.txt")),
    ("solve/24", Run("solve --threads 1 --dir TABLES < 24-seeds.txt")),
    ("solve/24/from-play", Run("solve --threads 1 --dir TABLES < 24-from-play.txt")),
    ("solve/24/every-line", Run("solve --json --threads 1 --dir TABLES < 24-seeds.txt")),
    ("solve/24/result", Run("solve --result --threads 1 --dir TABLES < 24-seeds.txt")),
    ("solve/32", Run("solve --threads 1 --dir LARGE_TABLES < 32-seeds.txt")),
    ("solve/32/from-play", Run("solve --threads 1 --dir LARGE_TABLES < 32-from-play.txt")),
    ("solve/32/every-line", Run("solve --json --threads 1 --dir LARGE_TABLES < 32-seeds.txt")),
    ("solve/beyond", Run("tb build --seeds 18 --dir made; solve 2-2-2-2-2-2-2-2-2-2-2-2-12-12-S --result --infinite --threads 1 --dir made")),
    ("solve/proof", Run("solve 1-0-2-1-3-1-2-0-1-3-1-1-16-16-S --result --threads 1 --proof out/proof")),
    ("check", Run("solve 1-0-2-1-3-1-2-0-1-3-1-1-16-16-S --result --threads 1 --proof made/proof; check made/proof")),

    ("tb/build", Run("tb build --seeds 17 --threads 1 --dir out")),
    ("tb/verify", Run("tb build --seeds 15 --dir made; tb verify --from 14 --threads 1 --dir made")),
    ("tb/stats", Run("tb build --seeds 16 --dir made; tb stats --threads 1 --dir made")),
    ("match", Run("match --engine PROGRAM --engine PROGRAM --games 60 --nodes 200 --out out/match")),
    ("tally", Run("match --engine PROGRAM --engine PROGRAM --games 40 --nodes 1 --out made/match; tally made/match")),
    ("book/show", Run("book show FfB")),
    ("book/repertoire", Run("book show --repertoire south")),
    ("book/grow", Run("book grow --book out/book --positions 100 --nodes 1000 --threads 1")),
    ("book/merge", Run("book grow --book made/book --positions 500 --nodes 20; book merge made/book --out out/book")),
    ("train/play", Run("train play --games 100 --nodes 300 --threads 1 --out out/data")),
    ("train/fit", Run("train play --games 20 --nodes 50 --out made/data; train fit made/data --samples 30000 --threads 1 --out out/network")),
    ("completions", Run("completions bash")),
    ("man", Run("man out")),

    ("board/look", Ask(r#""request": "look", "game": GAME"#, None)),
    ("board/book", Ask(r#""request": "book", "game": {"rules": "abapa", "moves": "Ff"}"#, None)),
    ("board/grow", Ask(r#""request": "grow", "tree": TREE"#, None)),
    ("board/grow/large", Ask(r#""request": "grow", "tree": LARGE_TREE"#, None)),
    ("board/write/large", Ask(r#""request": "write", "tree": LARGE_TREE"#, None)),
    ("board/list", Ask(r#""request": "list", "rules": "abapa", "skip": 0"#, Some("many.ogn"))),
    ("board/read/first", Ask(r#""request": "read", "rules": "abapa", "index": 0"#, Some("game.ogn"))),
    ("board/read/last", Ask(r#""request": "read", "rules": "abapa", "index": 4999"#, Some("many.ogn"))),
    ("board/choose", Ask(r#""request": "choose", "level": 4, "seed": 1, "game": GAME"#, None)),
    ("board/choose/inside-24", Ask(r#""request": "choose", "level": 8, "seed": 1, "game": ENDGAMES"#, None)),
    ("board/analyse/inside-24", Ask(r#""request": "analyse", "milliseconds": 500, "book": true, "game": ENDGAMES"#, None)),
    ("board/prove/inside-24", Ask(r#""request": "prove", "milliseconds": 500, "game": ENDGAMES"#, None)),
    ("board/hint/inside-24", Ask(r#""request": "hint", "game": ENDGAMES"#, None)),
    ("board/find", Ask(r#""request": "find", "game": PLAYED"#, None)),

    ("python/game", Python("for _ in range(100):\n game = bonduc.Game()\n for move in moves: game.legal_moves, game.play(move), game.outcome()")),
    ("python/read-games", Python("for _ in bonduc.read_games('many.ogn'): pass")),
    ("python/engine", Python("bonduc.Engine(tables=tables)")),
    ("python/play", Python("for it in middles: engine.play(bonduc.Game(it), bonduc.Limit(nodes=5000))")),
    ("python/solve/24", Python("for it in endgames[:50]: engine.solve(it)")),
    ("python/probe/24", Python("for it in endgames * 100: tables.probe(it)")),
    ("python/batch/probe/13", Python("batch.probe(rows_13, tables)")),
    ("python/batch/probe/24", Python("batch.probe(rows_24, tables)")),
    ("python/batch/probe/small", Python("for at in range(0, 32000, 32): batch.probe(rows_24[at:at + 32], tables)")),
    ("python/batch/evaluate", Python("batch.evaluate(rows_24[:50000])")),
    ("python/batch/successors", Python("batch.successors(rows_24), batch.legal_moves(rows_24)")),
    ("python/batch/solve/24", Python("batch.solve(rows_24[:1000], tables)")),
];
