//! Folders of endgame tables.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use super::map;
use crate::{
    endgame::{
        TableError, Tables,
        layer::{Layer, file_name},
    },
    engine::TablePath,
    format::FileErrorKind,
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
    Layer::new(map(&directory.join(file_name(rules, seeds)))?, rules, seeds)
}

impl Tables {
    /// The built-in tables and the larger ones in `directory`, with an error for each bad file.
    ///
    /// A layer needs all those below it, so the tables end before the first that is bad or
    /// missing. A missing folder is an error too, unless it is the default one.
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
                    let complaint = "missing, and the larger tables need it".to_owned();
                    errors
                        .push(TableError::new(&path(seeds), FileErrorKind::Unsuitable(complaint)));
                }
                Err(error) => errors.push(error),
            }
        }
        (tables, errors)
    }
}
