//! The games behind `bonduc.batch.Games`, which checks and restores the arrays' shapes.

use bonduc::{Outcome, Side, StepError};
use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::{
    exceptions::{PyIndexError, PyValueError},
    prelude::*,
};

use crate::{
    batch::{Array, row_of, with_room},
    game::{Game, game_from},
    package::{IllegalMoveError, InvalidMoveError, raise},
};

#[pyclass(module = "bonduc._native")]
pub struct Games(bonduc::Games);

#[pymethods]
impl Games {
    /// So many `copies` of each game or position.
    #[new]
    fn new(starts: Vec<Bound<'_, PyAny>>, copies: usize) -> PyResult<Self> {
        let mut games = with_room(starts.len().saturating_mul(copies))?;
        for start in &starts {
            games.resize(games.len() + copies, game_from(start)?);
        }
        Ok(Self(bonduc::Games::new(&games)))
    }

    fn positions<'py>(&self, py: Python<'py>) -> Array<'py, u8> {
        flat(py, self.0.positions().iter().copied().map(row_of))
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> Array<'py, bool> {
        flat(py, self.0.legal_moves())
    }

    fn is_over<'py>(&self, py: Python<'py>) -> Array<'py, bool> {
        flat(py, self.0.outcomes().iter().map(|outcome| [outcome.is_some()]))
    }

    fn totals<'py>(&self, py: Python<'py>) -> Array<'py, f32> {
        let totals = |end: Outcome| Side::ALL.map(|side| f64::from(end.total(side)) as f32);
        flat(py, self.0.outcomes().iter().map(|outcome| outcome.map_or([f32::NAN; 2], totals)))
    }

    fn step(&mut self, py: Python<'_>, moves: PyReadonlyArray1<'_, i64>) -> PyResult<()> {
        let moves = moves.as_slice()?;
        py.detach(|| self.0.step(moves)).map_err(|error| match error {
            StepError::Illegal(..) => raise::<IllegalMoveError>(error),
            StepError::NoPit(..) => raise::<InvalidMoveError>(error),
            _ => raise::<PyValueError>(error),
        })
    }

    fn reset(&mut self, py: Python<'_>, mask: &[u8]) {
        py.detach(|| self.0.reset(|index| mask[index] != 0));
    }

    fn game(&self, index: usize) -> PyResult<Game> {
        self.0.game(index).map(Game).ok_or_else(|| PyIndexError::new_err(index))
    }

    fn __len__(&self) -> usize {
        self.0.positions().len()
    }
}

/// All the rows in one array, which is filled without the GIL.
fn flat<T: Element, const N: usize>(
    py: Python<'_>,
    rows: impl Iterator<Item = [T; N]> + Send,
) -> Array<'_, T> {
    PyArray1::from_vec(py, py.detach(|| rows.collect::<Vec<_>>()).into_flattened())
}
