//! Drives any UCI engine, trusting it to behave.

#![allow(dead_code, reason = "each example uses a part")]

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

pub struct Client {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Client {
    /// Starts a command, which is split as by a shell, and turns its book off.
    pub fn start(command: &str) -> Self {
        let mut client = Self::with_book(command);
        client.ask("setoption name OwnBook value false\nisready", "readyok");
        client
    }

    /// The same, with its book left as it is.
    pub fn with_book(command: &str) -> Self {
        let words = shell_words::split(command).expect("a command");
        let mut program = Command::new(&words[0]);
        program.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = program.spawn().unwrap_or_else(|error| panic!("{command}: {error}"));
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut client = Self { process, lines };
        client.ask("uci", "uciok");
        client
    }

    pub fn new_game(&mut self) {
        self.ask("ucinewgame\nisready", "readyok");
    }

    /// `position` may be followed by `moves`.
    pub fn best_move(&mut self, position: &str, limit: &str) -> String {
        self.ask(&format!("position fen {position}\ngo {limit}"), "bestmove")
    }

    /// Sends commands, and gives what follows `answer` on the first line that starts with it.
    pub fn ask(&mut self, commands: &str, answer: &str) -> String {
        self.answers(commands, answer).pop().unwrap()[answer.len()..].trim().to_owned()
    }

    /// Sends commands, and gives the lines up to the first that starts with `last`.
    pub fn answers(&mut self, commands: &str, last: &str) -> Vec<String> {
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{commands}\n").as_bytes()).unwrap();
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(self.lines.next().expect("the engine has exited").unwrap());
        }
        lines
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
