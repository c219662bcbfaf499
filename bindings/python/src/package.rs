//! Calls into the part of the package that is written in Python.

use std::fmt::Display;

use bonduc::{Rules, Side};
use pyo3::{call::PyCallArgs, exceptions::PyValueError, prelude::*};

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
