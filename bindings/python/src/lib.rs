//! `bonduc._native`, the compiled part of the Python package. It only converts between Python's
//! objects and the library's. The doc comments of its classes are their docstrings.

mod answers;
mod batch;
mod engine;
mod game;
mod games;
mod interruptible;
mod lookups;
mod package;
mod record;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        batch::{
            decode, encode, evaluate, is_game_over, legal_moves, probe, sample, solve, successors,
        },
        engine::Engine,
        game::{Game, Move, Position},
        games::Games,
        lookups::{Book, Network, Tables, check_proof, puzzles, write_puzzles},
        record::{Node, Reader, Record, game_files, write_games},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the program, and gives its exit code. `launcher` has the words that start it again.
    #[pyfunction]
    fn main(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bonduc::cli::main_as_guest(launcher, arguments))
    }
}
