//! The engine's output, shared by the thread that reads and the one that searches.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::{Mutex, OnceLock, PoisonError},
};

use super::{Dialect, Reply};

pub(super) struct Output {
    writer: Mutex<Box<dyn Write + Send>>,
    /// The first failure to write, after which there is nobody left to serve.
    failure: OnceLock<io::ErrorKind>,
}

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Mutex::new(Box::new(writer)), failure: OnceLock::new() }
    }

    pub fn send(&self, reply: &Reply, dialect: Dialect) {
        self.text(&reply.format(dialect));
    }

    /// Reports an error on one line, whatever its message holds.
    pub fn error(&self, error: &impl Display) {
        let note = format!("error: {error}").replace(char::is_control, " ");
        self.send(&Reply::Note(note), Dialect::default());
    }

    /// Writes whole lines at once, so that those of two threads never mix.
    pub fn text(&self, lines: &str) {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let written = writer.write_all(format!("{lines}\n").as_bytes());
        if let Err(error) = written.and_then(|()| writer.flush()) {
            self.failure.get_or_init(|| error.kind());
        }
    }

    pub fn status(&self) -> io::Result<()> {
        self.failure.get().map_or(Ok(()), |&kind| Err(kind.into()))
    }
}
