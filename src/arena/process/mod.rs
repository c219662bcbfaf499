//! An engine's process, as lines that are sent and received within limits of time and size.

#[cfg(target_os = "linux")]
pub(crate) mod keeper;
#[cfg(unix)]
mod polled;
mod resumed;
mod stderr;
#[cfg(any(test, not(unix)))]
mod threaded;
mod timer;
mod tree;

use std::{
    io::{self, BufReader, ErrorKind, Read, Write},
    time::Duration,
};

#[cfg(unix)]
use polled::Pipes;
use stderr::StderrTail;
#[cfg(not(unix))]
use threaded::Pipes;
use timer::Timer;
use tree::Tree;

use super::log::{Mark, Transcript};
use crate::{control::Control, protocol::read_line};

/// More than this before one answer is a flood.
const MAX_LINES: u32 = 100_000;
const MAX_BYTES: usize = 8 << 20;

/// Why an exchange came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum PipeError {
    #[error("the pipe is closed")]
    Closed,
    #[error("the time is up")]
    Late,
    #[error("more than {MAX_LINES} lines or {} MiB without an answer", MAX_BYTES >> 20)]
    Flood,
    #[error("the match was stopped")]
    Stopped,
}

impl From<io::Error> for PipeError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or(Self::Closed)
    }
}

/// Dropping it kills the engine.
pub(super) struct Process<'a> {
    // Fields drop in order, and the engine's input must close before its tree is killed.
    link: BufReader<Link<'a>>,
    tree: Tree,
    stderr_tail: StderrTail,
    transcript: Transcript,
    lines: u32,
}

impl<'a> Process<'a> {
    pub fn spawn(
        command: &[String],
        transcript: Transcript,
        control: &'a Control,
    ) -> io::Result<Self> {
        transcript.write(Mark::Note, format_args!("starting {}", shell_words::join(command)));
        let (tree, input, output, errors) = Tree::spawn(command)?;
        let timer = Timer::new()?;
        let link = BufReader::new(Link {
            pipes: Pipes::new(input, output)?,
            timer,
            bytes: 0,
            control: Some(control),
        });
        let stderr_tail = StderrTail::listen(errors, transcript.clone())?;
        Ok(Self { link, tree, stderr_tail, transcript, lines: 0 })
    }

    /// Sends the lines in one write. The answer is due within `allowed`.
    pub fn ask(&mut self, lines: &[String], allowed: Duration) -> Result<(), PipeError> {
        let mut text = String::new();
        for line in lines {
            self.transcript.write(Mark::Sent, line);
            text.extend([line, "\n"]);
        }
        let link = self.link.get_mut();
        (link.bytes, self.lines) = (0, 0);
        link.timer.restart(allowed);
        Ok(link.write_all(text.as_bytes())?)
    }

    pub fn receive(&mut self) -> Result<String, PipeError> {
        self.lines += 1;
        if self.lines > MAX_LINES {
            return Err(PipeError::Flood);
        }
        let line = read_line(&mut self.link)?.ok_or(PipeError::Closed)?.text;
        self.transcript.write(Mark::Received, &line);
        Ok(line)
    }

    /// The id of the topmost process.
    pub fn id(&self) -> u32 {
        self.tree.id()
    }

    /// The time since the last [`ask`](Self::ask).
    pub fn elapsed(&mut self) -> Duration {
        self.link.get_mut().timer.elapsed()
    }

    /// Lets exchanges go on after the match has been stopped, so that the engine can quit.
    pub fn ignore_stop(&mut self) {
        self.link.get_mut().control = None;
    }

    /// What became of an engine whose pipe has closed.
    pub fn post_mortem(&mut self) -> String {
        let Some(ending) = self.tree.ending(Duration::from_secs(1)) else {
            return "closed its pipe".to_owned();
        };
        match self.stderr_tail.take() {
            Some(words) => format!("{ending}: {words}"),
            None => ending,
        }
    }

    pub fn note(&self, text: impl std::fmt::Display) {
        self.transcript.write(Mark::Note, text);
    }
}

/// The pipes as a reader and a writer that fail with a [`PipeError`].
struct Link<'a> {
    pipes: Pipes,
    timer: Timer,
    bytes: usize,
    /// Ends any wait when it is stopped.
    control: Option<&'a Control>,
}

impl Link<'_> {
    fn retry(
        &mut self,
        mut attempt: impl FnMut(&mut Pipes, Duration) -> io::Result<usize>,
    ) -> io::Result<usize> {
        while !self.control.is_some_and(Control::is_stopped) {
            // When the time is up there is one more look, so that a runner that was held up doesn't
            // call an engine hung whose answer is waiting.
            let timeout = self.timer.next_wait();
            match attempt(&mut self.pipes, timeout) {
                Err(e) if e.kind() == ErrorKind::WouldBlock && timeout.is_zero() => {
                    return Err(io::Error::other(PipeError::Late));
                }
                Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                done => return done,
            }
        }
        Err(io::Error::other(PipeError::Stopped))
    }
}

impl Read for Link<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.retry(|pipes, timeout| pipes.read(buffer, timeout))?;
        self.bytes += length;
        if self.bytes > MAX_BYTES { Err(io::Error::other(PipeError::Flood)) } else { Ok(length) }
    }
}

impl Write for Link<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(|pipes, timeout| pipes.write(bytes, timeout))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
