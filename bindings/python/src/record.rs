//! Game files: `Record` and its `Node`s, and reading and writing them.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::{self, Cursor, Read},
    path::PathBuf,
    sync::{Mutex, mpsc},
};

use bonduc::{GameReader, Mark, NodeId, Tags, read_games};
use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    pybacked::PyBackedBytes,
    types::{PyDict, PyTuple},
};

use crate::{
    game::{Game, Move, Position, game_from, illegal, move_from},
    package::{FileError, Object, ReadError, call, pickled, raise, read_options, rules_named},
};

/// What a game file holds: tags, and a tree of moves with their marks and comments.
///
/// A new one has `game` as its main line. `str` gives it as OGN.
#[pyclass(module = "bonduc")]
pub struct Record {
    /// Its own tags are out of date.
    tree: bonduc::Record,
    /// Such as "Event", "South" and "Result", in a dict that may be changed.
    #[pyo3(get)]
    tags: Py<PyDict>,
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game = None, tags = None))]
    fn new(
        py: Python<'_>,
        game: Option<&Bound<'_, PyAny>>,
        tags: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let usual = || Ok(bonduc::Game::new(bonduc::Position::start(bonduc::Rules::default())));
        let record = Self::wrap(py, bonduc::Record::new(game.map_or_else(usual, game_from)?))?;
        if let Some(tags) = tags {
            record.tags.call_method1(py, "update", (tags,))?;
        }
        Ok(record)
    }

    /// The node of the start position. Its comment is on the game as a whole.
    #[getter]
    fn root(this: &Bound<'_, Self>) -> Node {
        Node::of(this, this.borrow().tree.root())
    }

    /// The node after each move of the main line.
    fn mainline(this: &Bound<'_, Self>) -> Vec<Node> {
        this.borrow().tree.main_line()[1..].iter().map(|&id| Node::of(this, id)).collect()
    }

    /// A copy of the main line, as a game.
    fn game(&self) -> Game {
        Game(self.tree.game().clone())
    }

    /// The record as OGN, the game file of the Aualé GUI.
    fn to_ogn(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.whole(py)?.to_ogn())
    }

    /// The record as PlayStrategy's PGN.
    fn to_pgn(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.whole(py)?.to_pgn())
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        Ok(self.whole(py)? == other.whole(py)?)
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        self.to_ogn(py)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Record of {} plies, {:?}>", self.tree.game().moves().len(), self.tags.bind(py))
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        call(this.py(), "svg", "_record", (this,))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        pickled(this.py(), "Record", call(this.py(), "_pickles", "record_state", (this,))?)
    }
}

impl Record {
    pub fn wrap(py: Python<'_>, tree: bonduc::Record) -> PyResult<Self> {
        let tags = PyDict::new(py);
        tree.tags().iter().try_for_each(|(name, value)| tags.set_item(name, value))?;
        Ok(Self { tree, tags: tags.unbind() })
    }

    /// The tree with the tags as they are now.
    pub fn whole(&self, py: Python<'_>) -> PyResult<bonduc::Record> {
        let mut tags = Tags::default();
        for (name, value) in self.tags.bind(py) {
            let (Ok(name), Ok(value)) = (name.extract::<&str>(), value.extract::<&str>()) else {
                let complaint = format!("tags must be text, not {name:?}: {value:?}");
                return Err(PyTypeError::new_err(complaint));
            };
            tags.set(name, value);
        }
        let mut record = self.tree.clone();
        *record.tags_mut() = tags;
        Ok(record)
    }
}

/// A position in a record's tree, with the move that led to it.
#[pyclass(module = "bonduc", frozen)]
pub struct Node {
    record: Py<Record>,
    id: NodeId,
}

#[pymethods]
impl Node {
    /// The move that led here. The root has none.
    #[getter(r#move)]
    fn last_move(&self, py: Python<'_>) -> Option<Move> {
        self.read(py, |node| node.last_move().map(Move))
    }

    /// The position after the move.
    #[getter]
    fn position(&self, py: Python<'_>) -> Position {
        Position(self.read(py, bonduc::Node::position))
    }

    /// The node before this one. The root has none.
    #[getter]
    fn parent(&self, py: Python<'_>) -> Option<Self> {
        self.read(py, bonduc::Node::parent).map(|id| Self::of(self.record.bind(py), id))
    }

