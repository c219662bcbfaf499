//! What scripts and GUIs rely on: JSON fields, options, flags, and the `bench` count.

use std::mem::discriminant;

use serde_json::Value;

use crate::{
    answer,
    home::{Home, assert_has},
    home_with_files, json_answer,
};

/// Fields may be added. None may go, or change its type.
#[track_caller]
fn assert_has_fields(now: &Value, then: &Value, path: &str) {
    assert_eq!(discriminant(now), discriminant(then), "{path} was {then}, and is {now}");
    if let Some(fields) = then.as_object() {
        for (name, then) in fields {
            let now = now.get(name).unwrap_or_else(|| panic!("{path}.{name} is gone"));
            assert_has_fields(now, then, &format!("{path}.{name}"));
        }
    }
    if let Some(items) = then.as_array() {
        assert_eq!(now.as_array().unwrap().len(), items.len(), "{path}");
        for (index, then) in items.iter().enumerate() {
            assert_has_fields(&now[index], then, &format!("{path}[{index}]"));
        }
    }
}

#[test]
fn json_keeps_its_fields() {
    let home = home_with_files();
    for (name, words) in [
        ("analyse", "analyse --depth 2 --moves FfB"),
        ("analyse-over", "analyse 4-4-4-0-0-0-4-4-3-0-0-0-25-0-N"),
        ("solve", "solve 1-0-0-0-0-1-0-0-0-0-0-0-23-23-S"),
        ("solve-beyond", "solve --movetime 20 --moves Ff"),
        ("review", "review '0-0-0-0-1-1-1-0-0-0-0-1-22-22-S E'"),
        ("book-show", "book show --book book"),
        ("tally", "tally match"),
    ] {
        assert_has_fields(&home.json(words), &json_answer(name), name);
    }
    let refused = home.feed("solve --json", "nonsense").json_lines();
    assert_has_fields(&refused[0], &json_answer("bad-line"), "bad-line");
}

#[test]
fn every_option_keeps_its_type_default_and_range() {
    let greeting = Home::new().feed("", "uci").success();
    for option in answer("options.txt").lines() {
        assert!(greeting.lines().any(|line| line == option), "{option}");
    }
}

#[test]
fn every_command_keeps_its_flags() {
    let home = Home::new();
    for line in answer("flags.txt").lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let help = home.run(&format!("{command} -h"));
        let listed: Vec<_> = help.split_whitespace().collect();
        for flag in flags.split_whitespace() {
            assert!(listed.contains(&flag), "{command} {flag}");
        }
    }
}

/// Only a change that is meant to alter play may alter this count.
#[test]
fn bench_visits_the_same_nodes() {
    assert_has(&format!(" {}", Home::new().run("bench")), " 290865 nodes ");
}
