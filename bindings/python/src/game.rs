//! `Move`, `Position` and `Game`.

use bonduc::{Outcome, Rules, Side};
use pyo3::{
    exceptions::{PyIndexError, PyTypeError},
    prelude::*,
    types::{PyBool, PyString, PyTuple},
};

use crate::package::{
    Answer, IllegalMoveError, InvalidMoveError, InvalidPositionError, Object, call, dataclass,
    member, pickled, raise, read_options, rules_named, side_named,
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
        move_at(side_named(side)?, pit).map(Self)
    }

    /// The owner of the pit.
    #[getter]
    fn side<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Side", self.0.side())
    }

    /// The pit's place in its row, from 0 to 5.
    #[getter]
    fn pit(&self) -> usize {
        self.0.place() % ROW_PITS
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

/// A `Move`, its letter, or the place of its pit in the row of `mover`.
pub fn move_from(object: &Bound<'_, PyAny>, mover: Side) -> PyResult<bonduc::Move> {
    if let Ok(chosen) = object.cast::<Move>() {
        Ok(chosen.get().0)
    } else if let Ok(letter) = object.cast::<PyString>() {
        Ok(Move::new(letter.to_str()?)?.0)
    } else if object.hasattr("__index__")? && !object.is_instance_of::<PyBool>() {
        move_at(mover, object)
    } else {
        let found = object.get_type().name()?;
        Err(PyTypeError::new_err(format!("expected a Move, its letter or its pit, not {found}")))
    }
}

fn move_at(side: Side, pit: &Bound<'_, PyAny>) -> PyResult<bonduc::Move> {
    let index = pit.extract::<usize>().ok().filter(|&index| index < ROW_PITS);
    index
        .and_then(|index| bonduc::Move::from_place(side as usize * ROW_PITS + index))
        .ok_or_else(|| raise::<InvalidMoveError>(format!("{pit:?} is not a pit from 0 to 5")))
}

/// Each item for `move_from`. A string is a sequence of letters, and spaces between them are skipped.
pub fn items_of<'py>(moves: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let is_space = |item: &Bound<'_, PyAny>| item.extract().is_ok_and(char::is_whitespace);
    moves.try_iter()?.filter(|item| !item.as_ref().is_ok_and(is_space)).collect()
}

pub fn move_tuple<'py>(py: Python<'py>, moves: &[bonduc::Move]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, moves.iter().copied().map(Move))
}

fn letters(moves: &[bonduc::Move]) -> String {
    moves.iter().map(|chosen| chosen.letter()).collect()
}

