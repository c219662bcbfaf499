//! The files of one kind in a folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::format::FileError;

/// The files with this extension, in either case, by name.
pub(crate) fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, FileError> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>();
    let mut files: Vec<PathBuf> = list().map_err(|error| FileError::new(folder, error))?;
    files.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)));
    files.sort();
    Ok(files)
}

/// What a user means by `path`: that file, or the files of that folder, which must have some.
pub(crate) fn file_or_folder(path: &Path, extension: &str) -> Result<Vec<PathBuf>, FileError> {
    let files = if path.is_dir() { files_in(path, extension)? } else { vec![path.to_owned()] };
    let none = || io::Error::other(format!("the folder holds no .{extension} file"));
    if files.is_empty() { Err(FileError::new(path, none())) } else { Ok(files) }
}

/// The game files at `path`: that file, or the OGN files of a folder such as a match leaves, by
/// name. A folder with none is an error.
pub fn game_files(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    file_or_folder(path, "ogn")
}
