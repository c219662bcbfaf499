//! An engine's standard error, which is drained so that it never blocks the engine.

use std::{
    io::{self, BufRead, BufReader, Read},
    process::ChildStderr,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use crate::arena::log::{Mark, Transcript};

const MAX_LINE_BYTES: u64 = 1000;
const MAX_LOGGED_LINES: u64 = 10_000;
/// A crash is often followed by a stack trace or a hint, so its cause is seldom the last line.
const KEPT_LINES: usize = 3;

/// The last lines, which say why an engine crashed.
pub(super) struct StderrTail(Receiver<String>);

impl StderrTail {
    pub fn listen(errors: ChildStderr, transcript: Transcript) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(drain(errors, &transcript)))?;
        Ok(Self(receiver))
    }

    /// The last lines of an engine that has ended, joined.
    pub fn take(&self) -> Option<String> {
        self.0.recv_timeout(Duration::from_millis(500)).ok().filter(|words| !words.is_empty())
    }
}

fn drain(errors: ChildStderr, transcript: &Transcript) -> String {
    let (mut errors, mut bytes, mut kept) = (BufReader::new(errors), Vec::new(), Vec::new());
    for count in 0_u64.. {
        bytes.clear();
        let Ok(1..) = errors.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) else {
            break;
        };
        let line = String::from_utf8_lossy(&bytes).replace(char::is_control, " ").trim().to_owned();
        if count < MAX_LOGGED_LINES {
            transcript.write(Mark::Stderr, &line);
        }
        if !line.is_empty() {
            kept.push(line);
            kept.drain(..kept.len().saturating_sub(KEPT_LINES));
        }
    }
    kept.join(" / ")
}
