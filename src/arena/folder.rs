//! A match's folder: its settings in `match.json`, and an OGN file for each finished game.
//!
//! A game's tags carry its whole result. So saving a game is one atomic write, and a match resumes
//! from its game files alone.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    identity::Identity,
    referee::{BySide, FinishedGame, SIDES, TimeUsed},
    report::{GameSummary, Report, Tally},
    settings::{Fixture, GameNumber, Schedule, Settings},
};
use crate::{
    format::{FileError, FileErrorKind},
    notation::{ReadError, ReadOptions, Record, Tags, decode, joined, read_games},
    system::{FileId, Kind, Lock, Outputs},
};

const MANIFEST: &str = "match.json";
const LOCK: &str = "match.lock";
/// Version 1 differs only in lacking fields that are optional.
const VERSION: u64 = 2;
const MAX_MANIFEST_BYTES: u64 = 1 << 24;
/// The `Winner` tag of a draw.
const NO_WINNER: &str = "-";

#[derive(Debug, thiserror::Error)]
enum FolderError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not the settings of a match: {0}")]
    Json(#[from] serde_json::Error),
    #[error("not the settings of a match: they contradict each other")]
    Inconsistent,
    #[error("its format is version {0}, and this Bonduc reads up to version {VERSION}")]
    Version(u64),
    #[error("its {0} tag is missing or wrong; move the file away to have the game played again")]
    Tag(String),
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
    #[error("its engine {0} is not that of the earlier runs: {1}")]
    OtherEngine(usize, String),
    #[error("an earlier run has seed {0} too, and so the same openings")]
    SameSeed(u64),
}

impl From<FolderError> for FileErrorKind {
    fn from(error: FolderError) -> Self {
        match error {
            FolderError::Io(error) => Self::Io(error),
            error => Self::Unsuitable(error.to_string()),
        }
    }
}

/// Adds the place to an error.
fn at<T>(path: &Path, result: Result<T, impl Into<FolderError>>) -> Result<T, FileError> {
    result.map_err(|error| FileError::new(path, error.into()))
}

/// What `match.json` holds.
#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u64,
    /// Fixed at the first start, so that all games agree.
    names: Vec<String>,
    settings: Settings,
    /// `None` if the match was begun without noting them.
    identities: Option<Vec<Identity>>,
}

/// A directory that this process alone is playing a match in.
pub(super) struct Folder<'a> {
    directory: &'a Path,
    settings: &'a Settings,
    /// `None` until the match has begun.
    manifest: Option<Manifest>,
    lock: Lock,
}

impl<'a> Folder<'a> {
    pub fn open(directory: &'a Path, settings: &'a Settings) -> Result<Self, FileError> {
        let lock = at(directory, take_lock(directory))?;
        let manifest = read_manifest(directory)?;
        let error = match &manifest {
            Some(saved) => difference(&saved.settings, settings).map(FolderError::OtherSettings),
            None => at(directory, game_numbers(directory))?.first().map(|_| FolderError::Orphans),
        };
        at(directory, error.map_or(Ok(()), Err))?;
        Ok(Self { directory, settings, manifest, lock })
    }

    pub fn names(&self) -> Option<&[String]> {
        self.manifest.as_ref().map(|saved| &saved.names[..])
    }

    pub fn games(&self) -> Result<Vec<GameSummary>, FileError> {
        read_saved_games(self.directory, self.settings)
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
            // There are no checksums to go by, but the manifest dates from the first start.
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
        let text = at(&path, serde_json::to_string_pretty(&manifest))? + "\n";
        self.write(&path, Kind::marked("match", "\"names\""), &text)?;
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
            .find_map(|engine| Some(FolderError::Replaced(engine + 1, difference(engine)?)));
        at(self.directory, error.map_or(Ok(()), Err))
    }

