//! A match goes on only with the engines that began it.

use std::{
    env,
    fs::{self, File},
    os::unix::fs::symlink,
    time::{Duration, SystemTime},
};

use serde_json::Value;

use crate::{
    harness::{Arena, MOCK, assert_has},
    home::{PROGRAM, Ran},
};

const FLAGS: &str = "--depth 1 --games 2 --max-plies 20 --out out";

/// A script that passes its input to the real engine. Each `build` makes another file of it.
fn script(build: u32) -> String {
    format!("#!/bin/sh\n# build {build}\n{}\n", shell_words::quote(PROGRAM))
}

/// Plays a match, and takes its last game away.
fn half_played(arena: &Arena, engine: &str) -> String {
    let words = format!("match @bonduc {engine} {FLAGS}");
    arena.run(&words);
    fs::remove_file(arena.path("out/game-000002.ogn")).unwrap();
    words
}

#[test]
fn a_change_to_any_file_of_an_engine_is_refused_until_it_is_undone() {
    for engine in [
        "--engine 'sh part'",
        "--engine 'sh wrapper'",
        "--engine 'sh plain --net=other:part'",
        "@no-move --option Net=part",
    ] {
        let arena = Arena::new();
        arena.write("part", script(1));
        arena.write("plain", script(1));
        arena.write("wrapper", "exec sh part");
        let words = half_played(&arena, engine);
        arena.write("part", script(2));
        arena.refuses(&words, "engine 2 is not the one that played its games: ");
        assert_eq!(arena.saved_games().len(), 1);
        arena.write("part", script(1));
        arena.run(&words);
        // The report of a finished match must not pass for the new build's either.
        arena.write("part", script(2));
        arena.refuses(&words, "part has changed");
        assert_eq!(arena.json("tally out")["games"], 2);
    }
}

#[test]
fn a_program_is_followed_along_the_path_and_through_links() {
    let arena = Arena::new();
    let play = || {
        let mut command = arena.command(&format!("match @bonduc --engine rival {FLAGS}"));
        command
            .env("PATH", format!("{}:{}", arena.path("bin").display(), env::var("PATH").unwrap()));
        Ran::of(command, b"")
    };
    fs::create_dir(arena.path("bin")).unwrap();
    symlink(PROGRAM, arena.path("bin/rival")).unwrap();
    play().success();
    fs::remove_file(arena.path("bin/rival")).unwrap();
    symlink("/bin/sh", arena.path("bin/rival")).unwrap();
    play().refusal("rival has changed");
}

#[test]
fn runs_of_different_builds_are_not_summed() {
    let arena = Arena::new();
    for build in [1, 2] {
        arena.write("part", script(build));
        arena.run(&format!("match @bonduc --engine 'sh part' {FLAGS}{build} --seed {build}"));
    }
    arena.refuses("tally out1 out2", "engine 2 is not that of the earlier runs: part has changed");
}

#[test]
fn a_file_that_an_engine_writes_is_no_part_of_it() {
    let arena = Arena::new();
    arena.write("heard", "an older log");
    arena.write("wrapper", format!("tee -a heard | {}", shell_words::quote(PROGRAM)));
    arena.run(&half_played(&arena, "--engine 'sh wrapper heard'"));
    assert_has(&arena.read("heard"), "an older loguci");
}

#[test]
fn an_engine_that_is_rebuilt_during_a_match_is_not_started_again() {
    let arena = Arena::new();
    arena.write("mock", fs::read(MOCK).unwrap());
    let words = format!("match @bonduc --engine 'sh mock rebuilt' {FLAGS}");
    arena.refuses(&words, "it is not the one that began the match: mock has changed");
    assert_eq!(arena.saved_games().len(), 1);
}

/// Such a folder has no checksums, so only a file's date can tell.
#[test]
fn a_folder_of_version_1_resumes_unless_an_engine_is_newer() {
    let arena = Arena::new();
    arena.write("part", script(1));
    let words = half_played(&arena, "--engine 'sh part'");
    let mut manifest: Value = serde_json::from_str(&arena.read("out/match.json")).unwrap();
    manifest.as_object_mut().unwrap().remove("identities");
    manifest["version"] = 1.into();
    arena.write("out/match.json", manifest.to_string());
    let file = File::options().write(true).open(arena.path("out/match.json")).unwrap();
    let written = fs::metadata(arena.path("part")).unwrap().modified().unwrap();
    file.set_modified(written - Duration::from_millis(1)).unwrap();
    arena.refuses(&words, "part has changed");
    file.set_modified(SystemTime::now()).unwrap();
    arena.run(&words);
    assert_has(&arena.read("out/match.json"), "\"identities\"");
}
