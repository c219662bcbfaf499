//! `Game`

use bonduc::internals::read_game;
use pyo3::{
    exceptions::{PyIndexError, PyTypeError},
    prelude::*,
    types::{PyString, PyTuple},
};

use crate::{
    answers::Answer,
    errors::{InvalidPositionError, raise},
    moves::{Move, illegal, letters, move_from, move_tuple, moves_from},
    package::{Object, call, member, pickled, rules_named},
    position::{Position, rules_argument},
};

/// A start position and the moves played from it, which the repetition rule needs.
///
/// `start` is a `Position`, or text with a position, moves or both. `moves` are played after it.
/// The rules are those of a `Position`, and otherwise Abapa, unless `rules` names others.
#[pyclass(module = "bonduc", eq)]
#[derive(PartialEq, Eq)]
pub struct Game(pub bonduc::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (start = None, moves = None, *, rules = None))]
    fn new(
        start: Option<&Bound<'_, PyAny>>,
        moves: Option<&Bound<'_, PyAny>>,
        rules: Option<&str>,
    ) -> PyResult<Self> {
        let mut game = Self(begin(start, rules.map(rules_named).transpose()?)?);
        for chosen in moves.map(moves_from).transpose()?.unwrap_or_default() {
            game.add(chosen)?;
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

    /// Plays a move.
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        self.add(move_from(r#move)?)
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

impl Game {
    fn add(&mut self, chosen: bonduc::Move) -> PyResult<()> {
        self.0.play(chosen).map_err(|reason| illegal(chosen, self.0.position(), reason))
    }
}

fn begin(start: Option<&Bound<'_, PyAny>>, rules: Option<bonduc::Rules>) -> PyResult<bonduc::Game> {
    let Some(start) = start else {
        return Ok(bonduc::Game::new(bonduc::Position::start(rules.unwrap_or_default())));
    };
    if let Ok(position) = start.cast::<Position>() {
        let position = position.get().0;
        Ok(bonduc::Game::new(position.with_rules(rules.unwrap_or(position.rules()))))
    } else if let Ok(text) = start.cast::<PyString>() {
        read_game(text.to_str()?, rules.unwrap_or_default()).map_err(raise::<InvalidPositionError>)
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
