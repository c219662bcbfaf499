//! Saving a game, and going on with a saved one.

use std::{fs::File, path::Path};

use anyhow::{Context, ensure};

use crate::{
    cli::games::Input,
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

/// Whether saving to `path` would replace a game. Anything else that is there is never replaced.
pub(super) fn holds_game(path: &Path) -> anyhow::Result<bool> {
    if !path.is_file() || path.metadata()?.len() == 0 {
        return Ok(false);
    }
    let file = File::open(path).with_context(|| path.display().to_string())?;
    let games: Vec<_> = read_games(&file, ReadOptions::default()).take(2).collect();
    ensure!(matches!(games[..], [Ok(_)]), "{} holds something else", path.display());
    Ok(true)
}
