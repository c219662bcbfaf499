//! Saving a game, and going on with a saved one.

use std::{fs::File, path::Path};

use anyhow::{Context, ensure};

use crate::{
    cli::{games::Input, outputs},
    notation::{ReadOptions, Record, read_games},
};

/// The game with this number in a file, or else the only one that can be read.
pub(super) fn load(
    path: &Path,
    number: Option<usize>,
    options: ReadOptions,
) -> anyhow::Result<Record> {
    ensure!(path.is_file(), "{}: there is no such file", path.display());
    Input::new(path, options).one_game(number)
}

/// Replaces nothing but an empty file or a single game.
pub(super) fn save(path: &Path, record: &Record) -> anyhow::Result<()> {
    if path.is_file() {
        let file = File::open(path).with_context(|| path.display().to_string())?;
        let games: Vec<_> = read_games(&file, ReadOptions::default()).take(2).collect();
        let is_replaceable = matches!(games[..], [Ok(_)]) || file.metadata()?.len() == 0;
        ensure!(is_replaceable, "{} holds something else", path.display());
    }
    Ok(outputs::save(path, &record.to_ogn())?)
}
