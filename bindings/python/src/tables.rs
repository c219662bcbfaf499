//! `Tables`

use std::path::{self, PathBuf};

use bonduc::{Control, Side, default_directory, internals::wait_for_tables};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    errors::{FileError, ensure_exists, raise},
    interruptible,
    package::{Object, member, pickled, rules_named},
    position::Position,
};

const ALL_SEEDS: u8 = 48;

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
        let (inner, errors) = bonduc::Tables::open(&directory, rules_named(rules)?);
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
        self.prepare(&[position.0])?;
        self.lead(position.0)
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
    /// A file of format 1 is read whole before its first use, which must not keep out Ctrl-C.
    pub fn prepare(&self, positions: &[bonduc::Position]) -> PyResult<()> {
        if wait_for_tables(&self.inner, ALL_SEEDS).is_none() {
            return Ok(());
        }
        let seeds = positions.iter().copied().map(seeds_in_pits);
        let most = seeds.filter(|&seeds| self.holds(seeds)).max();
        let Some(wait) = most.and_then(|seeds| wait_for_tables(&self.inner, seeds)) else {
            return Ok(());
        };
        let control = Control::new();
        Python::attach(|py| {
            interruptible::run(py, &control, |_news| wait(&control), |_, ()| Ok(()))
        })
    }

    /// Damage is an error, so that it can't pass for a position beyond the tables.
    #[inline]
    pub fn lead(&self, position: bonduc::Position) -> PyResult<Option<i32>> {
        let lead = self.inner.final_lead(position);
        if lead.is_none()
            && self.holds(seeds_in_pits(position))
            && let Some(error) = self.inner.bad_file()
        {
            return Err(raise::<FileError>(error));
        }
        Ok(lead)
    }

    pub const fn holds(&self, seeds: u8) -> bool {
        seeds <= self.promised_seeds
    }
}

fn seeds_in_pits(position: bonduc::Position) -> u8 {
    ALL_SEEDS - position.store(Side::South) - position.store(Side::North)
}
