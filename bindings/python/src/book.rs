//! `Book`

use std::path::{self, PathBuf};

use pyo3::prelude::*;

use crate::{
    answers::Answer,
    errors::{FileError, ensure_exists, raise},
    game::game_from,
    package::{Object, member, pickled},
};

/// An opening book: the built-in one, or the file at `path`.
#[pyclass(module = "bonduc", frozen)]
pub struct Book {
    pub inner: bonduc::Book,
    path: Option<PathBuf>,
}

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else { return Ok(Self { inner: bonduc::Book::built_in(), path }) };
        ensure_exists(py, &path)?;
        let inner = py.detach(|| bonduc::Book::open(&path)).map_err(raise::<FileError>)?;
        Ok(Self { inner, path: Some(path::absolute(path)?) })
    }

    /// The rules that its values hold for.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Rules", self.inner.rules())
    }

    /// The book's moves, best first, and among equals the hardest to answer. There are none if it
    /// lacks the position, and a legal move may be missing.
    fn moves<'py>(&self, py: Python<'py>, game: &Bound<'_, PyAny>) -> Object<'py> {
        bonduc::internals::book_moves(&self.inner, &game_from(game)?).answer(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        pickled(py, "Book", (self.path.as_ref().map(|path| path.as_os_str()),))
    }
}
