//! `bonduc.Limit` as the library's `Limits`.

use std::time::Duration;

use bonduc::{Clock, Limits};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
};

/// `Limit` has checked the ranges of its fields.
pub fn limits_from(limit: &Bound<'_, PyAny>) -> PyResult<Limits> {
    if !limit.is_instance(&limit.py().import("bonduc._limit")?.getattr("Limit")?)? {
        let complaint = format!("expected a Limit, such as Limit(time=0.1), not {limit:?}");
        return Err(PyTypeError::new_err(complaint));
    }
    let duration = |name: &str| -> PyResult<_> {
        Ok(limit.getattr(name)?.extract::<Option<f64>>()?.map(Duration::from_secs_f64))
    };
    let clock = |time, increment| -> PyResult<_> {
        let increment = duration(increment)?.unwrap_or_default();
        Ok(duration(time)?.map(|time| Clock { time, increment }))
    };
    let mut limits = Limits::default();
    limits.move_time = duration("time")?;
    limits.depth = limit.getattr("depth")?.extract()?;
    limits.nodes = limit.getattr("nodes")?.extract()?;
    limits.south_clock = clock("south_clock", "south_inc")?;
    limits.north_clock = clock("north_clock", "north_inc")?;
    limits.moves_to_go = limit.getattr("remaining_moves")?.extract()?;
    Ok(limits)
}

/// The solver heeds only the time and the nodes, and must be told if it is to have no limit.
pub fn solving_limits_from(limit: &Bound<'_, PyAny>) -> PyResult<Limits> {
    let (given, mut heeded) = (limits_from(limit)?, Limits::default());
    (heeded.move_time, heeded.nodes) = (given.move_time, given.nodes);
    if heeded != given {
        return Err(PyValueError::new_err(format!("solve takes a time or nodes, not {limit:?}")));
    }
    heeded.infinite = given == Limits::default();
    Ok(heeded)
}
