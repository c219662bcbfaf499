//! A client that talks to the real program.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, channel},
    thread,
    time::Duration,
};

/// Only turns a hang into a failure; no test measures speed.
const PATIENCE: Duration = Duration::from_secs(120);

/// The program, kept away from any tables that the user has built.
pub fn bonduc() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bonduc"));
    command.env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub struct Client {
    pub child: Child,
    lines: Receiver<String>,
}

impl Client {
    /// With the book off, unless the arguments turn it on.
    pub fn start(arguments: &[&str]) -> Self {
        let piped = Stdio::piped;
        let arguments = ["--option", "OwnBook=false"].iter().chain(arguments);
        let mut child = bonduc().args(arguments).stdin(piped()).stdout(piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) -> &mut Self {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    fn next_line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the engine hangs");
        assert_ne!(line.as_deref().map(str::trim), Ok(""), "Aualé takes an empty line for an exit");
        line.ok()
    }

    /// The lines up to and including the first that starts with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Transcript {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            lines.push(self.next_line().unwrap_or_else(|| panic!("no {prefix} in {lines:?}")));
        }
        Transcript(lines)
    }

    /// Closes the input, and reads until the program has ended well.
    pub fn finish(&mut self) -> Transcript {
        drop(self.child.stdin.take());
        let lines = std::iter::from_fn(|| self.next_line()).collect();
        assert!(self.child.wait().unwrap().success());
        Transcript(lines)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Pipes in a whole script.
pub fn script(lines: impl AsRef<[u8]>) -> Transcript {
    Client::start(&[]).send(lines).finish()
}

#[derive(Debug)]
pub struct Transcript(pub Vec<String>);

impl Transcript {
    /// What follows `prefix` in each line that has it.
    pub fn after(&self, prefix: &str) -> Vec<&str> {
        self.0.iter().filter_map(|line| line.strip_prefix(prefix)).collect()
    }

    pub fn best_moves(&self) -> Vec<&str> {
        self.after("bestmove ").iter().map(|rest| rest.split(' ').next().unwrap()).collect()
    }

    pub fn errors(&self) -> Vec<&str> {
        self.after("info string error: ")
    }

    /// A field of the last `info` line that has it.
    pub fn last(&self, field: &str) -> &str {
        let mut infos = self.after("info").into_iter().rev();
        let rest = infos.find_map(|line| line.split_once(&format!(" {field} "))).unwrap().1;
        if field == "pv" { rest } else { rest.split(' ').next().unwrap() }
    }
}
