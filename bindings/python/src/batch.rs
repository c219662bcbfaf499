//! The loops behind `bonduc.batch`, which checks and restores the arrays' shapes. Here all are flat.

use std::{array, ops::BitOr, time::Instant};

use bonduc::{Certainty, Control, Engine, Evaluation, Game, Rules, Side, ValuedMove};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::{
    exceptions::{PyMemoryError, PyValueError},
    prelude::*,
};

use crate::{
    game::{Position, ROW_PITS},
    interruptible::{self, SIGNAL_INTERVAL},
    lookups::{Network, Tables},
    package::{FileError, InvalidPositionError, raise, rules_named},
};

/// Pits A to f, South's and North's stores, and 0 or 1 for South or North to move.
const COLUMNS: usize = 15;
/// Rows are converted so many at a time, so that the loop that uses them is tight enough for its
/// cache misses to overlap.
const CHUNK: usize = 4096;

pub type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The two types that are read without a copy: ours, and numpy's default.
#[derive(FromPyObject)]
pub enum Rows<'py> {
    Bytes(PyReadonlyArray1<'py, u8>),
    Words(PyReadonlyArray1<'py, i64>),
}

trait Number: Copy + Into<i64> + BitOr<Output = Self> + Sync {}
impl Number for u8 {}
impl Number for i64 {}

impl Rows<'_> {
    /// An empty vector with room for an item for each row.
    fn output<T>(&self) -> PyResult<Vec<T>> {
        let numbers = match self {
            Self::Bytes(array) => array.as_slice()?.len(),
            Self::Words(array) => array.as_slice()?.len(),
        };
        with_room(numbers / COLUMNS)
    }

    /// Gives `work` all the positions in order, a few at a time and without the GIL.
    fn in_chunks(
        &self,
        py: Python<'_>,
        rules: Rules,
        mut work: impl FnMut(&[bonduc::Position]) -> PyResult<()> + Send,
    ) -> PyResult<()> {
        match self {
            Self::Bytes(array) => in_chunks(py, array.as_slice()?, rules, &mut work),
            Self::Words(array) => in_chunks(py, array.as_slice()?, rules, &mut work),
        }
    }

    fn map<'py, T: numpy::Element + Copy, const N: usize>(
        &self,
        py: Python<'py>,
        rules: &str,
        answer: impl Fn(bonduc::Position) -> [T; N] + Sync,
    ) -> PyResult<Array<'py, T>> {
        let mut answers: Vec<[T; N]> = self.output()?;
        self.in_chunks(py, rules_named(rules)?, |positions| {
            answers.extend(positions.iter().copied().map(&answer));
            Ok(())
        })?;
        Ok(PyArray1::from_vec(py, answers.into_flattened()))
    }
}

/// An empty vector, or Python's own error where Rust's would end the process.
pub fn with_room<T>(items: usize) -> PyResult<Vec<T>> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(items).map_err(raise::<PyMemoryError>)?;
    Ok(vector)
}

fn in_chunks<T: Number>(
    py: Python<'_>,
    numbers: &[T],
    rules: Rules,
    work: &mut (dyn FnMut(&[bonduc::Position]) -> PyResult<()> + Send),
) -> PyResult<()> {
    py.detach(|| {
        let (mut positions, mut last_look) = (Vec::with_capacity(CHUNK), Instant::now());
        for (chunk, rows) in numbers.as_chunks::<COLUMNS>().0.chunks(CHUNK).enumerate() {
            positions.clear();
            positions.extend(rows.iter().map_while(|row| position_in(row, rules)));
            if let Some(bad) = rows.get(positions.len()) {
                return Err(complaint(chunk * CHUNK + positions.len(), bad.map(Into::into)));
            }
            work(&positions)?;
            if last_look.elapsed() > SIGNAL_INTERVAL {
                Python::attach(|py| py.check_signals())?;
                last_look = Instant::now();
            }
        }
        Ok(())
    })
}

#[inline]
fn position_in<T: Number>(row: &[T; COLUMNS], rules: Rules) -> Option<bonduc::Position> {
    // All are bytes if their union is, which takes one branch and not fifteen.
    u8::try_from(row.iter().copied().reduce(T::bitor)?.into()).ok()?;
    let [pits @ .., south, north, mover] = row.map(|number| number.into() as u8);
    let mover = *[Side::South, Side::North].get(usize::from(mover))?;
    bonduc::Position::new(pits, [south, north], mover, rules).ok()
}

fn complaint(index: usize, row: [i64; COLUMNS]) -> PyErr {
    raise::<InvalidPositionError>(format!(
        "row {index} is {row:?}: expected 14 counts that add up to 48, then 0 or 1 for the mover"
    ))
}

#[inline]
pub fn row_of(position: bonduc::Position) -> [u8; COLUMNS] {
    let mut row = [0; COLUMNS];
    let [pits @ .., south, north, mover] = &mut row;
    *pits = position.pits();
    [*south, *north] = [Side::South, Side::North].map(|side| position.store(side));
    *mover = position.mover() as u8;
    row
}

/// The legal move from each of the mover's pits.
fn by_pit(position: bonduc::Position) -> [Option<bonduc::Move>; ROW_PITS] {
    let mut moves = [None; ROW_PITS];
    for chosen in position.legal_moves() {
        moves[chosen.place() % ROW_PITS] = Some(chosen);
    }
    moves
}

