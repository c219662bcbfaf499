//! Games from a file, from stdin or from the command line, and files for them.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::progress::note;
use crate::{
    format::FileError,
    game::Rules,
    notation::{Record, quoted, read_games, read_text},
    system::write_atomically,
};

const MAX_NOTES: usize = 20;

/// `source` is a file, `-` for stdin, or the text itself. Anything odd is noted on stderr.
pub(super) fn load(source: &Path, rules: Rules) -> anyhow::Result<Vec<Record>> {
    let name = source.to_string_lossy();
    let games = if name == "-" {
        read_games(&read_text(io::stdin().lock()).context("stdin")?, rules).context("stdin")?
    } else if source.exists() {
        let text = File::open(source).and_then(read_text).context(name.to_string())?;
        read_games(&text, rules).context(name.to_string())?
    } else {
        if name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '.') {
            note(format_args!("note: there is no file {}, so it is read as moves", quoted(&name)));
        }
        read_games(&name, rules)
            .with_context(|| format!("{} is no file, and no game", quoted(&name)))?
    };
    games.notes.iter().take(MAX_NOTES).for_each(|remark| note(format_args!("note: {remark}")));
    if games.notes.len() > MAX_NOTES {
        note(format_args!("note: and {} more such notes", games.notes.len() - MAX_NOTES));
    }
    Ok(games.records)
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
