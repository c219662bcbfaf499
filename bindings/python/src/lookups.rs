//! What is looked up in files: `Book`, `Network`, `Tables`, proofs and puzzles.

use std::{
    path::{self, PathBuf},
    sync::Arc,
};

use bonduc::{Control, Proof, Puzzle, default_directory};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};

use crate::{
    game::{Position, game_from},
    interruptible,
    package::{
        Answer, FileError, Object, ProofError, ReadError, ensure_exists, member, pickled, raise,
        rules_named,
    },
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

    /// The book's moves, best first, and among equals the best in practice. There are none if it
    /// lacks the position, and a legal move may be missing.
    fn moves<'py>(&self, py: Python<'py>, game: &Bound<'_, PyAny>) -> Object<'py> {
        self.inner.moves(&game_from(game)?).answer(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        pickled(py, "Book", (self.path.as_ref().map(|path| path.as_os_str()),))
    }
}

/// A network for `batch.evaluate`: the built-in one, or the file at `path`.
#[pyclass(module = "bonduc", frozen)]
pub struct Network {
    pub inner: Arc<bonduc::Network>,
    path: Option<PathBuf>,
}

#[pymethods]
impl Network {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else {
            return Ok(Self { inner: bonduc::Network::built_in(), path });
        };
        ensure_exists(py, &path)?;
        let network = py.detach(|| bonduc::Network::open(&path)).map_err(raise::<FileError>)?;
        Ok(Self { inner: Arc::new(network), path: Some(path::absolute(path)?) })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        pickled(py, "Network", (self.path.as_ref().map(|path| path.as_os_str()),))
    }
}

/// Exact values for every board up to some number of seeds.
///
/// It has the built-in tables and the larger ones in `directory`, which is by default where
/// `bonduc tb build` puts them.
#[pyclass(module = "bonduc", frozen)]
pub struct Tables {
    pub inner: bonduc::Tables,
    directory: Option<PathBuf>,
    /// As it was when they were opened. A damaged file lowers the library's.
    promised_seeds: u8,
}

#[pymethods]
impl Tables {
    #[new]
    #[pyo3(signature = (directory = None, *, rules = "abapa"))]
    pub fn new(py: Python<'_>, directory: Option<PathBuf>, rules: &str) -> PyResult<Self> {
        directory.iter().try_for_each(|directory| ensure_exists(py, directory))?;
        let Some(directory) = directory.or_else(|| default_directory().filter(|it| it.exists()))
        else {
            return Self::built_in(rules);
        };
        let rules = rules_named(rules)?;
        let (inner, errors) = py.detach(|| bonduc::Tables::open(&directory, rules));
        errors.first().map_or(Ok(()), |error| Err(raise::<FileError>(error)))?;
        let directory = Some(path::absolute(directory)?);
        Ok(Self { promised_seeds: inner.max_seeds(), inner, directory })
    }

    /// Only the tables that are part of the package.
    #[staticmethod]
    #[pyo3(signature = (rules = "abapa"))]
    fn built_in(rules: &str) -> PyResult<Self> {
        let inner = bonduc::Tables::built_in(rules_named(rules)?);
        Ok(Self { promised_seeds: inner.max_seeds(), inner, directory: None })
    }

    /// The rules that the values hold for.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Rules", self.inner.rules())
    }

    /// The most seeds that may be left in the pits for a position to be in the tables.
    #[getter]
    fn max_seeds(&self) -> u8 {
        self.promised_seeds
    }

    /// The mover's final lead with best play, stores included and playing on past 25 seeds, or
    /// `None` beyond the tables. It takes no earlier board into account, as `Engine.solve` does.
    /// So the probe after a move is not always that move's value: see `batch.solve`.
    fn probe(&self, position: &Position) -> PyResult<Option<i32>> {
        let (own, asked) = (self.inner.rules(), position.0.rules());
        if own != asked {
            return Err(PyValueError::new_err(format!("the tables are for {own}, not {asked}")));
        }
        match self.inner.final_lead(position.0) {
            // Only this tells a position beyond the tables from one that needs a bad file.
            None => Ok(self.leads(&[position.0])?[0]),
            lead => Ok(lead),
        }
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.inner)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let directory = self.directory.as_ref().map(|path| path.as_os_str());
        pickled(py, "Tables", (directory, self.inner.rules().to_string()))
    }
}

impl Tables {
    /// Damage is an error, so that it can't pass for a position beyond the tables.
    pub fn leads(&self, positions: &[bonduc::Position]) -> PyResult<Vec<Option<i32>>> {
        self.inner.final_leads(positions).map_err(raise::<FileError>)
    }
}

/// Verifies a proof, given as bytes or as a path, with only the rules and the tables.
///
/// `tables` are by default the user's own. It raises `ProofError` unless the proof is sound.
#[pyfunction]
#[pyo3(signature = (proof, tables = None))]
pub fn check_proof<'py>(proof: &Bound<'py, PyAny>, tables: Option<&Tables>) -> Object<'py> {
    let py = proof.py();
    let proof = match proof.cast::<PyBytes>() {
        Ok(bytes) => Proof::from_bytes(bytes.as_bytes().to_vec()),
        Err(_) => {
            let path: PathBuf = proof.extract()?;
            ensure_exists(py, &path)?;
            Proof::open(&path)
        }
    };
    let proof = proof.map_err(raise::<ProofError>)?;
    let tables = match tables {
        Some(tables) => tables,
        None => &Tables::new(py, None, &proof.game().start().rules().to_string())?,
    };
    let control = Control::new();
    let check = |_news| proof.check(&tables.inner, &control);
    match interruptible::run(py, &control, check, |_, ()| Ok(()))? {
        Ok(value) => (proof, value).answer(py),
        Err(bonduc::ProofError::BadTable(error)) => Err(raise::<FileError>(error)),
        Err(error @ bonduc::ProofError::NeedsTables { .. }) => {
            Err(PyValueError::new_err(format!("{error}, not {:?}", tables.inner)))
        }
        Err(error) => Err(raise::<ProofError>(error)),
    }
}

/// The puzzles in the text of a file, or else the built-in ones.
#[pyfunction]
pub fn puzzles<'py>(py: Python<'py>, text: Option<&str>) -> Object<'py> {
    let puzzles = text.map_or_else(|| Ok(Puzzle::built_in()), Puzzle::read_all);
    puzzles.map_err(|error| ReadError::new_err((error.to_string(), error.line())))?.answer(py)
}

/// Checks the text of a puzzle file, and writes it.
#[pyfunction]
pub fn write_puzzles(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    let puzzles = Puzzle::read_all(text).map_err(raise::<PyValueError>)?;
    py.detach(|| bonduc::write_puzzles(&path, &puzzles)).map_err(raise::<FileError>)
}
