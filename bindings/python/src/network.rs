//! `Network`

use std::{
    path::{self, PathBuf},
    sync::Arc,
};

use pyo3::prelude::*;

use crate::{
    errors::{FileError, ensure_exists, raise},
    package::{Object, pickled},
};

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
            return Ok(Self { inner: bonduc::internals::built_in_network(), path });
        };
        ensure_exists(py, &path)?;
        let network = py.detach(|| bonduc::Network::open(&path)).map_err(raise::<FileError>)?;
        Ok(Self { inner: Arc::new(network), path: Some(path::absolute(path)?) })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        pickled(py, "Network", (self.path.as_ref().map(|path| path.as_os_str()),))
    }
}