pub fn illegal(chosen: bonduc::Move, at: bonduc::Position, reason: bonduc::IllegalMove) -> PyErr {
    raise::<IllegalMoveError>(format!("illegal move {chosen} in {at}: {reason}"))
}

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
    #[pyo3(signature = (text = "", *, rules = "abapa", numbering = None))]
    pub fn new(text: &str, rules: &str, numbering: Option<&str>) -> PyResult<Self> {
        let game = bonduc::Game::read(text, read_options(rules_named(rules)?, numbering)?);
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
        let chosen = move_from(r#move, self.0.mover())?;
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
        self.0.diagram()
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
fn rules_argument(rules: Rules) -> String {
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

/// A start position and the moves played from it, which the repetition rule needs.
///
/// `start` is a `Position`, or text with a position, moves or both. `moves` are played after it.
/// The rules are those of a `Position`, and otherwise Abapa, unless `rules` names others.
/// `numbering` says how pits are numbered in the text, where that could be read in two ways.
#[pyclass(module = "bonduc", eq)]
#[derive(PartialEq, Eq)]
pub struct Game(pub bonduc::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (start = None, moves = None, *, rules = None, numbering = None))]
    fn new(
        start: Option<&Bound<'_, PyAny>>,
        moves: Option<&Bound<'_, PyAny>>,
        rules: Option<&str>,
        numbering: Option<&str>,
    ) -> PyResult<Self> {
        let mut game = Self(begin(start, rules.map(rules_named).transpose()?, numbering)?);
        for item in moves.map(items_of).transpose()?.unwrap_or_default() {
            game.play(&item)?;
        }
        Ok(game)
    }

    /// The position before the first move.
    #[getter]
    fn start(&self) -> Position {
        Position(self.0.start())
    }

    /// The position after the last move.
    #[getter]
    fn position(&self) -> Position {
        Position(self.0.position())
    }

    /// The moves played so far.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        move_tuple(py, self.0.moves())
    }

    /// The side to move.
    #[getter]
    fn turn<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Side", self.0.position().mover())
    }

    /// The rules in force.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> Object<'py> {
        member(py, "Rules", self.0.start().rules())
    }

    /// The moves that may be played: none once the game is over.
    #[getter]
    fn legal_moves(&self) -> Vec<Move> {
        self.0.legal_moves().map(Move).collect()
    }

    /// Plays a `Move`, its letter, or the place of its pit in the mover's row, from 0 to 5.
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        let at = self.0.position();
        let chosen = move_from(r#move, at.mover())?;
        self.0.play(chosen).map_err(|reason| illegal(chosen, at, reason))
    }

    /// Takes back the last move and returns it.
    fn undo(&mut self) -> PyResult<Move> {
        self.0.undo().map(Move).ok_or_else(|| PyIndexError::new_err("there is no move to undo"))
    }

    /// `play`, by its name in python-chess.
    fn push(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        self.play(r#move)
    }

    /// `undo`, by its name in python-chess.
    fn pop(&mut self) -> PyResult<Move> {
        self.undo()
    }

    /// The result, if the game is over.
    fn outcome<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.0.outcome().answer(py)
    }

    /// Whether there is an `outcome`.
    fn is_game_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// A game with the same moves, which changes on its own.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn __str__(&self) -> String {
        bonduc::Record::new(self.0.clone()).to_moves()
    }

    fn __repr__(&self) -> String {
        format!("Game('{}'{})", self.__str__(), rules_argument(self.0.start().rules()))
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> Object<'py> {
        call(py, "svg", "board", (self.position(), self.0.moves().last().copied().map(Move)))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (start, moves) = (self.0.start(), letters(self.0.moves()));
        pickled(py, "Game", (start.to_string(), start.rules().to_string(), moves))
    }
}

fn begin(
    start: Option<&Bound<'_, PyAny>>,
    rules: Option<Rules>,
    numbering: Option<&str>,
) -> PyResult<bonduc::Game> {
    let Some(start) = start else {
        return Ok(bonduc::Game::new(bonduc::Position::start(rules.unwrap_or_default())));
    };
    if let Ok(position) = start.cast::<Position>() {
        let position = position.get().0;
        Ok(bonduc::Game::new(position.with_rules(rules.unwrap_or(position.rules()))))
    } else if let Ok(text) = start.cast::<PyString>() {
        let options = read_options(rules.unwrap_or_default(), numbering)?;
        bonduc::Game::read(text.to_str()?, options).map_err(raise::<InvalidPositionError>)
    } else {
        let found = start.get_type().name()?;
        Err(PyTypeError::new_err(format!("expected a Position or text to start from, not {found}")))
    }
}

/// A `Game`, or a `Position` as a game with no moves.
pub fn game_from(object: &Bound<'_, PyAny>) -> PyResult<bonduc::Game> {
    if let Ok(game) = object.cast::<Game>() {
        Ok(game.try_borrow()?.0.clone())
    } else if let Ok(position) = object.cast::<Position>() {
        Ok(bonduc::Game::new(position.get().0))
    } else {
        let found = object.get_type().name()?;
        Err(PyTypeError::new_err(format!("expected a Game or a Position, not {found}")))
    }
}

impl Answer for Outcome {
    fn answer<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(py, Outcome {
            "winner": self.winner().map(|side| member(py, "Side", side)).transpose()?,
            "ending": member(py, "Ending", self.ending())?,
            "south": f64::from(self.total(Side::South)),
            "north": f64::from(self.total(Side::North)),
        })
    }
}
