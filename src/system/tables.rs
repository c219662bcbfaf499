//! Folders of endgame tables.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use super::{
    read::{map_open, open},
    write::write_stored,
};
use crate::{
    endgame::{
        TableError, Tables,
        contents::{FORMAT, file_name},
        layer::{Layer, Origin},
    },
    engine::TablePath,
    format::{FileErrorKind, write_blocks},
    game::{ALL_SEEDS, Rules},
};

/// Where tables are kept unless the user names another folder: `bonduc/tables` in the user's data
/// directory. `None` if the user has no home.
pub fn default_directory() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from);
    let usual = || Some(etcetera::choose_base_strategy().ok()?.data_dir());
    Some(named.filter(|path| path.is_absolute()).or_else(usual)?.join("bonduc").join("tables"))
}

/// How the engine and every command open their tables.
pub(crate) fn open_tables(path: &TablePath, rules: Rules) -> (Tables, Vec<TableError>) {
    let directory = match path {
        TablePath::DataDirectory => default_directory(),
        TablePath::Nowhere => None,
        TablePath::Folder(folder) => Some(folder.clone()),
    };
    match directory {
        Some(directory) => Tables::open(&directory, rules),
        None => (Tables::built_in(rules), Vec::new()),
    }
}

pub(crate) fn open_layer(directory: &Path, rules: Rules, seeds: u8) -> Result<Layer, TableError> {
    let (path, place) =
        (directory.join(file_name(rules, seeds)), Place::new(directory, rules, seeds));
    let map = || -> io::Result<_> {
        let file = open(&path)?;
        Ok((file.metadata()?, map_open(&file, &path)?, file))
    };
    let (when_opened, bytes, file) = map().map_err(|error| TableError::new(&path, error))?;
    let layer = Layer::new(bytes, rules, seeds).map_err(|error| place.advise(error))?;
    Ok(layer.mapped_from(TableFile { file, when_opened, place }))
}

/// Atomically writes a table file. `fill` streams its contents, which may be larger than memory.
pub(crate) fn write_layer(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), TableError> {
    write_stored(path, FORMAT, |body| write_blocks(body, fill))
}

/// The command that builds tables to `seeds`, in the default folder if none is given.
pub(crate) fn build_command(directory: Option<&Path>, rules: Rules, seeds: u8) -> String {
    command(&format!("build --seeds {seeds}"), directory, rules)
}

/// A `tb` command, quoted for a shell.
fn command(words: &str, directory: Option<&Path>, rules: Rules) -> String {
    let mut command = format!("bonduc tb {words}");
    if rules != Rules::default() {
        command += &format!(" --rules {rules}");
    }
    if let Some(directory) = directory {
        command += &format!(" --dir={}", shell_words::quote(&directory.to_string_lossy()));
    }
    command
}

/// Which table a file is, as a command would name it.
struct Place {
    /// `None` for the default one.
    directory: Option<PathBuf>,
    rules: Rules,
    seeds: u8,
}

impl Place {
    fn new(directory: &Path, rules: Rules, seeds: u8) -> Self {
        // A GUI starts the engine in a folder that the user's shell is not in.
        let directory = std::path::absolute(directory).unwrap_or_else(|_| directory.to_owned());
        Self {
            directory: Some(directory).filter(|it| Some(it) != default_directory().as_ref()),
            rules,
            seeds,
        }
    }

    fn build_command(&self) -> String {
        build_command(self.directory.as_deref(), self.rules, self.seeds)
    }

    fn advise(&self, error: TableError) -> TableError {
        let first = match error.kind() {
            FileErrorKind::Newer { .. } => return error,
            kind if kind.is_damage() => "",
            // A build replaces only what it knows to be a table.
            _ => "move it away and ",
        };
        error.with_advice(Some(format!("to rebuild it, {first}run: {}", self.build_command())))
    }
}

struct TableFile {
    /// Kept open, since its path may come to stand for another file, which does no harm.
    file: File,
    when_opened: Metadata,
    place: Place,
}

impl Origin for TableFile {
    fn change(&self) -> Option<FileErrorKind> {
        let (then, now) = (&self.when_opened, self.file.metadata().ok()?);
        if now.len() < then.len() {
            return Some(FileErrorKind::Truncated { found: now.len(), expected: then.len() });
        }
        let is_changed = now.len() != then.len() || now.modified().ok() != then.modified().ok();
        is_changed.then_some(FileErrorKind::Damaged("it was written to while in use"))
    }

    fn advise(&self, error: TableError) -> TableError {
        self.place.advise(error)
    }

    fn upgrade_command(&self) -> String {
        command("upgrade", self.place.directory.as_deref(), self.place.rules)
    }
}

impl Tables {
    /// The built-in tables and the larger ones in `directory`, with an error for each bad file.
    ///
    /// A layer needs all those below it, so the tables end before the first that is bad or
    /// missing. A missing folder is an error too, unless it is the default one.
    ///
    /// It reads almost nothing, so most damage shows only later, in [`bad_file`](Self::bad_file).
    /// On Unix the first file that is opened installs a handler for SIGBUS, which names a file
    /// that is cut short while in use, and passes any other signal to the handler before it.
    pub fn open(directory: &Path, rules: Rules) -> (Self, Vec<TableError>) {
        let mut tables = Self::built_in(rules);
        if let Err(error) = fs::read_dir(directory) {
            let is_unused_default = error.kind() == io::ErrorKind::NotFound
                && default_directory().as_deref() == Some(directory);
            let error = (!is_unused_default).then(|| TableError::new(directory, error));
            return (tables, error.into_iter().collect());
        }
        let path = |seeds| directory.join(file_name(rules, seeds));
        let first = tables.max_seeds() + 1;
        let last = (first..=ALL_SEEDS).rfind(|&seeds| path(seeds).symlink_metadata().is_ok());
        let mut errors = Vec::new();
        for seeds in first..=last.unwrap_or(0) {
            match open_layer(directory, rules, seeds) {
                Ok(layer) if errors.is_empty() => tables.push(layer),
                Ok(_) => {}
                Err(_) if !path(seeds).exists() => {
                    let complaint = format!(
                        "missing, and the larger tables need it; to build it, run: {}",
                        Place::new(directory, rules, seeds).build_command()
                    );
                    errors
                        .push(TableError::new(&path(seeds), FileErrorKind::Unsuitable(complaint)));
                }
                Err(error) => errors.push(error),
            }
        }
        if let Some((error, last)) = errors.first().zip(last) {
            tables.end_before(error.clone(), last);
        }
        (tables, errors)
    }
}
