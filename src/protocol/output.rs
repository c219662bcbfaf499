//! The engine's output, shared by the thread that reads and the one that searches.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::{Mutex, OnceLock, PoisonError},
};

use super::{dialect::Dialect, reply::Reply};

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

    pub fn error(&self, error: &impl Display) {
        self.send(&Reply::error(error), Dialect::default());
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
