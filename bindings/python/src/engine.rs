//! `Engine`, and the limits of its calls.

use std::{
    path::PathBuf,
    sync::{
        Mutex, MutexGuard, PoisonError, TryLockError,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use bonduc::{Aim, Clock, Control, Event, IllegalMove, Limits, Solver};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyMapping, PyString},
};

use crate::{
    game::{game_from, illegal, items_of, move_from},
    interruptible,
    lookups::{Book, Tables},
    package::{
        Answer, EngineBusyError, IllegalMoveError, Object, OptionError, ensure_exists, raise,
        warn_of_file,
    },
    record::record_from,
};

/// Plays, analyses, reviews and solves. It does one thing at a time, without the GIL.
///
/// `level` is from 0 to 10, which is full strength, and `elo` is another way to weaken it. `seed`
/// fixes its random choices. `hash` is in megabytes. `tables` are by default the user's own, and
/// `book` is a `Book`, or whether to use the built-in one. `network` is the path of another.
#[pyclass(module = "bonduc", frozen)]
pub struct Engine {
    /// Boxed, since Python aligns its objects to 16 bytes, and an engine needs more.
    inner: Mutex<Box<bonduc::Engine>>,
    /// That of the latest call.
    control: Mutex<Control>,
    /// The errors of table files, which each call gives as warnings when it ends.
    bad_tables: Mutex<Receiver<String>>,
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (
        *, level = None, elo = None, seed = None, threads = None, hash = None, tables = None,
        book = None, network = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        py: Python<'_>,
        level: Option<&Bound<'_, PyAny>>,
        elo: Option<&Bound<'_, PyAny>>,
        seed: Option<&Bound<'_, PyAny>>,
        threads: Option<&Bound<'_, PyAny>>,
        hash: Option<&Bound<'_, PyAny>>,
        tables: Option<&Tables>,
        book: Option<&Bound<'_, PyAny>>,
        network: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut inner = Box::new(bonduc::Engine::new().map_err(raise::<OptionError>)?);
        let (sender, bad_tables) = mpsc::channel();
        inner.on_bad_table(move |error| _ = sender.send(error.to_string()));
        let engine =
            Self { inner: inner.into(), control: Mutex::default(), bad_tables: bad_tables.into() };
        let numbers = [
            ("SkillLevel", level),
            ("UCI_Elo", elo),
            ("Seed", seed),
            ("Threads", threads),
            ("Hash", hash),
        ];
        for (name, value) in numbers {
            value.map_or(Ok(()), |value| engine.set(py, name, value))?;
        }
        engine.set(py, "UCI_LimitStrength", elo.is_some())?;
        // To the protocol 0 means no seed, but in Python it is a seed like any other.
        if seed.map_or(Ok(false), |seed| seed.eq(0))? {
            engine.set(py, "Seed", i32::MAX)?;
        }
        if let Some(tables) = tables {
            engine.set(py, "TablePath", "none")?;
            engine.lock()?.set_tables(tables.inner.clone());
        }
        if let Some(path) = network {
            ensure_exists(py, &path)?;
            engine.set(py, "EvalFile", path)?;
        }
        engine.use_book(py, book)?;
        Ok(engine)
    }

    /// Sets options of the protocol, such as `{"BookVariety": 30}`.
    fn configure(&self, py: Python<'_>, options: &Bound<'_, PyMapping>) -> PyResult<()> {
        options.items()?.iter().try_for_each(|item| {
            let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
            self.set(py, &name, value)
        })
    }

    /// Forgets earlier searches.
    fn new_game(&self) -> PyResult<()> {
        self.lock()?.new_game();
        Ok(())
    }

