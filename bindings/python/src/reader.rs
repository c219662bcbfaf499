//! The library's reader of game files, on chunks of bytes that Python supplies.

use std::{
    io::{self, Cursor, Read},
    sync::{Mutex, mpsc},
};

use bonduc::{GameReader, ReadOptions, read_games};
use pyo3::{IntoPyObjectExt, exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes};

use crate::{
    errors::{ReadError, raise},
    package::rules_named,
    record::Record,
};

/// For each game it yields the record and the notes on it, or else a `ReadError`.
#[pyclass(module = "bonduc._native")]
pub struct Reader(Mutex<Reading>);

struct Reading {
    games: GameReader<Chunks>,
    failure: mpsc::Receiver<PyErr>,
}

#[pymethods]
impl Reader {
    /// `read` returns the next bytes, and none at the end.
    #[new]
    fn new(read: Py<PyAny>, rules: &str, numbering: Option<&str>) -> PyResult<Self> {
        let numbering = numbering.map(str::parse).transpose().map_err(raise::<PyValueError>)?;
        let options = ReadOptions::default().with_rules(rules_named(rules)?);
        let (on_failure, failure) = mpsc::channel();
        let chunks = Chunks { read, chunk: Cursor::default(), on_failure };
        let games = read_games(chunks, options.with_numbering(numbering));
        Ok(Self(Mutex::new(Reading { games, failure })))
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let Reading { games, failure } = self.0.get_mut().expect("it is never locked");
        let next = games.next();
        if let Ok(error) = failure.try_recv() {
            return Err(error);
        }
        let item = next.map(|read| match read {
            Ok(game) => {
                let notes: Vec<_> = game.notes.iter().map(ToString::to_string).collect();
                (Record::wrap(py, game.record)?, notes).into_py_any(py)
            }
            Err(error) => ReadError::new_err((error.to_string(), error.line())).into_py_any(py),
        });
        item.transpose()
    }
}

struct Chunks {
    read: Py<PyAny>,
    chunk: Cursor<Vec<u8>>,
    /// The library keeps only an error's text, so the exception itself goes this way.
    on_failure: mpsc::Sender<PyErr>,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let next = Python::attach(|py| -> PyResult<_> {
                Ok(self.read.bind(py).call0()?.extract::<PyBackedBytes>()?.to_vec())
            });
            self.chunk = Cursor::new(next.map_err(|error| {
                let _ = self.on_failure.send(error);
                io::ErrorKind::Other
            })?);
        }
        self.chunk.read(buffer)
    }
}
