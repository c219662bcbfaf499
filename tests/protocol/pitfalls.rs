//! The ways in which engines fail their clients, a test for each.

use std::{io::Write, process::Stdio};

use bonduc::{Ending, Game, Position};

use crate::client::{Client, bonduc, script};

const FORCED: &str = "position fen 0-0-0-0-0-9-4-4-4-4-4-4-7-8-S";
const WON_IN_ONE: &str = "position fen 3-3-3-2-1-1-1-0-0-5-0-0-23-6-S";

fn is_south(best: &str) -> bool {
    best.len() == 1 && "ABCDEF".contains(best)
}

#[test]
fn a_stop_straight_after_go_is_never_lost() {
    for threads in ["Threads=1", "Threads=3"] {
        let mut client = Client::start(&["--option", threads]);
        for go in ["go infinite", "go ponder", "go", "go depth 200"].iter().cycle().take(100) {
            let answer = client.send(format!("{go}\nstop")).until("bestmove");
            assert!(is_south(answer.best_moves()[0]) && !answer.last("pv").is_empty());
        }
        assert_eq!(client.send("stop").finish().0, [""; 0]);
    }
}

#[test]
fn commands_straight_after_stop_are_handled_in_order() {
    let pair = "position startpos\ngo infinite\nstop\nposition startpos moves F\ngo depth 3\n";
    let answers = script(pair.repeat(30));
    let sides: Vec<bool> = answers.best_moves().into_iter().map(is_south).collect();
    assert_eq!(sides, [true, false].repeat(30));
    assert_eq!(answers.last("depth"), "3");
}

#[test]
fn isready_is_answered_during_a_search_that_goes_on() {
    let mut client = Client::start(&[]);
    let before = client.send("uci\ngo infinite\nisready").until("readyok");
    assert_eq!((before.after("uciok").len(), before.best_moves().len()), (1, 0));
    assert!(client.until("info depth").best_moves().is_empty());
    assert_eq!(client.send("stop\nisready").until("readyok").best_moves().len(), 1);
}