    /// Chooses a move, from `root_moves` if they are given. It doesn't change the game.
    #[pyo3(signature = (game, limit, *, root_moves = None))]
    fn play<'py>(
        &self,
        py: Python<'py>,
        game: &Bound<'_, PyAny>,
        limit: &Bound<'_, PyAny>,
        root_moves: Option<&Bound<'_, PyAny>>,
    ) -> Object<'py> {
        let (game, mut limits) = (game_from(game)?, limits_from(limit)?);
        if game.outcome().is_some() {
            return Err(raise::<IllegalMoveError>(IllegalMove::GameOver));
        }
        if let Some(moves) = root_moves {
            limits.search_moves = legal_moves_from(moves, game.position())?;
        }
        let search = |engine: &mut bonduc::Engine, control: &Control, news: Sender<String>| {
            engine.search(&game, &limits, control, |event| {
                if let Event::BadBook(error) = event {
                    _ = news.send(error.to_string());
                }
            })
        };
        self.run(py, search, |py, complaint| warn_of_file(py, &complaint))?.answer(py)
    }

    /// Values every legal move, at full strength. `on_update` is called with each deeper analysis.
    #[pyo3(signature = (game, limit, *, on_update = None))]
    fn analyse<'py>(
        &self,
        py: Python<'py>,
        game: &Bound<'_, PyAny>,
        limit: &Bound<'_, PyAny>,
        on_update: Option<Py<PyAny>>,
    ) -> Object<'py> {
        let (game, limits) = (game_from(game)?, limits_from(limit)?);
        let analyse = |engine: &mut bonduc::Engine, control: &Control, news: Sender<_>| {
            engine.analyse(&game, &limits, control, |update| {
                on_update.iter().for_each(|listener| _ = news.send((listener, update.clone())));
            })
        };
        let tell = |py: Python<'_>, (listener, update): (&Py<PyAny>, bonduc::PositionAnalysis)| {
            listener.call1(py, (update.answer(py)?,)).map(drop)
        };
        self.run(py, analyse, tell)?.answer(py)
    }

    /// Judges each move of a `Game`, or of a `Record`'s main line. `limit` is for each position.
    /// `on_progress` is called with the share that is done, from 0 to 1.
    #[pyo3(signature = (game, limit, *, on_progress = None))]
    fn review<'py>(
        &self,
        py: Python<'py>,
        game: &Bound<'_, PyAny>,
        limit: &Bound<'_, PyAny>,
        on_progress: Option<Py<PyAny>>,
    ) -> Object<'py> {
        let (limits, record) = (review_limits_from(limit)?, record_from(game)?);
        let review = |engine: &mut bonduc::Engine, control: &Control| {
            engine.review(record, &limits, control)
        };
        self.run_with_progress(py, review, on_progress)?.answer(py)
    }

    /// Reviews the games of one player among `games`, and sums them up.
    ///
    /// Names are matched in any case of letters, and a player with none is "South" or "North".
    /// `limit` and `on_progress` are as for `review`.
    #[pyo3(signature = (player, games, limit, *, on_progress = None))]
    fn career<'py>(
        &self,
        py: Python<'py>,
        player: &str,
        games: &Bound<'_, PyAny>,
        limit: &Bound<'_, PyAny>,
        on_progress: Option<Py<PyAny>>,
    ) -> Object<'py> {
        let limits = review_limits_from(limit)?;
        let records = games.try_iter()?.map(|game| record_from(&game?));
        let records = records.collect::<PyResult<Vec<_>>>()?;
        let sum_up = |engine: &mut bonduc::Engine, control: &Control| {
            engine.career(player, &records, &limits, control)
        };
        let career = self.run_with_progress(py, sum_up, on_progress)?;
        if career.history.is_empty() {
            return Err(PyValueError::new_err(format!("{player:?} played in none of the games")));
        }
        career.answer(py)
    }

    /// Finds the positions of a `Game` or a `Record` where one move alone wins or saves it.
    ///
    /// With a `player`, named as for `career`, it finds only those that the player missed. `nodes` are
    /// for the proof of each move beyond the tables: by default 200,000, and with 0 it keeps to the
    /// tables. `on_progress` is called with the share that is done, from 0 to 1.
    #[pyo3(signature = (game, *, player = None, nodes = None, on_progress = None))]
    fn puzzles<'py>(
        &self,
        py: Python<'py>,
        game: &Bound<'_, PyAny>,
        player: Option<&str>,
        nodes: Option<u64>,
        on_progress: Option<Py<PyAny>>,
    ) -> Object<'py> {
        let (record, limits) = (record_from(game)?, nodes.map(Limits::nodes).unwrap_or_default());
        let find = |engine: &mut bonduc::Engine, control: &Control| match player {
            Some(player) => engine.puzzles_missed_by(player, &record, &limits, control),
            None => engine.puzzles_in(&record, &limits, control),
        };
        self.run_with_progress(py, find, on_progress)?.answer(py)
    }

    /// Proves what it can of a position and of each move, and estimates the rest.
    ///
    /// `limit` may have a time and nodes. Without one it takes up to a minute inside the tables,
    /// where it mostly needs a moment, and two seconds beyond them. `result_only` ends it once it
    /// has proven a win, a draw or a loss. `proof` asks for a proof that `check_proof` verifies.
    #[pyo3(signature = (game, limit = None, *, result_only = false, proof = false))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        game: &Bound<'_, PyAny>,
        limit: Option<&Bound<'_, PyAny>>,
        result_only: bool,
        proof: bool,
    ) -> Object<'py> {
        let problem = game_from(game)?.into();
        let limits = limit.map(solving_limits_from).transpose()?.unwrap_or_default();
        let solve = |engine: &mut bonduc::Engine, control: &Control, _news: Sender<()>| {
            let aim = if result_only { Aim::Result } else { Aim::Score };
            Solver::new(engine).aim(aim).with_proof(proof).solve(&problem, &limits, control)
        };
        self.run(py, solve, |_, ()| Ok(()))?.answer(py)
    }

    /// Ends the call that is running, which returns what it has so far. Any thread may call it.
    fn stop(&self) {
        self.control().stop();
    }
}

