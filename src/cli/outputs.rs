//! Files that games are written to. None may replace another, or an input that it doesn't hold.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{bail, ensure};

use super::games::Input;
use crate::{
    format::FileError,
    system::{FileId, write_atomically},
};

/// The files that a command means to write, checked before any is written.
pub(super) struct Outputs<'a> {
    inputs: &'a [Input],
    claimed: HashMap<FileId, PathBuf>,
}

impl<'a> Outputs<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        Self { inputs, claimed: HashMap::new() }
    }

    /// `loss` is what of the input would be lost, if this file were the input.
    pub fn claim(&mut self, path: &Path, loss: Option<&str>) -> anyhow::Result<()> {
        check_place(path)?;
        let name = path.display();
        let Some(id) = FileId::of(path) else { return Ok(()) };
        if let Some(loss) = loss.filter(|_| self.inputs.iter().any(|input| input.is(Some(&id)))) {
            bail!("{name} is the input, and writing over it would lose {loss}");
        }
        if let Some(other) = self.claimed.insert(id, path.to_owned()) {
            bail!("{} and {name} name the same file", other.display());
        }
        Ok(())
    }
}

/// Whether a file can stand at `path`.
pub(super) fn check_place(path: &Path) -> anyhow::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let is_fit = folder.is_none_or(Path::is_dir) && !path.is_dir();
    ensure!(is_fit, "{}: it is a folder, or its own folder is missing", path.display());
    Ok(())
}

/// For formats with one game a file: `path` itself if there is one game, and else `path` with the
/// game's number. `numbers` are those of all the games, in order.
pub(super) fn numbered(path: &Path, number: usize, numbers: &[usize]) -> PathBuf {
    let [_, .., last] = numbers else { return path.to_owned() };
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:0digits$}", digits = last.to_string().len()));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

pub(super) fn save(path: &Path, text: &str) -> Result<(), FileError> {
    save_with(path, |file| file.write_all(text.as_bytes()))
}

/// A file is replaced atomically, and a pipe or a device is written to as it is.
pub(super) fn save_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        let written = File::create(path).map(BufWriter::new).and_then(|mut stream| {
            fill(&mut stream)?;
            stream.flush()
        });
        return written.map_err(|error| FileError::new(path, error));
    }
    write_atomically(path, |file| fill(file))
}