#[pyfunction]
pub fn encode<'py>(positions: &Bound<'py, PyAny>) -> PyResult<Array<'py, u8>> {
    let (py, mut numbers) = (positions.py(), Vec::new());
    for position in positions.try_iter()? {
        py.check_signals()?;
        numbers.extend(row_of(position?.cast::<Position>()?.get().0));
    }
    Ok(PyArray1::from_vec(py, numbers))
}

#[pyfunction]
pub fn decode(py: Python<'_>, rows: Rows<'_>, rules: &str) -> PyResult<Vec<Position>> {
    let mut decoded = rows.output()?;
    rows.in_chunks(py, rules_named(rules)?, |positions| {
        decoded.extend(positions.iter().copied().map(Position));
        Ok(())
    })?;
    Ok(decoded)
}

#[pyfunction]
pub fn legal_moves<'py>(
    py: Python<'py>,
    rows: Rows<'_>,
    rules: &str,
) -> PyResult<Array<'py, bool>> {
    rows.map(py, rules, |position| by_pit(position).map(|chosen| chosen.is_some()))
}

#[pyfunction]
pub fn is_game_over<'py>(
    py: Python<'py>,
    rows: Rows<'_>,
    rules: &str,
) -> PyResult<Array<'py, bool>> {
    rows.map(py, rules, |position| [Game::new(position).outcome().is_some()])
}

#[pyfunction]
pub fn successors<'py>(py: Python<'py>, rows: Rows<'_>, rules: &str) -> PyResult<Array<'py, u8>> {
    rows.map(py, rules, |position| -> [u8; ROW_PITS * COLUMNS] {
        let after = |chosen: Option<_>| position.play(chosen?).ok();
        let rows = by_pit(position).map(|chosen| row_of(after(chosen).unwrap_or(position)));
        array::from_fn(|index| rows.as_flattened()[index])
    })
}

/// For each row: the lead, the three chances and the policy.
#[pyfunction]
pub fn evaluate<'py>(
    py: Python<'py>,
    rows: Rows<'_>,
    rules: &str,
    network: &Network,
) -> PyResult<Array<'py, f32>> {
    rows.map(py, rules, |position| {
        let Evaluation { lead, chances, policy: [a, b, c, d, e, f], .. } =
            network.inner.evaluate(position);
        let [win, draw, loss] =
            [chances.win, chances.draw, chances.loss].map(|n| n as f32 / 1000.0);
        [lead, win, draw, loss, a, b, c, d, e, f]
    })
}

#[pyfunction]
pub fn probe<'py>(py: Python<'py>, rows: Rows<'_>, tables: &Tables) -> PyResult<Array<'py, f32>> {
    let mut leads = rows.output()?;
    rows.in_chunks(py, tables.inner.rules(), |positions| {
        let found = tables.leads(positions)?.into_iter();
        leads.extend(found.map(|lead| lead.map_or(f32::NAN, |lead| lead as f32)));
        Ok(())
    })?;
    Ok(PyArray1::from_vec(py, leads))
}

#[pyfunction]
pub fn solve<'py>(py: Python<'py>, rows: Rows<'_>, tables: &Tables) -> PyResult<Array<'py, f32>> {
    let (mut leads, control) = (rows.output()?, Control::new());
    let (mut engine, rules) =
        (Engine::light().map_err(raise::<PyMemoryError>)?, tables.inner.rules());
    engine.set_tables(tables.inner.clone());
    rows.in_chunks(py, rules, |positions| {
        // A chunk may take seconds, so Ctrl-C can't wait for the next.
        let solve = |_news| engine.solve_moves(positions, rules, &control);
        let solved = Python::attach(|py| interruptible::run(py, &control, solve, |_, ()| Ok(())))?;
        let solved = solved.map_err(raise::<FileError>)?.into_iter();
        leads.extend(solved.map(|moves| moves.map_or([f32::NAN; ROW_PITS], exact_leads)));
        Ok(())
    })?;
    Ok(PyArray1::from_vec(py, leads.into_flattened()))
}

fn exact_leads(moves: Vec<ValuedMove>) -> [f32; ROW_PITS] {
    let mut leads = [f32::NEG_INFINITY; ROW_PITS];
    for valued in moves {
        let is_exact = valued.value().certainty() == Certainty::Exact;
        leads[valued.first().place() % ROW_PITS] =
            if is_exact { valued.value().lead() as f32 } else { f32::NAN };
    }
    leads
}

#[pyfunction]
pub fn sample<'py>(
    py: Python<'py>,
    count: usize,
    seeds: i64,
    seed: u64,
    rules: &str,
) -> PyResult<Array<'py, u8>> {
    let (rules, mut rows) = (rules_named(rules)?, with_room(count)?);
    let positions = u8::try_from(seeds).ok().and_then(|n| bonduc::Position::sample(n, rules, seed));
    let mut positions = positions
        .ok_or_else(|| PyValueError::new_err(format!("seeds must be from 1 to 48, not {seeds}")))?;
    while rows.len() < count {
        let more = (count - rows.len()).min(64 * CHUNK);
        py.detach(|| rows.extend(positions.by_ref().take(more).map(row_of)));
        py.check_signals()?;
    }
    Ok(PyArray1::from_vec(py, rows.into_flattened()))
}
