//! Saving a game, and going on with a saved one.

use std::{fs::File, path::Path};

use anyhow::{Context, bail, ensure};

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
    let name = path.display();
    ensure!(path.is_file(), "{name}: there is no such file");
    let input = Input::new(path, options);
    let mut games = input.games(number)?;
    let Some((_, game)) = games.next() else {
        games.finish()?;
        bail!("{name}: there is no game in it");
    };
    let count = 1 + games.count();
    ensure!(count == 1, "{name} holds {count} games; play --load FILE --number N picks one");
    Ok(game.record)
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