    /// Saves a game, and returns what a later run will read from its file.
    pub fn save(&self, fixture: Fixture, record: &Record) -> Result<GameSummary, FileError> {
        let path = self.directory.join(game_name(fixture.number));
        // The name is of our making, so whatever has appeared under it stays.
        self.write(&path, Kind::none(), &record.to_ogn())?;
        at(&path, summarise(record, fixture))
    }

    fn write(&self, path: &Path, kind: Kind, text: &str) -> Result<(), FileError> {
        self.lock.check()?;
        Outputs::default().claim(path, kind)?.write_text(text)
    }
}

/// Whether a match in `directory` uses the file at `path`, or would come to.
pub(crate) fn is_match_file(directory: &Path, path: &Path) -> bool {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return false };
    ([MANIFEST, LOCK].contains(&name) || game_number(name).is_some())
        && FileId::of(path).is_some_and(|id| Some(id) == FileId::of(&directory.join(name)))
}

/// Sums runs that differ only in their seeds and lengths. They may still be running.
pub(crate) fn sum_runs(first: &Path, others: &[PathBuf]) -> Result<Report, FileError> {
    let read = |directory| at(directory, read_manifest(directory)?.ok_or(FolderError::NoMatch));
    let Manifest { names, settings, mut identities, .. } = read(first)?;
    let mut tally = Tally::new(&settings, &names, &read_saved_games(first, &settings)?);
    for directory in others {
        let Manifest { settings: run, identities: its_own, .. } = read(directory)?;
        let comparable = Settings { seed: settings.seed, games: settings.games, ..run.clone() };
        let engines = identities.iter().flatten().zip(its_own.iter().flatten());
        let other_engine = (1..).zip(engines).find_map(|(number, (earlier, later))| {
            Some(FolderError::OtherEngine(number, earlier.difference(later)?))
        });
        let error = difference(&comparable, &settings)
            .map(FolderError::OtherMatch)
            .or(other_engine)
            .or_else(|| tally.seeds.contains(&run.seed).then_some(FolderError::SameSeed(run.seed)));
        at(directory, error.map_or(Ok(()), Err))?;
        tally.add_run(&run, &read_saved_games(directory, &run)?);
        identities = identities.or(its_own);
    }
    Ok(tally.report())
}

fn take_lock(directory: &Path) -> Result<Lock, FolderError> {
    fs::create_dir_all(directory)?;
    Lock::take(&directory.join(LOCK))?.ok_or(FolderError::Busy)
}

fn read_manifest(directory: &Path) -> Result<Option<Manifest>, FileError> {
    let (path, mut bytes) = (directory.join(MANIFEST), Vec::new());
    match File::open(&path).and_then(|file| file.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => at(&path, read).and_then(|_| at(&path, parse_manifest(&decode(&bytes)))).map(Some),
    }
}

fn parse_manifest(text: &str) -> Result<Manifest, FolderError> {
    if let Some(version) = serde_json::from_str::<Value>(text)?["version"].as_u64()
        && !(1..=VERSION).contains(&version)
    {
        return Err(FolderError::Version(version));
    }
    let manifest: Manifest = serde_json::from_str(text)?;
    let engines = manifest.settings.engines.len();
    let is_sound = manifest.settings.check().is_ok()
        && manifest.names.len() == engines
        && manifest.identities.as_ref().is_none_or(|identities| identities.len() == engines);
    if is_sound { Ok(manifest) } else { Err(FolderError::Inconsistent) }
}

fn game_name(number: GameNumber) -> String {
    format!("game-{:06}.ogn", number.0)
}

fn game_number(name: &str) -> Option<GameNumber> {
    let number = name.strip_prefix("game-")?.strip_suffix(".ogn")?.parse().ok()?;
    Some(GameNumber(number)).filter(|&number| game_name(number) == name)
}

fn game_numbers(directory: &Path) -> io::Result<Vec<GameNumber>> {
    let mut numbers = Vec::new();
    for entry in fs::read_dir(directory)? {
        numbers.extend(entry?.file_name().to_str().and_then(game_number));
    }
    numbers.sort_unstable();
    Ok(numbers)
}

