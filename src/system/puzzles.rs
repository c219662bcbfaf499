//! Puzzle files.

use std::{fs::File, io, path::Path};

use super::{Kind, Outputs};
use crate::{analysis::Puzzle, format::FileError, notation::decoded};

impl Kind {
    /// Files of nothing but puzzles.
    pub fn puzzles() -> Self {
        let text = |file: File| io::read_to_string(decoded(file));
        Self::new("puzzle", move |file| text(file).is_ok_and(|it| Puzzle::read_all(&it).is_ok()))
    }
}

/// Writes the file that `bonduc puzzles --out` would, and that the board opens.
///
/// A file of puzzles at `path` is replaced atomically. One that holds anything else is left as it
/// is, and is an error.
pub fn write_puzzles(path: &Path, puzzles: &[Puzzle]) -> Result<(), FileError> {
    Outputs::default().claim(path, Kind::puzzles())?.write_text(&Puzzle::write_all(puzzles))
}