impl Engine {
    /// Waiting instead would be a deadlock in a callback, and deaf to Ctrl-C.
    fn lock(&self) -> PyResult<MutexGuard<'_, Box<bonduc::Engine>>> {
        match self.inner.try_lock() {
            Ok(engine) => Ok(engine),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => {
                Err(raise::<EngineBusyError>("the engine is busy: give each thread its own"))
            }
        }
    }

    fn control(&self) -> MutexGuard<'_, Control> {
        self.control.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run<T: Send, News: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut bonduc::Engine, &Control, Sender<News>) -> T + Send,
        on_news: impl FnMut(Python<'_>, News) -> PyResult<()> + Send,
    ) -> PyResult<T> {
        let (engine, control) = (&mut *self.lock()?, Control::new());
        *self.control() = control.clone();
        let answer =
            interruptible::run(py, &control, |news| work(engine, &control, news), on_news)?;
        let bad_tables = self.bad_tables.lock().unwrap_or_else(PoisonError::into_inner);
        bad_tables.try_iter().try_for_each(|complaint| warn_of_file(py, &complaint))?;
        Ok(answer)
    }

    fn run_with_progress<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut bonduc::Engine, &Control) -> T + Send,
        on_progress: Option<Py<PyAny>>,
    ) -> PyResult<T> {
        let work = |engine: &mut bonduc::Engine, control: &Control, news: Sender<f64>| {
            work(engine, &control.clone().on_progress(move |share| _ = news.send(share)))
        };
        self.run(py, work, |py, share| {
            on_progress.iter().try_for_each(|listener| listener.call1(py, (share,)).map(drop))
        })
    }

    fn set<'py>(&self, py: Python<'py>, name: &str, value: impl IntoPyObject<'py>) -> PyResult<()> {
        let text: String = py.get_type::<PyString>().call1((value,))?.extract()?;
        let engine = &mut *self.lock()?;
        py.detach(|| engine.set_option(name, &text)).map_err(raise::<OptionError>)
    }

    fn use_book(&self, py: Python<'_>, book: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let Some(book) = book else { return self.set(py, "OwnBook", true) };
        if let Ok(book) = book.cast::<Book>() {
            self.lock()?.set_book(book.get().inner.clone());
            self.set(py, "OwnBook", true)
        } else if let Ok(is_on) = book.extract::<bool>() {
            self.set(py, "OwnBook", is_on)
        } else {
            Err(PyTypeError::new_err(format!("book takes a Book, True or False, not {book:?}")))
        }
    }
}

fn legal_moves_from(moves: &Bound<'_, PyAny>, at: bonduc::Position) -> PyResult<Vec<bonduc::Move>> {
    let moves = items_of(moves)?.into_iter().map(|item| move_from(&item, at.mover()));
    let moves = moves.collect::<PyResult<Vec<_>>>()?;
    if moves.is_empty() {
        return Err(PyValueError::new_err("root_moves is empty"));
    }
    for &chosen in &moves {
        at.play(chosen).map_err(|reason| illegal(chosen, at, reason))?;
    }
    Ok(moves)
}

/// `Limit` has checked the ranges of its fields.
fn limits_from(limit: &Bound<'_, PyAny>) -> PyResult<Limits> {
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

fn review_limits_from(limit: &Bound<'_, PyAny>) -> PyResult<Limits> {
    let limits = Some(limits_from(limit)?).filter(|limits| *limits != Limits::default());
    limits.ok_or_else(|| {
        PyValueError::new_err("a review needs a time, a depth or nodes as its limit")
    })
}

/// The solver heeds only the time and the nodes, and must be told if it is to have no limit.
fn solving_limits_from(limit: &Bound<'_, PyAny>) -> PyResult<Limits> {
    let (given, mut heeded) = (limits_from(limit)?, Limits::default());
    (heeded.move_time, heeded.nodes) = (given.move_time, given.nodes);
    if heeded != given {
        return Err(PyValueError::new_err(format!("solve takes a time or nodes, not {limit:?}")));
    }
    heeded.infinite = given == Limits::default();
    Ok(heeded)
}
