//! A match's directory: its settings in `match.json`, and a file for each finished game.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    game_file::{TagError, read_result},
    identity::Identity,
    report::Report,
    result::GameSummary,
    schedule::{GameNumber, Schedule},
    settings::Settings,
    tally::Tally,
};
use crate::{
    format::{FileError, FileErrorKind},
    notation::{ReadError, ReadOptions, Record, read_games},
    system::{Lock, write_atomically},
};

const MANIFEST: &str = "match.json";
const LOCK: &str = "match.lock";
/// Version 1 differs only in lacking fields that are optional.
const VERSION: u64 = 2;
const MAX_MANIFEST_BYTES: u64 = 1 << 24;

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not the settings of a match: {0}")]
    Json(#[from] serde_json::Error),
    #[error("not the settings of a match: they contradict each other")]
    Inconsistent,
    #[error("its format is version {0}, and this Bonduc reads up to version {VERSION}")]
    Version(u64),
    #[error("{0}; move the file away to have the game played again")]
    Game(#[from] TagError),
    #[error("{0}; move the file away to have the game played again")]
    Moves(#[from] ReadError),
    #[error("it holds no game; move the file away to have the game played again")]
    NoGame,
    #[error(
        "engine {0} is not the one that played its games: {1}. Put the old one back, or choose \
         another directory; bonduc tally reports on this one"
    )]
    Replaced(usize, String),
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
    identities: Option<Vec<Identity>>,
}

/// A directory that this process alone is playing a match in.
pub(super) struct Store<'a> {
    directory: &'a Path,
    settings: &'a Settings,
    /// `None` until the match has begun.
    manifest: Option<Manifest>,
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
        Ok(Self { directory, settings, manifest, _lock })
    }

    pub fn names(&self) -> Option<&[String]> {
        self.manifest.as_ref().map(|saved| &saved.names[..])
    }

    pub fn results(&self) -> Result<Vec<GameSummary>, FileError> {
        read_results(self.directory, self.settings)
    }

    /// Claims the directory for these engines, or checks that they are the ones that began in it.
    /// This waits until they have started, so that a mistyped command can be corrected.
    pub fn begin(&mut self, names: &[String], identities: Vec<Identity>) -> Result<(), FileError> {
        let path = self.directory.join(MANIFEST);
        match &self.manifest {
            Some(Manifest { identities: Some(saved), .. }) => {
                return self
                    .refuse_replaced(|engine| saved[engine].difference(&identities[engine]));
            }
            Some(saved) => {
                let start = at(&path, fs::metadata(&path).and_then(|file| file.modified()))?;
                self.refuse_replaced(|engine| {
                    let (now, then) = (&names[engine], &saved.names[engine]);
                    let renamed = (now != then).then(|| format!("it is {now}, not {then}"));
                    identities[engine]
                        .change_since(&self.settings.engines[engine], start)
                        .or(renamed)
                })?;
            }
            None => {}
        }
        let manifest = Manifest {
            version: VERSION,
            names: names.to_vec(),
            settings: self.settings.clone(),
            identities: Some(identities),
        };
        write(&path, &(at(&path, serde_json::to_string_pretty(&manifest))? + "\n"))?;
        self.manifest = Some(manifest);
        Ok(())
    }

    /// Checks the engines without starting them, so that a finished match's report is not taken
    /// for that of a new build.
    pub fn check_engine_files(&self) -> Result<(), FileError> {
        let Some(Manifest { identities: Some(saved), .. }) = &self.manifest else { return Ok(()) };
        self.refuse_replaced(|engine| {
            saved[engine].difference_on_disk(&self.settings.engines[engine])
        })
    }

    fn refuse_replaced(
        &self,
        difference: impl Fn(usize) -> Option<String>,
    ) -> Result<(), FileError> {
        let error = (0..self.settings.engines.len())
            .find_map(|engine| Some(StoreError::Replaced(engine + 1, difference(engine)?)));
        at(self.directory, error.map_or(Ok(()), Err))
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
        && !(1..=VERSION).contains(&version)
    {
        return Err(StoreError::Version(version));
    }
    let manifest: Manifest = serde_json::from_str(text)?;
    let engines = manifest.settings.engines.len();
    let is_sound = manifest.settings.check().is_ok()
        && manifest.names.len() == engines
        && manifest.identities.as_ref().is_none_or(|identities| identities.len() == engines);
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
        let mut games = read_games(at(&path, File::open(&path))?, ReadOptions::default());
        let game = at(&path, at(&path, games.next().ok_or(StoreError::NoGame))?)?;
        at(&path, read_result(&game.record, fixture))
    };
    let results: Vec<_> =
        at(directory, game_numbers(directory))?.into_par_iter().map(read).collect();
    results.into_iter().collect()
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
