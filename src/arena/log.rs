//! The record of every line exchanged with the engines.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Write},
    path::Path,
    sync::{Arc, Mutex, OnceLock},
    time::SystemTime,
};

use super::schedule::EngineId;

/// A file that all game slots append to, a whole line at a time.
pub(crate) struct Log {
    file: Mutex<File>,
    failure: OnceLock<io::Error>,
}

impl Log {
    pub fn open(path: &Path) -> io::Result<Arc<Self>> {
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Arc::new(Self { file: Mutex::new(file), failure: OnceLock::new() }))
    }

    /// Why lines are missing, if any are. A full disk here is no reason to lose a game.
    pub fn failure(&self) -> Option<&io::Error> {
        self.failure.get()
    }
}

/// Where a line came from.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Mark {
    Sent = b'>',
    Received = b'<',
    Stderr = b'!',
    Note = b'#',
}

/// One engine process's part of the log, if there is a log.
#[derive(Clone)]
pub(super) struct Transcript {
    pub log: Option<Arc<Log>>,
    pub slot: usize,
    pub engine: EngineId,
}

impl Transcript {
    pub fn write(&self, mark: Mark, text: impl Display) {
        let Some(log) = &self.log else { return };
        let time = humantime::format_rfc3339_micros(SystemTime::now());
        let (slot, engine, mark) = (self.slot + 1, self.engine.0 + 1, char::from(mark as u8));
        let text = text.to_string().replace(char::is_control, " ");
        let line = format!("{time} t{slot} e{engine} {mark} {text}\n");
        if let Ok(mut file) = log.file.lock()
            && let Err(error) = file.write_all(line.as_bytes())
        {
            _ = log.failure.set(error);
        }
    }
}