fn read_saved_games(directory: &Path, settings: &Settings) -> Result<Vec<GameSummary>, FileError> {
    let schedule = Schedule::new(settings);
    let read = |number| {
        let path = directory.join(game_name(number));
        let fixture = at(&path, schedule.fixture(number).ok_or(FolderError::StrayGame))?;
        let mut games = read_games(at(&path, File::open(&path))?, ReadOptions::default());
        let game = at(&path, at(&path, games.next().ok_or(FolderError::NoGame))?)?;
        at(&path, summarise(&game.record, fixture))
    };
    // Collected twice, so that the error is always the first file's.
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

/// A finished game with all its tags.
pub(super) fn tagged_record(played: FinishedGame, fixture: Fixture, names: &[String]) -> Record {
    let FinishedGame { mut record, end, time_used, opening_plies } = played;
    let (winner, cause) = (end.winner, end.cause);
    let name = |side| &names[fixture.engine(side).0];
    let termination = match winner {
        Some(winner) => format!("{} ({}) lost by {cause}", !winner, name(!winner)),
        None => format!("Drawn by {cause}"),
    };
    let opening = joined(&record.game().moves()[..opening_plies]);
    let tags = &mut record.tags;
    tags.set("Event", "Bonduc match");
    tags.set("Date", today());
    tags.set("Round", fixture.number.0);
    for side in SIDES {
        tags.set(&side.to_string(), name(side));
    }
    match end.detail {
        Some(detail) => tags.set("Termination", format!("{termination}: {detail}")),
        None => tags.set("Termination", termination),
    }
    tags.set("Opening", opening);
    tags.set("Winner", winner.map_or(NO_WINNER.to_owned(), |side| side.to_string()));
    tags.set("Ending", cause);
    for side in SIDES {
        tags.set(&format!("{side}Thinking"), write_time_used(time_used[side]));
    }
    record
}

fn summarise(record: &Record, fixture: Fixture) -> Result<GameSummary, FolderError> {
    let (tags, game) = (&record.tags, record.game());
    read_tag(tags, "Round", |text| (text.parse() == Ok(fixture.number.0)).then_some(()))?;
    let winner = read_tag(tags, "Winner", |text| match text {
        NO_WINNER => Some(None),
        _ => SIDES.into_iter().find(|side| side.to_string() == text).map(Some),
    })?;
    let cause = read_tag(tags, "Ending", |text| text.parse().ok())?;
    let [south, north] =
        SIDES.map(|side| read_tag(tags, &format!("{side}Thinking"), read_time_used));
    let time_used = BySide([south?, north?]);
    let opening_plies = tags.get("Opening").map_or(0, str::len);
    let moves = game.moves().iter().skip(opening_plies).copied().collect();
    Ok(GameSummary { fixture, winner, cause, time_used, moves, end: game.position() })
}

fn read_tag<T>(
    tags: &Tags,
    name: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<T, FolderError> {
    tags.get(name).and_then(parse).ok_or_else(|| FolderError::Tag(name.to_owned()))
}

fn write_time_used(TimeUsed { moves, total, longest }: TimeUsed) -> String {
    format!("{moves} moves, {} us, longest {} us", total.as_micros(), longest.as_micros())
}

fn read_time_used(text: &str) -> Option<TimeUsed> {
    let (moves, times) = text.strip_suffix(" us")?.split_once(" moves, ")?;
    let (total, longest) = times.split_once(" us, longest ")?;
    let time = |micros: &str| micros.parse().ok().map(Duration::from_micros);
    Some(TimeUsed { moves: moves.parse().ok()?, total: time(total)?, longest: time(longest)? })
}

/// The date in UTC, as `2026.12.25`.
fn today() -> String {
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    now[.."YYYY-MM-DD".len()].replace('-', ".")
}