#[test]
fn a_finished_search_holds_its_move_until_released() {
    for (go, release) in [("infinite", "stop"), ("ponder", "stop"), ("ponder", "ponderhit")] {
        for position in [FORCED, WON_IN_ONE] {
            let mut client = Client::start(&[]);
            client.send(format!("{position}\ngo {go} depth 1")).until("info depth");
            for _ in 0..20 {
                assert!(client.send("isready").until("readyok").best_moves().is_empty());
            }
            assert_eq!(client.send(release).until("bestmove").best_moves(), ["F"]);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn holding_a_move_uses_no_processor() {
    let mut client = Client::start(&["--option", "Threads=2"]);
    client.send(format!("{WON_IN_ONE}\ngo infinite")).until("info depth");
    let stat = format!("/proc/{}/stat", client.child.id());
    let ticks_after_a_pause = || {
        std::thread::sleep(std::time::Duration::from_millis(300));
        let fields = std::fs::read_to_string(&stat).unwrap();
        fields.split(' ').skip(13).take(2).map(|n| n.parse::<u64>().unwrap()).sum::<u64>()
    };
    // The search may still be running at first.
    assert!((0..100).any(|_| ticks_after_a_pause() == ticks_after_a_pause()));
}

#[test]
fn an_option_set_during_a_search_applies_when_it_ends() {
    let mut client = Client::start(&[]);
    client.send("go infinite\nsetoption name MultiPV value 3\nsetoption name Hash value 2");
    client.send("isready").until("readyok");
    assert_eq!(client.send("stop").until("bestmove").last("multipv"), "1");
    assert_eq!(client.send("go depth 4").until("bestmove").last("multipv"), "3");
}

#[test]
fn after_a_bad_position_nothing_is_searched() {
    for (position, cause) in [
        (&b"position startpos moves FfF"[..], "illegal move F (move 3): the pit is empty"),
        (b"position startpos moves f", "South's turn"),
        (b"position startpos moves F x", "move 2 is 'x'"),
        (b"position startpos F", "expected moves"),
        (b"position fen 4-4-4-4-4-4-4-4-4-4-4-4-1-0-S", "49 seeds"),
        (b"position fen \xFF", "UTF-8"),
        (b"position", "startpos or fen"),
    ] {
        let answers = script([position, b"\ngo depth 2\nposition startpos\ngo depth 2"].concat());
        assert!(answers.errors()[0].contains(cause), "{answers:?}");
        assert!(matches!(answers.best_moves()[..], ["0000", best] if is_south(best)));
    }
}

#[test]
fn only_the_last_position_decides_whether_the_game_is_over() {
    let answers = script(format!(
        "{WON_IN_ONE} moves F d\nquery result\ngo depth 2\n\
         position fen 0-0-0-0-0-1-0-0-0-0-0-1-22-24-S moves FfAaBbCcDdEe F\nquery result"
    ));
    assert_eq!(answers.after("response "), ["p1win", "p2win"]);
    assert_eq!((answers.best_moves(), answers.errors()), (vec!["0000"], vec![]));
}

#[test]
fn a_game_that_leaves_a_repetition_behind_is_running_again() {
    let start: Position = "1-0-0-0-0-1-0-0-0-0-1-1-22-22-S".parse().unwrap();
    let mut open = vec![(Game::new(start), false)];
    let moves: String = loop {
        let (game, has_ended) = open.pop().unwrap();
        let is_repetition = game.outcome().is_some_and(|o| o.ending() == Ending::Repetition);
        if has_ended && game.outcome().is_none() {
            break game.moves().iter().map(|m| m.letter()).collect();
        }
        for chosen in game.position().legal_moves().filter(|_| game.moves().len() < 60) {
            let mut next = game.clone();
            next.play_on(chosen).unwrap();
            open.push((next, has_ended || is_repetition));
        }
    };
    let answers = script(format!("position fen {start} moves {moves}\nquery gameover\ngo depth 2"));
    assert_eq!(answers.after("response "), ["false"]);
    assert!(matches!(answers.best_moves()[..], [best] if best != "0000"), "{answers:?}");
}

/// How much of a clock is used is tested on the budget itself, beside the time manager.
#[test]
fn any_clock_gets_a_legal_move() {
    for clocks in [
        "wtime 100 btime 100 winc 3000 binc 3000",
        "wtime 0 btime 0",
        "wtime -50 btime 100000000",
        "btime 100",
        "wtime 100 movestogo 0",
        "winc 20",
        "movetime 0",
        "nodes 0",
        "depth 0",
        "wtime 9223372036854775807 winc 9223372036854775807 depth 2",
    ] {
        let answer = Client::start(&[]).send(format!("go {clocks}")).until("bestmove");
        assert!(is_south(answer.best_moves()[0]), "{clocks}");
    }
}

#[test]
fn a_line_ends_at_a_repetition() {
    let answer = script("position fen 0-0-0-0-0-1-0-0-0-0-0-1-23-23-S moves FfAaBbCc\ngo depth 30");
    assert_eq!((answer.last("pv"), answer.last("cp")), ("DdEe", "0"));
}

#[test]
fn the_end_of_input_lets_a_bounded_search_finish_and_stops_any_other() {
    assert_eq!(script("go depth 12").last("depth"), "12");
    for go in ["go", "go infinite", "go ponder wtime 100", "go infinite\ngo ponder"] {
        assert_eq!(script(go).best_moves().len(), go.lines().count());
    }
}

#[test]
fn quit_ends_even_a_bounded_search() {
    let mut client = Client::start(&[]);
    assert!(is_south(client.send("go depth 200\nquit").until("bestmove").best_moves()[0]));
    assert!(client.child.wait().unwrap().success());
}

#[test]
fn untidy_lines_are_understood() {
    let tidy = script("uci\nposition startpos moves FfB\ngo depth 5");
    let untidy = script("\u{FEFF}uci\r\n\r\n \tposition  startpos\tmoves F  fB \r\n go\tdepth 5\r");
    assert_eq!((untidy.last("pv"), untidy.errors()), (tidy.last("pv"), vec![]));
}

#[test]
fn nonsense_is_reported_and_the_engine_lives() {
    for (line, cause) in [
        (b"\xC3\x28\x00".to_vec(), "UTF-8"),
        (vec![b'x'; 3 << 20], "longer than"),
        (b"castle".to_vec(), "unknown command \"castle\""),
        (b"setoption name Colour value red".to_vec(), "unknown option \"Colour\""),
        (b"setoption name Threads value 0".to_vec(), "from 1 to 256"),
        (b"setoption name Hash value 99999999999999999999999".to_vec(), "Hash"),
        (b"setoption Hash 4".to_vec(), "name NAME"),
        (b"go depth 99999999999999999999999".to_vec(), "go depth"),
        (b"go fast".to_vec(), "\"fast\""),
        (b"query weather".to_vec(), "p1turn"),
    ] {
        let answers = script([&line[..], b"\ngo depth 2"].concat());
        assert!(
            matches!(answers.errors()[..], [error] if error.contains(cause) && error.len() < 300)
        );
        assert_eq!(answers.best_moves().len(), 1 + usize::from(line.starts_with(b"go")));
        assert!(answers.best_moves().into_iter().all(is_south), "{answers:?}");
    }
}

/// The input stays open, since its end would stop a search that had no limit.
#[test]
fn a_malformed_go_is_reported_and_still_gets_a_move() {
    let overlong = [b"go depth 2 ", &[b'x'; 2 << 20][..]].concat();
    for (go, causes, depth) in [
        (&b"go depth 2 fancy"[..], &["\"fancy\""][..], Some("2")),
        (b"go mate 5 depth 3 nodes", &["\"mate\"", "go nodes: "], Some("3")),
        (b"go nodes depth 2", &["found nothing"], Some("2")),
        (b"go depth 2 \xFF", &["UTF-8"], Some("2")),
        (&overlong, &["longer than"], Some("2")),
        (b"go depth 2 searchmoves a", &["illegal move a"], Some("2")),
        (b"go depth 2 searchmoves", &["expected moves"], Some("2")),
        (b"go fancy", &["\"fancy\""], None),
        (b"go depth -1", &["\"-1\""], None),
        (b"go wtime soon btime 999999999", &["\"soon\""], None),
    ] {
        let answer = Client::start(&[]).send(go).until("bestmove");
        let [error] = answer.errors()[..] else { panic!("{answer:?}") };
        assert!(causes.iter().all(|cause| error.contains(cause)), "{error}");
        assert!(is_south(answer.best_moves()[0]), "{error}");
        assert!(depth.is_none_or(|depth| depth == answer.last("depth")), "{answer:?}");
    }
}

#[test]
fn a_hash_too_large_leaves_the_old_table() {
    let kept = script("go depth 12\ngo depth 12");
    let refused = script("go depth 12\nsetoption name Hash value 1048576\ngo depth 12");
    assert!(refused.errors()[0].contains("1048576 MB"));
    assert_eq!(refused.last("nodes"), kept.last("nodes"));
    assert_ne!(script("go depth 12").last("nodes"), kept.last("nodes"));
}

#[test]
fn a_closed_output_is_a_quiet_exit() {
    for command in ["uci\n", "go infinite\n"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut program = bonduc();
        program.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped());
        let mut child = program.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        // Repeated, because a process that another test is starting can hold the pipe for a moment.
        while input.write_all(command.as_bytes()).is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_book_move_is_held_while_pondering() {
    let mut client = Client::start(&["--option", "OwnBook=true"]);
    assert_eq!(client.send("go ponder").until("info depth").last("nodes"), "0");
    assert!(client.send("isready").until("readyok").best_moves().is_empty());
    assert_eq!(client.send("ponderhit").until("bestmove").best_moves().len(), 1);
}
