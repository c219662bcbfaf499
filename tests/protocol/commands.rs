//! `perft`, `bench`, `completions`, `man` and the flags.

use crate::client::bonduc;

fn stdout_of(arguments: &[&str]) -> String {
    let output = bonduc().args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn perft_prints_plain_digits() {
    assert_eq!(stdout_of(&["perft", "10", "--threads", "3"]), "18137964\n");
    let position = ["--position", "1-0-0-0-0-2-1-2-0-0-0-0-21-21-S", "--divide"];
    assert_eq!(stdout_of(&[&["perft", "2"], &position[..]].concat()), "A: 2\nF: 2\n4\n");
    let awari = [&["perft", "2", "--rules", "awari"], &position[..]].concat();
    assert_eq!(stdout_of(&awari), "A: 2\n2\n");
}

#[test]
fn bench_counts_the_same_nodes_every_time() {
    let nodes = || match stdout_of(&["bench", "--depth", "9"]).split(' ').collect::<Vec<_>>()[..] {
        [nodes, "nodes", _, "nps\n"] => nodes.parse::<u64>().unwrap(),
        ref other => panic!("{other:?}"),
    };
    assert_eq!(nodes(), nodes());
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(stdout_of(&["completions", shell]).contains("perft"));
    }
}

#[test]
fn each_command_gets_a_man_page_unless_it_is_hidden() {
    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man1");
    stdout_of(&["man", pages.to_str().unwrap()]);
    let page = |name| std::fs::read_to_string(pages.join(name));
    assert!(page("bonduc.1").unwrap().contains(r"bonduc\-perft(1)"));
    assert!(page("bonduc-tb-build.1").unwrap().contains(r"\-\-seeds"));
    assert!(page("bonduc-keep-engine.1").is_err());
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    for (arguments, cause) in [
        (&["--option", "Hash"][..], "NAME=VALUE"),
        (&["--option", "Colour=red"], "unknown option"),
        (&["--option", "Hash=1048576"], "can't give"),
        (&["--rules", "kalah"], "abapa, awari"),
        (&["perft", "3", "--position", "4-4"], "12 pits"),
        (&["perft", "65"], "64"),
    ] {
        let output = bonduc().args(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause), "{message}");
    }
}
