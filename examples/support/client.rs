//! Drives any UCI engine, trusting it to behave.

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
        let words = shell_words::split(command).expect("a command");
        let mut program = Command::new(&words[0]);
        program.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = program.spawn().unwrap_or_else(|error| panic!("{command}: {error}"));
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut client = Self { process, lines };
        client.ask("uci", "uciok");
        client.ask("setoption name OwnBook value false\nisready", "readyok");
        client
    }

    /// Sends commands, and gives what follows `answer` on the first line that starts with it.
    pub fn ask(&mut self, commands: &str, answer: &str) -> String {
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{commands}\n").as_bytes()).unwrap();
        let rest = |line: String| Some(line.strip_prefix(answer)?.trim().to_owned());
        self.lines.by_ref().map_while(Result::ok).find_map(rest).expect("the engine has exited")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
