//! Matches that are interrupted.

use std::{
    fs,
    os::unix::process::CommandExt,
    process::{Child, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process};
use serde_json::json;

use crate::harness::{Arena, assert_has};

/// A runner in a process group of its own, as a shell starts it.
struct Job(Option<Child>);

impl Job {
    fn start(arena: &Arena, flags: &str) -> Self {
        let mut command = arena.command(&format!("match --out out {flags}"));
        command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self(Some(command.spawn().unwrap()))
    }

    fn signal(&self, signal: Signal) {
        kill_process_group(Pid::from_child(self.0.as_ref().unwrap()), signal).unwrap();
    }

    fn finish(mut self) -> Output {
        self.0.take().unwrap().wait_with_output().unwrap()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        thread::sleep(Duration::from_millis(2));
    }
}

/// Waits for the mock to start its family, and gives a test of whether any of it lives.
fn family(arena: &Arena) -> impl Fn() -> bool + use<> {
    wait_until(|| fs::read_to_string(arena.path("notes")).is_ok_and(|pids| pids.ends_with('\n')));
    let pid = |text: &str| Pid::from_raw(text.parse().unwrap()).unwrap();
    let pids: Vec<_> = arena.read("notes").split_whitespace().map(pid).collect();
    assert_eq!(pids.len(), 3);
    move || pids.iter().any(|&pid| test_kill_process(pid).is_ok())
}

#[test]
fn no_descendant_outlives_the_runner() {
    let kill = cfg!(target_os = "linux").then_some(Signal::KILL);
    for signal in [Signal::INT, Signal::TERM].into_iter().chain(kill) {
        let arena = Arena::new();
        let job = Job::start(&arena, "@family @bonduc --depth 1 --games 2");
        let is_alive = family(&arena);
        assert!(is_alive());
        job.signal(signal);
        let output = job.finish();
        if cfg!(target_os = "linux") && signal != Signal::KILL {
            assert!(!is_alive(), "{signal:?}");
        }
        wait_until(|| !is_alive());
        assert!(!output.status.success());
        assert_eq!(arena.saved_games(), [], "an interrupted game is no forfeit");
    }
}

#[test]
fn no_descendant_outlives_a_forfeit() {
    let arena = Arena::new();
    arena.play("@family @bonduc --limit depth=1 --movetime 1 --margin 700 --games 1");
    let is_alive = family(&arena);
    wait_until(|| !is_alive());
}

#[test]
fn an_interrupted_match_resumes_without_losing_or_replaying_a_game() {
    let flags = "@slow @bonduc --depth 1 --four-plies --max-plies 6 --games 12";
    let arena = Arena::new();
    let mut kept = Vec::new();
    for signal in [Signal::INT, Signal::KILL] {
        let job = Job::start(&arena, flags);
        wait_until(|| arena.saved_games().len() >= kept.len() + 2);
        job.signal(signal);
        let output = job.finish();
        if signal == Signal::INT {
            assert_has(&String::from_utf8_lossy(&output.stdout), "unfinished");
            assert_has(&String::from_utf8_lossy(&output.stderr), "same command again");
        }
        kept = arena.saved_games();
    }
    let report = arena.play(&format!("{flags} --concurrency 2 --log log"));
    assert_eq!(report["endings"], json!({"move_limit": 12}));
    assert_eq!(arena.saved_games()[..kept.len()], kept);
    assert_eq!(arena.read("log").matches("as South").count(), 12 - kept.len());
}

#[test]
fn a_directory_takes_one_runner_at_a_time() {
    let (arena, flags) = (Arena::new(), "@hang @bonduc --depth 1 --games 2");
    let _job = Job::start(&arena, flags);
    wait_until(|| arena.path("out/match.json").exists());
    arena.refuses(&format!("match --out out {flags}"), "another match is running");
}

/// Starts a game of one move by South, who has 700 ms, and waits until South is asked for it.
fn one_timed_move(arena: &Arena, south: &str) -> Job {
    let flags = "--movetime 1 --margin 699 --four-plies --max-plies 5 --games 1 --log log";
    let job = Job::start(arena, &format!("{south} @bonduc {flags}"));
    wait_until(|| fs::read_to_string(arena.path("log")).is_ok_and(|log| log.contains("> go")));
    // The line is logged just before the clock starts.
    thread::sleep(Duration::from_millis(50));
    job
}

#[track_caller]
fn assert_ends_by(job: Job, arena: &Arena, ending: &str) {
    assert!(job.finish().status.success());
    assert_eq!(arena.tag(1, "Ending"), ending);
}

/// The engine takes 800 ms, so it would lose if that time counted.
#[test]
fn a_suspended_runner_forfeits_no_game() {
    for signal in [Signal::STOP, Signal::TSTP] {
        let arena = Arena::new();
        let job = one_timed_move(&arena, "@ponderous");
        job.signal(signal);
        thread::sleep(Duration::from_millis(1200));
        job.signal(Signal::CONT);
        assert_ends_by(job, &arena, "move limit");
    }
}

#[test]
fn a_signal_to_continue_is_no_suspension() {
    let arena = Arena::new();
    let job = one_timed_move(&arena, "@ponderous");
    job.signal(Signal::CONT);
    assert_ends_by(job, &arena, "time");
}

/// The runner is held up, as by a loaded machine: it logs to a pipe that fills, and is not read
/// until the engine's late move is waiting.
#[test]
fn a_runner_that_is_held_up_still_sees_a_loss_on_time() {
    let arena = Arena::new();
    arena.write("suite", "startpos");
    let flags = "--movetime 1 --margin 699 --openings suite --max-plies 1 --games 1";
    let job = Job::start(&arena, &format!("@wordy @bonduc {flags} --log /dev/stdout"));
    wait_until(|| arena.path("out/match.json").exists());
    thread::sleep(Duration::from_millis(1500));
    assert_ends_by(job, &arena, "time");
}
