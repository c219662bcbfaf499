//! The package's exceptions and warnings.

use std::{fmt::Display, path::Path};

use pyo3::{PyTypeInfo, import_exception, prelude::*};

import_exception!(bonduc._errors, EngineBusyError);
import_exception!(bonduc._errors, FileError);
import_exception!(bonduc._errors, FileWarning);
import_exception!(bonduc._errors, IllegalMoveError);
import_exception!(bonduc._errors, InvalidMoveError);
import_exception!(bonduc._errors, InvalidPositionError);
import_exception!(bonduc._errors, OptionError);
import_exception!(bonduc._errors, ProofError);
import_exception!(bonduc._errors, ReadError);

/// The exception `E`, with the library's message.
pub fn raise<E: PyTypeInfo>(error: impl Display) -> PyErr {
    PyErr::new::<E, _>(error.to_string())
}

/// Raises what Python's own functions would if there is nothing at `path`.
pub fn ensure_exists(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),)).map(drop)
}

pub fn warn_of_file(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message, py.get_type::<FileWarning>())).map(drop)
}
