//! Runs the program in a home directory of its own.

#![allow(dead_code, reason = "each test crate uses a part")]

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_bonduc");

pub struct Home(TempDir);

/// What a command did.
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Any program, to be run in this home.
    pub fn program(&self, program: &str) -> Command {
        let (mut command, home) = (Command::new(program), self.0.path());
        command.current_dir(home).env("HOME", home).env("XDG_DATA_HOME", self.path("data"));
        command
    }

    /// Bonduc with arguments, which are split as by a shell.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(shell_words::split(words).unwrap());
        command
    }

    pub fn feed(&self, words: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(words), input.as_ref())
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn run(&self, words: &str) -> String {
        self.feed(words, "").success()
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{words} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, reason: &str) {
        self.feed(words, "").refusal(reason);
    }
}

impl Ran {
    pub fn of(command: Command, input: &[u8]) -> Self {
        let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { code: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn refusal(&self, reason: &str) {
        assert!(matches!(self.code, Some(1 | 2)), "{:?}: {}{}", self.code, self.out, self.err);
        assert_has(&self.err, reason);
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// Makes the checksums in a binary file's header fit its contents again.
pub fn reseal(file: &mut [u8]) {
    let body = crc32fast::hash(&file[64..]);
    file[24..28].copy_from_slice(&body.to_le_bytes());
    let header = crc32fast::hash(&file[..60]);
    file[60..64].copy_from_slice(&header.to_le_bytes());
}
