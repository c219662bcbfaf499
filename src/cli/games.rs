//! Games from a file, from stdin or from the command line, and files for them.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::progress::note;
use crate::{
    format::FileError,
    game::Rules,
    notation::{ReadError, ReadGame, ReadOptions, Record, quoted, read_games},
    system::write_atomically,
};

const MAX_NOTES: usize = 20;

/// Notes on stderr. Those after the first few are only counted, and summed up on dropping.
#[derive(Default)]
pub(super) struct Notes(usize);

impl Notes {
    pub fn add(&mut self, text: impl Display) {
        self.0 += 1;
        if self.0 <= MAX_NOTES {
            note(format_args!("note: {text}"));
        }
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        if self.0 > MAX_NOTES {
            note(format_args!("note: and {} more such notes", self.0 - MAX_NOTES));
        }
    }
}

/// `source` is a file, `-` for stdin, or the text itself. Anything odd is noted on stderr.
pub(super) fn load(source: &Path, rules: Rules) -> anyhow::Result<Vec<Record>> {
    let name = source.to_string_lossy();
    let read = |source: &mut dyn io::Read| -> Result<Vec<ReadGame>, ReadError> {
        read_games(source, ReadOptions::default().with_rules(rules)).collect()
    };
    let games = if name == "-" {
        read(&mut io::stdin()).context("stdin")?
    } else if source.exists() {
        read(&mut File::open(source).context(name.to_string())?).context(name.to_string())?
    } else {
        if name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '.') {
            note(format_args!("note: there is no file {}, so it is read as moves", quoted(&name)));
        }
        read(&mut name.as_bytes())
            .with_context(|| format!("{} is no file, and no game", quoted(&name)))?
    };
    let mut notes = Notes::default();
    games.iter().flat_map(|game| &game.notes).for_each(|remark| notes.add(remark));
    Ok(games.into_iter().map(|game| game.record).collect())
}

pub(super) fn save(path: &Path, text: &str) -> Result<(), FileError> {
    let is_stream = fs::metadata(path).is_ok_and(|found| !found.is_file());
    if is_stream {
        return fs::write(path, text).map_err(|error| FileError::new(path, error));
    }
    write_atomically(path, |file| file.write_all(text.as_bytes()))
}

/// For formats with one game a file: `path` itself, or with the game's number if there are more.
pub(super) fn numbered(path: &Path, number: usize, count: usize) -> PathBuf {
    if count == 1 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:0digits$}", digits = count.to_string().len()));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