    /// The nodes after this one. The first continues the line, and the others branch from it.
    #[getter]
    fn variations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let children = self.read(py, |node| node.children().to_vec());
        PyTuple::new(py, children.into_iter().map(|id| Self::of(self.record.bind(py), id)))
    }

    /// What is said of the move.
    #[getter]
    fn comment(&self, py: Python<'_>) -> String {
        self.read(py, |node| node.annotation().comment.clone())
    }

    #[setter]
    fn set_comment(&self, py: Python<'_>, comment: String) -> PyResult<()> {
        self.change(py, |tree| tree.annotation_mut(self.id).comment = comment)
    }

    /// The marks on the move, such as "?!", or "$36" for one that has no symbol.
    #[getter]
    fn marks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let marks = self.read(py, |node| node.annotation().marks.clone());
        PyTuple::new(py, marks.iter().map(Mark::to_string))
    }

    #[setter]
    fn set_marks(&self, py: Python<'_>, symbols: Vec<String>) -> PyResult<()> {
        let marks = symbols.iter().map(|symbol| mark(symbol)).collect::<PyResult<_>>()?;
        self.change(py, |tree| tree.annotation_mut(self.id).marks = marks)
    }

    /// A copy of the game that leads here.
    fn game(&self, py: Python<'_>) -> Game {
        Game(self.record.borrow(py).tree.game_to(self.id))
    }

    /// Adds a move after this node's other `variations`, and returns its node.
    fn add_variation(&self, py: Python<'_>, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        let chosen = move_from(r#move, self.position(py).0.mover())?;
        let added = self.change(py, |tree| tree.add_child(self.id, chosen))?;
        let id = added.map_err(|reason| illegal(chosen, self.position(py).0, reason))?;
        Ok(Self::of(self.record.bind(py), id))
    }

    /// Makes the line through this node the main line.
    fn promote(&self, py: Python<'_>) -> PyResult<()> {
        self.change(py, |tree| tree.promote(self.id))
    }

    /// Removes the move, and all that follows it, from the record.
    fn remove(&self, py: Python<'_>) -> PyResult<()> {
        self.change(py, |tree| tree.remove(self.id))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.record.is(&other.record) && self.id == other.id
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one((self.record.as_ptr(), self.id))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("<Node at {}>", self.position(py).0)
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> Object<'py> {
        call(py, "svg", "board", (self.position(py), self.last_move(py)))
    }
}

impl Node {
    fn of(record: &Bound<'_, Record>, id: NodeId) -> Self {
        Self { record: record.clone().unbind(), id }
    }

    fn read<T>(&self, py: Python<'_>, get: impl FnOnce(&bonduc::Node) -> T) -> T {
        get(&self.record.borrow(py).tree[self.id])
    }

    fn change<T>(
        &self,
        py: Python<'_>,
        edit: impl FnOnce(&mut bonduc::Record) -> T,
    ) -> PyResult<T> {
        Ok(edit(&mut self.record.try_borrow_mut(py)?.tree))
    }
}

fn mark(symbol: &str) -> PyResult<Mark> {
    Mark::from_symbol(symbol).ok_or_else(|| {
        PyValueError::new_err(format!("{symbol:?} is not a mark, such as \"?!\" or \"$36\""))
    })
}

/// For each game it yields the record and the notes on it, or else a `ReadError`.
#[pyclass(module = "bonduc._native")]
pub struct Reader(Mutex<Reading>);

struct Reading {
    games: GameReader<Chunks>,
    failure: mpsc::Receiver<PyErr>,
}

#[pymethods]
impl Reader {
    /// `read` returns the next bytes, and none at the end.
    #[new]
    fn new(read: Py<PyAny>, rules: &str, numbering: Option<&str>) -> PyResult<Self> {
        let options = read_options(rules_named(rules)?, numbering)?;
        let (on_failure, failure) = mpsc::channel();
        let chunks = Chunks { read, chunk: Cursor::default(), on_failure };
        let games = read_games(chunks, options);
        Ok(Self(Mutex::new(Reading { games, failure })))
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let Reading { games, failure } = self.0.get_mut().expect("it is never locked");
        let next = games.next();
        if let Ok(error) = failure.try_recv() {
            return Err(error);
        }
        let item = next.map(|read| match read {
            Ok(game) => {
                let notes: Vec<_> = game.notes.iter().map(ToString::to_string).collect();
                (Record::wrap(py, game.record)?, notes).into_py_any(py)
            }
            Err(error) => ReadError::new_err((error.to_string(), error.line())).into_py_any(py),
        });
        item.transpose()
    }
}

struct Chunks {
    read: Py<PyAny>,
    chunk: Cursor<Vec<u8>>,
    /// The library keeps only an error's text, so the exception itself goes this way.
    on_failure: mpsc::Sender<PyErr>,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let next = Python::attach(|py| -> PyResult<_> {
                Ok(self.read.bind(py).call0()?.extract::<PyBackedBytes>()?.to_vec())
            });
            self.chunk = Cursor::new(next.map_err(|error| {
                let _ = self.on_failure.send(error);
                io::ErrorKind::Other
            })?);
        }
        self.chunk.read(buffer)
    }
}

/// Writes the texts of games as one file.
#[pyfunction]
pub fn write_games(py: Python<'_>, path: PathBuf, games: Vec<String>) -> PyResult<()> {
    py.detach(|| bonduc::write_games(&path, games)).map_err(raise::<FileError>)
}

/// The files of a folder that hold its games.
#[pyfunction]
pub fn game_files(folder: PathBuf) -> PyResult<Vec<PathBuf>> {
    bonduc::game_files(&folder).map_err(raise::<FileError>)
}

/// A `Record`, or a `Game` as one with no tags.
pub fn record_from(object: &Bound<'_, PyAny>) -> PyResult<bonduc::Record> {
    match object.cast::<Record>() {
        Ok(record) => record.try_borrow()?.whole(object.py()),
        Err(_) => Ok(bonduc::Record::new(game_from(object)?)),
    }
}
