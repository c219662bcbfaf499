//! `Tables`

use std::path::{self, PathBuf};

use bonduc::default_directory;
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    errors::{FileError, ensure_exists, raise},
    package::{Object, member, pickled, rules_named},
    position::Position,
};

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
