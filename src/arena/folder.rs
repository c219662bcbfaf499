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

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    identity::Identity,
    referee::{FinishedGame, TimeUsed},
    report::{GameSummary, Report, Tally},
    settings::{EngineConfig, Fixture, GameNumber, Schedule, Settings},
};
use crate::{
    game::Side,
    notation::{Outline, Record, Tags, decode, joined},
    system::{FileId, Kind, Lock, Outputs, files_in},
};

const MANIFEST: &str = "match.json";
const LOCK: &str = "match.lock";
/// Version 1 differs only in lacking fields that are optional.
const VERSION: u64 = 2;
const MAX_MANIFEST_BYTES: u64 = 1 << 24;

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
    pub fn open(directory: &'a Path, settings: &'a Settings) -> Result<Self> {
        let place = directory.display();
        let lock = fs::create_dir_all(directory).and_then(|()| Lock::take(&directory.join(LOCK)));
        let lock = lock
            .context(place.to_string())?
            .with_context(|| format!("{place}: another match is running in it"))?;
        let manifest = read_manifest(directory)?;
        let obstacle = match &manifest {
            Some(saved) => difference(&saved.settings, settings)
                .map(|which| format!("a match with other settings ({which})")),
            None => game_numbers(directory)?.first().map(|_| format!("games but no {MANIFEST}")),
        };
        if let Some(obstacle) = obstacle {
            bail!("{place}: it holds {obstacle}; choose another directory");
        }
        Ok(Self { directory, settings, manifest, lock })
    }

    pub fn names(&self) -> Option<&[String]> {
        self.manifest.as_ref().map(|saved| &saved.names[..])
    }

    /// Claims the directory for these engines, or checks that they are the ones that began in it.
    /// This waits until they have started, so that a mistyped command can be corrected.
    pub fn begin(&self, names: &[String], identities: Vec<Identity>) -> Result<()> {
        let path = self.directory.join(MANIFEST);
        match &self.manifest {
            Some(Manifest { identities: Some(saved), .. }) => {
                return self
                    .refuse_replaced(|engine, _| saved[engine].difference(&identities[engine]));
            }
            // There are no checksums to go by, but the manifest dates from the first start.
            Some(saved) => {
                let start = fs::metadata(&path)?.modified()?;
                self.refuse_replaced(|engine, config| {
                    let (now, then) = (&names[engine], &saved.names[engine]);
                    let renamed = (now != then).then(|| format!("it is {now}, not {then}"));
                    identities[engine].change_since(config, start).or(renamed)
                })?;
            }
            None => {}
        }
        let (names, settings) = (names.to_vec(), self.settings.clone());
        let manifest = Manifest { version: VERSION, names, settings, identities: Some(identities) };
        let text = serde_json::to_string_pretty(&manifest)? + "\n";
        self.write(&path, Kind::marked("match", "\"names\""), &text)
    }

    /// Checks the engines without starting them, so that a finished match's report is not taken
    /// for that of a new build.
    pub fn check_engine_files(&self) -> Result<()> {
        let Some(Manifest { identities: Some(saved), .. }) = &self.manifest else { return Ok(()) };
        self.refuse_replaced(|engine, config| saved[engine].difference_on_disk(config))
    }

    fn refuse_replaced(
        &self,
        change: impl Fn(usize, &EngineConfig) -> Option<String>,
    ) -> Result<()> {
        for (engine, config) in self.settings.engines.iter().enumerate() {
            if let Some(change) = change(engine, config) {
                let (place, number) = (self.directory.display(), engine + 1);
                bail!(
                    "{place}: engine {number} is not the one that played its games: {change}. Put \
                     the old one back, or choose another directory; bonduc tally reports on this one"
                );
            }
        }
        Ok(())
    }

    /// Saves a game, and returns what a later run will read from its file.
    pub fn save(&self, fixture: Fixture, record: &Record) -> Result<GameSummary> {
        let path = self.directory.join(game_name(fixture.number));
        // The name is of our making, so whatever has appeared under it stays.
        self.write(&path, Kind::none(), &record.to_ogn())?;
        summarise(&Outline::of(record), fixture)
    }

    fn write(&self, path: &Path, kind: Kind, text: &str) -> Result<()> {
        self.lock.check()?;
        Ok(Outputs::default().claim(path, kind)?.write_text(text)?)
    }
}

/// Whether a match in `directory` uses the file at `path`, or would come to.
pub(crate) fn is_match_file(directory: &Path, path: &Path) -> bool {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return false };
    ([MANIFEST, LOCK].contains(&name) || game_number(name).is_some())
        && FileId::of(path).is_some_and(|id| Some(id) == FileId::of(&directory.join(name)))
}

