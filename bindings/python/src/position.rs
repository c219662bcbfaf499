//! `Position`

use bonduc::{Rules, Side, internals};
use pyo3::{prelude::*, types::PyTuple};

use crate::{
    answers::Answer,
    errors::{InvalidPositionError, raise},
    moves::{Move, illegal, move_from},
    package::{Object, call, member, pickled, rules_named, side_named},
};

/// The pits, the stores, the side to move and the rules. It never changes, and has no history.
///
/// `Position()` is the start. Text is read in any notation that the program reads, such as
/// "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S": pits A to f, South's store, North's store and the mover.
#[pyclass(module = "bonduc", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Position(pub bonduc::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = "", *, rules = "abapa"))]
    fn new(text: &str, rules: &str) -> PyResult<Self> {
        let game = internals::read_game(text, rules_named(rules)?);
        Ok(Self(game.map_err(raise::<InvalidPositionError>)?.position()))
    }

    /// A position from the seeds in pits A to f, and in South's and North's stores.
    #[staticmethod]
    #[pyo3(signature = (pits, stores, turn = "south", *, rules = "abapa"))]
    fn from_pits(
        pits: &Bound<'_, PyAny>,
        stores: &Bound<'_, PyAny>,
        turn: &str,
        rules: &str,
    ) -> PyResult<Self> {
        let (pits, stores) = (counts("pits", pits)?, counts("stores", stores)?);
        let position = bonduc::Position::new(pits, stores, side_named(turn)?, rules_named(rules)?);
        position.map(Self).map_err(raise::<InvalidPositionError>)
    }

    /// The seeds in pits A to f.
    #[getter]
    fn pits<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.pits())
    }

    /// The seeds that South and North have captured.
    #[getter]
    fn stores(&self) -> (u8, u8) {
        (self.0.store(Side::South), self.0.store(Side::North))
    }

    /// The side to move.
    #[getter]
    fn turn<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Side", self.0.mover())
    }

    /// The rules in force.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Rules", self.0.rules())
    }

    /// The moves that the pits allow, even if a store has passed 24.
    #[getter]
    fn legal_moves(&self) -> Vec<Move> {
        self.0.legal_moves().map(Move).collect()
    }

    /// The position after a move.
    fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        let chosen = move_from(r#move)?;
        self.0.play(chosen).map(Self).map_err(|reason| illegal(chosen, self.0, reason))
    }

    /// The result, if a game would be over here. Only a `Game` knows of repetitions.
    fn outcome<'py>(&self, py: Python<'py>) -> Object<'py> {
        bonduc::Game::new(self.0).outcome().answer(py)
    }

    /// Whether there is an `outcome`.
    fn is_game_over(&self) -> bool {
        bonduc::Game::new(self.0).outcome().is_some()
    }

    /// The board drawn in text.
    fn diagram(&self) -> String {
        internals::diagram(self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}'{})", self.0, rules_argument(self.0.rules()))
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        call(this.py(), "svg", "board", (this,))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        pickled(py, "Position", (self.0.to_string(), self.0.rules().to_string()))
    }
}

/// The end of a `repr`'s arguments.
pub fn rules_argument(rules: Rules) -> String {
    if rules == Rules::default() { String::new() } else { format!(", rules='{rules}'") }
}

fn counts<const N: usize>(name: &str, sequence: &Bound<'_, PyAny>) -> PyResult<[u8; N]> {
    let length = sequence.len()?;
    if length != N {
        return Err(raise::<InvalidPositionError>(format!("expected {N} {name}, not {length}")));
    }
    let mut counts = [0; N];
    for (index, count) in counts.iter_mut().enumerate() {
        let item = sequence.get_item(index)?;
        *count = item.extract().map_err(|_| {
            raise::<InvalidPositionError>(format!(
                "{name}[{index}] is {item:?}, not a number of seeds"
            ))
        })?;
    }
    Ok(counts)
}
