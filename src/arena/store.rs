//! A match's directory: its settings in `match.json`, and a file for each finished game.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    game_file::{TagError, read_result},
    report::Report,
    result::GameSummary,
    schedule::{GameNumber, Schedule},
    settings::Settings,
    tally::Tally,
};
use crate::{
    format::{FileError, FileErrorKind},
    notation::{Record, read_tags},
    system::{Lock, write_atomically},
};

const MANIFEST: &str = "match.json";
const LOCK: &str = "match.lock";
const VERSION: u64 = 1;
const MAX_MANIFEST_BYTES: u64 = 1 << 20;
/// Room for a game's tags. Its moves need not be read.
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not the settings of a match: {0}")]
    Json(#[from] serde_json::Error),
    #[error("not the settings of a match: they contradict each other")]
    Inconsistent,
    #[error("its format is version {0}, and this Bonduc reads version {VERSION}")]
    Version(u64),
    #[error("{0}; move the file away to have the game played again")]
    Game(#[from] TagError),
    #[error("the match has no game of that number")]
    StrayGame,
    #[error("it holds games but no {MANIFEST}; choose another directory")]
    Orphans,
    #[error("it holds no match")]
    NoMatch,
    #[error("another match is running in it")]
    Busy,
    #[error("it holds a match with other settings ({0}); choose another directory")]
    OtherSettings(String),
    #[error("its settings differ from the first run's ({0})")]
    OtherMatch(String),
    #[error("an earlier run has seed {0} too, and so the same openings")]
    SameSeed(u64),
}

impl From<StoreError> for FileErrorKind {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Io(error) => Self::Io(error),
            error => Self::Unsuitable(error.to_string()),
        }
    }
}

fn at<T>(path: &Path, result: Result<T, impl Into<StoreError>>) -> Result<T, FileError> {
    result.map_err(|error| FileError::new(path, error.into()))
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u64,
    /// Fixed at the first start, so that all games agree.
    names: Vec<String>,
    settings: Settings,
}

/// A directory that this process alone is playing a match in.
pub(super) struct Store<'a> {
    directory: &'a Path,
    settings: &'a Settings,
    /// `None` until the match has begun.
    names: Option<Vec<String>>,
    _lock: Lock,
}

impl<'a> Store<'a> {
    pub fn open(directory: &'a Path, settings: &'a Settings) -> Result<Self, FileError> {
        let _lock = at(directory, lock(directory))?;
        let manifest = read_manifest(directory)?;
        let error = match &manifest {
            Some(saved) => difference(&saved.settings, settings).map(StoreError::OtherSettings),
            None => at(directory, game_numbers(directory))?.first().map(|_| StoreError::Orphans),
        };
        at(directory, error.map_or(Ok(()), Err))?;
        Ok(Self { directory, settings, names: manifest.map(|saved| saved.names), _lock })
    }

    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    pub fn results(&self) -> Result<Vec<GameSummary>, FileError> {
        read_results(self.directory, self.settings)
    }

    /// Claims the directory, and gives the names that hold in it. This waits until the engines
    /// have started, so that a mistyped command can be corrected.
    pub fn begin(&mut self, names: Vec<String>) -> Result<Vec<String>, FileError> {
        if let Some(saved) = &self.names {
            return Ok(saved.clone());
        }
        let manifest = Manifest { version: VERSION, names, settings: self.settings.clone() };
        let path = self.directory.join(MANIFEST);
        write(&path, &(at(&path, serde_json::to_string_pretty(&manifest))? + "\n"))?;
        Ok(self.names.insert(manifest.names).clone())
    }

    pub fn save(&self, number: GameNumber, record: &Record) -> Result<(), FileError> {
        write(&self.directory.join(game_name(number)), &record.to_ogn())
    }
}

