//! The part of the package that is written in Python: its exceptions, enums, dataclasses and pickles.

use std::{fmt::Display, path::Path};

use bonduc::{ReadOptions, Rules, Side};
use pyo3::{
    PyTypeInfo, call::PyCallArgs, exceptions::PyValueError, import_exception, prelude::*,
    types::PyTuple,
};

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

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// Calls a function or a class of one of the package's modules.
pub fn call<'py>(
    py: Python<'py>,
    module: &str,
    name: &str,
    arguments: impl PyCallArgs<'py>,
) -> Object<'py> {
    py.import(format!("bonduc.{module}"))?.call_method1(name, arguments)
}

/// The member of the enum `class` that the library displays so.
pub fn member<'py>(py: Python<'py>, class: &str, name: impl Display) -> Object<'py> {
    call(py, "_enums", class, (name.to_string().to_lowercase(),))
}

/// What `__reduce__` returns for an object that `_pickles` can make again from `state`.
pub fn pickled<'py>(py: Python<'py>, class: &str, state: impl IntoPyObject<'py>) -> Object<'py> {
    call(py, "_pickles", "reduce", (class, state))
}

pub fn rules_named(name: &str) -> PyResult<Rules> {
    name.parse().map_err(|error: bonduc::UnknownRules| PyValueError::new_err(error.to_string()))
}

pub fn side_named(name: &str) -> PyResult<Side> {
    let is_named = |side: &Side| side.to_string().eq_ignore_ascii_case(name);
    [Side::South, Side::North].into_iter().find(is_named).ok_or_else(|| {
        PyValueError::new_err(format!("unknown side {name:?}: expected south or north"))
    })
}

pub fn read_options(rules: Rules, numbering: Option<&str>) -> PyResult<ReadOptions> {
    let numbering = numbering.map(str::parse).transpose().map_err(raise::<PyValueError>)?;
    Ok(ReadOptions::default().with_rules(rules).with_numbering(numbering))
}

/// Something of the library's that Python gets as a dataclass of `bonduc._answers`.
pub trait Answer {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py>;
}

macro_rules! dataclass {
    ($py:ident, $class:ident { $($field:literal: $value:expr),* $(,)? }) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item($field, $value)?;)*
        $py.import("bonduc._answers")?.call_method(stringify!($class), (), Some(&fields))
    }};
}
pub(crate) use dataclass;

impl<T: Answer> Answer for Option<T> {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.as_ref().map_or_else(|| Ok(py.None().into_bound(py)), |inner| inner.answer(py))
    }
}

impl<T: Answer> Answer for [T] {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        let items = self.iter().map(|item| item.answer(py)).collect::<PyResult<Vec<_>>>()?;
        Ok(PyTuple::new(py, items)?.into_any())
    }
}