/// Sums runs that differ only in their seeds and lengths. They may still be running.
pub(crate) fn sum_runs(first: &Path, others: &[PathBuf]) -> Result<Report> {
    let read = |directory: &Path| {
        read_manifest(directory)?
            .with_context(|| format!("{}: it holds no match", directory.display()))
    };
    let Manifest { names, settings, mut identities, .. } = read(first)?;
    let mut tally = Tally::new(&settings, &names, &read_saved_games(first, &settings)?);
    for directory in others {
        let Manifest { settings: run, identities: its_own, .. } = read(directory)?;
        let (place, seed) = (directory.display(), run.seed);
        let comparable = Settings { seed: settings.seed, games: settings.games, ..run.clone() };
        if let Some(which) = difference(&comparable, &settings) {
            bail!("{place}: its settings differ from the first run's ({which})");
        }
        let engines = identities.iter().flatten().zip(its_own.iter().flatten());
        for (number, (earlier, later)) in (1..).zip(engines) {
            if let Some(change) = earlier.difference(later) {
                bail!("{place}: its engine {number} is not that of the earlier runs: {change}");
            }
        }
        let is_new = !tally.totals.seeds.contains(&seed);
        ensure!(is_new, "{place}: an earlier run has seed {seed} too, and so the same openings");
        tally.add_run(&run, &read_saved_games(directory, &run)?);
        identities = identities.or(its_own);
    }
    Ok(tally.report())
}

fn read_manifest(directory: &Path) -> Result<Option<Manifest>> {
    let (path, mut bytes) = (directory.join(MANIFEST), Vec::new());
    let read = match File::open(&path)
        .and_then(|file| file.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes))
    {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => Err(error.into()),
        Ok(_) => parse_manifest(&decode(&bytes)),
    };
    read.map(Some).context(path.display().to_string())
}

fn parse_manifest(text: &str) -> Result<Manifest> {
    const BAD: &str = "not the settings of a match";
    if let Some(version) = serde_json::from_str::<Value>(text).context(BAD)?["version"].as_u64() {
        let is_known = (1..=VERSION).contains(&version);
        ensure!(is_known, "its format is version {version}, and this Bonduc reads 1 to {VERSION}");
    }
    let manifest: Manifest = serde_json::from_str(text).context(BAD)?;
    manifest.settings.check().context(BAD)?;
    let engines = manifest.settings.engines.len();
    let identities = manifest.identities.as_ref().map_or(engines, Vec::len);
    ensure!(
        [manifest.names.len(), identities] == [engines; 2],
        "{BAD}: its lists differ in length"
    );
    Ok(manifest)
}

fn game_name(number: GameNumber) -> String {
    format!("game-{:06}.ogn", number.0)
}

fn game_number(name: &str) -> Option<GameNumber> {
    let number = name.strip_prefix("game-")?.strip_suffix(".ogn")?.parse().ok()?;
    Some(GameNumber(number)).filter(|&number| game_name(number) == name)
}

fn game_numbers(directory: &Path) -> Result<Vec<GameNumber>> {
    let number = |file: &PathBuf| game_number(file.file_name()?.to_str()?);
    let mut numbers = Vec::from_iter(files_in(directory, "ogn")?.iter().filter_map(number));
    numbers.sort_unstable();
    Ok(numbers)
}

pub(super) fn read_saved_games(directory: &Path, settings: &Settings) -> Result<Vec<GameSummary>> {
    let schedule = Schedule::new(settings);
    let read_file = |path: &Path, number| {
        let fixture = schedule.fixture(number).context("the match has no game of that number")?;
        summarise(&Outline::read(File::open(path)?)?, fixture)
    };
    let read = |number| {
        let path = directory.join(game_name(number));
        read_file(&path, number).map_err(|error| {
            anyhow::anyhow!("{}: {error:#}; move the file away to go on", path.display())
        })
    };
    game_numbers(directory)?.into_iter().map(read).collect()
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
    let name = |side: Side| &names[fixture.engines[side as usize].0];
    let termination = match winner {
        Some(winner) => format!("{} ({}) lost by {cause}", !winner, name(!winner)),
        None => format!("Drawn by {cause}"),
    };
    let opening = joined(&record.game().moves()[..opening_plies]);
    let tags = &mut record.tags;
    tags.set("Event", "Bonduc match");
    tags.set("Date", today());
    tags.set("Round", fixture.number.0);
    for side in Side::ALL {
        tags.set(&side.to_string(), name(side));
    }
    match end.detail {
        Some(detail) => tags.set("Termination", format!("{termination}: {detail}")),
        None => tags.set("Termination", termination),
    }
    tags.set("Opening", opening);
    tags.set_winner(winner);
    tags.set("Ending", cause);
    for side in Side::ALL {
        tags.set(&format!("{side}Thinking"), write_time_used(time_used[side as usize]));
    }
    record
}

fn summarise(Outline { tags, game }: &Outline, fixture: Fixture) -> Result<GameSummary> {
    read_tag(tags, "Round", |text| (text.parse() == Ok(fixture.number.0)).then_some(()))?;
    let winner = read_tag(tags, "Winner", |_| tags.winner())?;
    let cause = read_tag(tags, "Ending", |text| text.parse().ok())?;
    let [south, north] =
        Side::ALL.map(|side| read_tag(tags, &format!("{side}Thinking"), read_time_used));
    let time_used = [south?, north?];
    let opening_plies = tags.get("Opening").map_or(0, str::len);
    let moves = game.moves().iter().skip(opening_plies).copied().collect();
    Ok(GameSummary { fixture, winner, cause, time_used, moves, end: game.position() })
}

fn read_tag<T>(tags: &Tags, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
    tags.get(name).and_then(parse).with_context(|| format!("its {name} tag is missing or wrong"))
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
