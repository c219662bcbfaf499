//! `Move`

use bonduc::internals::{move_at, place_of};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyString, PyTuple},
};

use crate::{
    errors::{IllegalMoveError, InvalidMoveError, raise},
    package::{Object, member, pickled, side_named},
};

pub const ROW_PITS: usize = 6;

/// The pit that is sown: `Move("A")` to `Move("F")` for South, and "a" to "f" for North.
#[pyclass(module = "bonduc", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Move(pub bonduc::Move);

#[pymethods]
impl Move {
    #[new]
    fn new(letter: &str) -> PyResult<Self> {
        let chosen = letter.parse().ok().and_then(bonduc::Move::from_letter);
        chosen.map(Self).ok_or_else(|| {
            raise::<InvalidMoveError>(format!("{letter:?} is not a letter from A to F or a to f"))
        })
    }

    /// The move from one of a side's pits, counted from 0 to 5 as in batches and in OpenSpiel.
    #[staticmethod]
    fn from_pit(side: &str, pit: &Bound<'_, PyAny>) -> PyResult<Self> {
        let first = side_named(side)? as usize * ROW_PITS;
        let index = pit.extract::<usize>().ok().filter(|&index| index < ROW_PITS);
        index
            .and_then(|index| move_at(first + index))
            .map(Self)
            .ok_or_else(|| raise::<InvalidMoveError>(format!("{pit:?} is not a pit from 0 to 5")))
    }

    /// The owner of the pit.
    #[getter]
    fn side<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Side", self.0.side())
    }

    /// The pit's place in its row, from 0 to 5.
    #[getter]
    fn pit(&self) -> usize {
        place_of(self.0) % ROW_PITS
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        pickled(py, "Move", (self.0.letter(),))
    }
}

/// A `Move` or its letter.
pub fn move_from(object: &Bound<'_, PyAny>) -> PyResult<bonduc::Move> {
    if let Ok(chosen) = object.cast::<Move>() {
        Ok(chosen.get().0)
    } else if let Ok(letter) = object.cast::<PyString>() {
        Ok(Move::new(letter.to_str()?)?.0)
    } else {
        let found = object.get_type().name()?;
        Err(PyTypeError::new_err(format!("expected a Move or its letter, not {found}")))
    }
}

/// Moves or letters, of which a string is one kind of sequence. Spaces between them are skipped.
pub fn moves_from(object: &Bound<'_, PyAny>) -> PyResult<Vec<bonduc::Move>> {
    let is_space = |item: &Bound<'_, PyAny>| item.extract().is_ok_and(char::is_whitespace);
    let items = object.try_iter()?.filter(|item| !item.as_ref().is_ok_and(is_space));
    items.map(|item| move_from(&item?)).collect()
}

pub fn move_tuple<'py>(py: Python<'py>, moves: &[bonduc::Move]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, moves.iter().copied().map(Move))
}

pub fn letters(moves: &[bonduc::Move]) -> String {
    moves.iter().map(|chosen| chosen.letter()).collect()
}

pub fn illegal(chosen: bonduc::Move, at: bonduc::Position, reason: bonduc::IllegalMove) -> PyErr {
    raise::<IllegalMoveError>(format!("illegal move {chosen} in {at}: {reason}"))
}
