//! The games of several files and folders.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};

use super::{games::Input, progress::note};
use crate::notation::{ReadGame, ReadOptions};

/// Games that have been read, and what went wrong with the others.
pub(super) struct Collection {
    pub inputs: Vec<Input>,
    pub games: Vec<Found>,
    /// The games that were met, of any kind.
    pub met: usize,
    /// A game that can't be read fails a command, but only after the others are dealt with.
    pub all_read: anyhow::Result<()>,
}

pub(super) struct Found {
    /// Counted from 1, through all the inputs.
    pub number: usize,
    /// Its file, and its number there.
    pub place: String,
    pub game: ReadGame,
}

impl Collection {
    /// A source is a file, `-`, a folder of OGN files such as a match leaves, or moves. `wanted`
    /// picks one game of one file.
    pub fn read(
        sources: &[PathBuf],
        wanted: Option<usize>,
        options: ReadOptions,
    ) -> anyhow::Result<Self> {
        let inputs: Vec<_> = files(sources)?.iter().map(|file| Input::new(file, options)).collect();
        ensure!(wanted.is_none() || inputs.len() == 1, "--number picks a game of a single file");
        let (mut games, mut met, mut errors) = (Vec::new(), 0, Vec::new());
        for input in &inputs {
            let read = input.games(wanted).and_then(|mut reader| {
                reader.names_file = inputs.len() > 1;
                games.extend(reader.by_ref().map(|(number, game)| Found {
                    number: met + number,
                    place: input.place_of(number),
                    game,
                }));
                met += reader.met();
                reader.finish()
            });
            errors.extend(read.err());
        }
        let all_read = sum_up(errors, inputs.len());
        Ok(Self { inputs, games, met, all_read })
    }
}

fn sum_up(mut errors: Vec<anyhow::Error>, files: usize) -> anyhow::Result<()> {
    if errors.len() < 2 {
        return errors.pop().map_or(Ok(()), Err);
    }
    errors.iter().for_each(|error| note(format_args!("error: {error:#}")));
    bail!("{} of the {files} files could not be read whole", errors.len())
}

/// Several words of which none is a file are the moves of one game.
fn files(sources: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let is_file = |source: &PathBuf| source.exists() || source.as_os_str() == "-";
    if sources.len() > 1 && !sources.iter().any(is_file) {
        let words: Vec<_> = sources.iter().map(|word| word.to_string_lossy()).collect();
        return Ok(vec![words.join(" ").into()]);
    }
    let mut files = Vec::new();
    for source in sources {
        files.extend(if source.is_dir() { game_files(source)? } else { vec![source.clone()] });
    }
    Ok(files)
}

fn game_files(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>();
    let mut files: Vec<PathBuf> = list().with_context(|| folder.display().to_string())?;
    files.retain(|file| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ogn")));
    ensure!(!files.is_empty(), "{}: the folder has no .ogn file", folder.display());
    files.sort();
    Ok(files)
}