/// Sums runs that differ only in their seeds and lengths. They may still be running.
pub(crate) fn sum_runs(first: &Path, others: &[PathBuf]) -> Result<Report, FileError> {
    let read = |directory| at(directory, read_manifest(directory)?.ok_or(StoreError::NoMatch));
    let Manifest { names, settings, .. } = read(first)?;
    let mut tally = Tally::new(&settings, &names, &read_results(first, &settings)?);
    for directory in others {
        let run = read(directory)?.settings;
        let comparable = Settings { seed: settings.seed, games: settings.games, ..run.clone() };
        let error = difference(&comparable, &settings)
            .map(StoreError::OtherMatch)
            .or_else(|| tally.seeds.contains(&run.seed).then_some(StoreError::SameSeed(run.seed)));
        at(directory, error.map_or(Ok(()), Err))?;
        tally.add_run(&run, &read_results(directory, &run)?);
    }
    Ok(tally.report())
}

fn lock(directory: &Path) -> Result<Lock, StoreError> {
    fs::create_dir_all(directory)?;
    Lock::take(&directory.join(LOCK))?.ok_or(StoreError::Busy)
}

fn write(path: &Path, text: &str) -> Result<(), FileError> {
    write_atomically(path, |file| file.write_all(text.as_bytes()))
}

fn read_head(path: &Path, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn read_manifest(directory: &Path) -> Result<Option<Manifest>, FileError> {
    let path = directory.join(MANIFEST);
    match read_head(&path, MAX_MANIFEST_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => at(&path, parse_manifest(&at(&path, text)?)).map(Some),
    }
}

fn parse_manifest(text: &str) -> Result<Manifest, StoreError> {
    if let Some(version) = serde_json::from_str::<Value>(text)?["version"].as_u64()
        && version != VERSION
    {
        return Err(StoreError::Version(version));
    }
    let manifest: Manifest = serde_json::from_str(text)?;
    let is_sound = manifest.settings.check().is_ok()
        && manifest.names.len() == manifest.settings.engines.len();
    if is_sound { Ok(manifest) } else { Err(StoreError::Inconsistent) }
}

fn game_name(number: GameNumber) -> String {
    format!("game-{:06}.ogn", number.0)
}

fn game_numbers(directory: &Path) -> io::Result<Vec<GameNumber>> {
    let number_in = |name: &str| {
        let number = name.strip_prefix("game-")?.strip_suffix(".ogn")?.parse().ok()?;
        Some(GameNumber(number)).filter(|&number| game_name(number) == name)
    };
    let mut numbers = Vec::new();
    for entry in fs::read_dir(directory)? {
        numbers.extend(entry?.file_name().to_str().and_then(number_in));
    }
    numbers.sort_unstable();
    Ok(numbers)
}

fn read_results(directory: &Path, settings: &Settings) -> Result<Vec<GameSummary>, FileError> {
    let schedule = Schedule::new(settings);
    let read = |number| {
        let path = directory.join(game_name(number));
        let fixture = at(&path, schedule.fixture(number).ok_or(StoreError::StrayGame))?;
        let tags = read_tags(&at(&path, read_head(&path, HEAD_BYTES))?);
        at(&path, read_result(&tags, fixture))
    };
    at(directory, game_numbers(directory))?.into_iter().map(read).collect()
}

/// The first setting that differs, as `seed is 1, not 2`.
fn difference(found: &Settings, wanted: &Settings) -> Option<String> {
    let [found, wanted] = [found, wanted].map(|settings| serde_json::json!(settings));
    first_difference("", &found, &wanted)
}

fn first_difference(path: &str, found: &Value, wanted: &Value) -> Option<String> {
    let inside = |key: &dyn std::fmt::Display, found, wanted| {
        first_difference(format!("{path} {key}").trim_start(), found, wanted)
    };
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) if found.keys().eq(wanted.keys()) => {
            found.iter().find_map(|(key, value)| inside(key, value, &wanted[key]))
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            (0..found.len()).find_map(|i| inside(&format!("#{}", i + 1), &found[i], &wanted[i]))
        }
        _ => (found != wanted).then(|| format!("{path} is {found}, not {wanted}")),
    }
}
