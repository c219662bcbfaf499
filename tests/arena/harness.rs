//! Runs matches in a directory of their own.

use std::{
    fs,
    ops::Deref,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;

use crate::home::{Home, PROGRAM};

pub const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/arena/mock.sh");
const FOUR_PLIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/books/four-plies.txt");

pub struct Arena(Home);

impl Deref for Arena {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.0
    }
}

impl Arena {
    pub fn new() -> Self {
        Self(Home::new())
    }

    /// In `words`, `@bonduc` enters the real engine, and any other `@manner` the mock.
    /// `--four-plies` gives openings of that length.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.program(PROGRAM);
        for word in shell_words::split(words).unwrap() {
            match word.strip_prefix('@') {
                Some("bonduc") => command.args(["--engine", &shell_words::quote(PROGRAM)]),
                Some(manner) => {
                    command.args(["--engine", &shell_words::join(["sh", MOCK, manner, PROGRAM])])
                }
                None if word == "--four-plies" => command.args(["--openings", FOUR_PLIES]),
                None => command.arg(word),
            };
        }
        command.env("MOCK_NOTES", self.path("notes"));
        command
    }

    fn output(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    /// The stdout and stderr of a command that must succeed.
    pub fn run(&self, words: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.output(words);
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{words}: {stderr}");
        (stdout, stderr)
    }

    /// The report of a match that is saved in `out`.
    pub fn play(&self, flags: &str) -> Value {
        self.json(&format!("match --out out {flags}"))
    }

    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{words} --json")).0).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, reason: &str) {
        let output = self.output(words);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{words}: {}", output.status);
        assert_has(&String::from_utf8_lossy(&output.stderr), reason);
    }

    pub fn game(&self, number: u64) -> String {
        self.read(&format!("out/game-{number:06}.ogn"))
    }

    pub fn tag(&self, number: u64, name: &str) -> String {
        let (game, start) = (self.game(number), format!("[{name} \""));
        let value = game.lines().find_map(|line| line.strip_prefix(&start)?.strip_suffix("\"]"));
        value.unwrap_or_else(|| panic!("no {name} in {game}")).to_owned()
    }

    /// The game files in `out`, by name.
    pub fn saved_games(&self) -> Vec<(PathBuf, String)> {
        let paths = fs::read_dir(self.path("out")).into_iter().flatten().map(|e| e.unwrap().path());
        let games = paths.filter(|path| path.extension().is_some_and(|ending| ending == "ogn"));
        let mut games: Vec<_> =
            games.map(|p| (p.clone(), fs::read_to_string(p).unwrap())).collect();
        games.sort();
        games
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// A file's moves as Aualé finds them: every pit letter after the tags and outside comments.
pub fn moves_in(file: &str) -> String {
    let (_, text) = file.split_once("\n\n").unwrap();
    let outside = text.split('}').flat_map(|part| part.split('{').next());
    outside.flat_map(str::chars).filter(|letter| "ABCDEFabcdef".contains(*letter)).collect()
}
