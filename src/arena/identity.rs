//! Tells whether an engine is still the program that began a match.
//!
//! A command says little: `./new` may have been rebuilt, and `sh run.sh` may start anything. So an
//! engine is known by the name that it gives, and by the contents of the files that it is made of.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::settings::EngineConfig;

/// Of a longer file only the length and this much are compared, so that engines start quickly.
const MAX_COMPARED_BYTES: u64 = 256 << 20;
/// Files are stamped by a coarse clock, which may be this far behind the true time.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(15);

/// The length and checksum of each file.
type Checksums = BTreeMap<String, String>;

/// What an engine is made of. It is saved in `match.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Identity {
    /// Its `id name`.
    name: Option<String>,
    /// The files in its command and options, as the user wrote them.
    named: Checksums,
    /// The other programs that its processes run, and the files in their arguments.
    running: Checksums,
}

/// The moment before an engine starts. A file that changes later is its output, such as a log.
pub(super) struct Launch(SystemTime);

impl Launch {
    pub fn now() -> Self {
        let now = SystemTime::now();
        thread::sleep(FILE_CLOCK_LAG);
        Self(now)
    }

    fn checksum_of_input(&self, path: &Path) -> Option<String> {
        let modified = fs::metadata(path).and_then(|file| file.modified()).ok()?;
        let is_output = self.0 < modified && modified <= SystemTime::now();
        if is_output { None } else { checksum(path).ok() }
    }
}

impl Identity {
    /// The identity of an engine that is ready to play, and runs as process `root` or below it.
    pub fn of(config: &EngineConfig, name: Option<String>, root: u32, launch: &Launch) -> Self {
        let mut identity = Self { name, ..Self::default() };
        let mut seen = Vec::new();
        for word in named_files(config) {
            let path = locate(config, &word);
            identity.named.extend(launch.checksum_of_input(&path).map(|sum| (word, sum)));
            seen.extend(path.canonicalize());
        }
        for path in running_files(root).iter().flat_map(|path| path.canonicalize()) {
            if !seen.contains(&path) {
                let sum = launch.checksum_of_input(&path);
                identity.running.extend(sum.map(|sum| (path.display().to_string(), sum)));
                seen.push(path);
            }
        }
        identity
    }

    /// What shows that the engine running `now` is another, if anything does.
    pub fn difference(&self, now: &Self) -> Option<String> {
        let named = self.named.iter().find(|&(word, sum)| now.named.get(word) != Some(sum));
        // A wrapper's helper may be running at one start and done at the next. So a program counts
        // as replaced only if it is gone and another has come.
        let has_newcomer = first_missing(&now.running, &self.running).is_some();
        let running = first_missing(&self.running, &now.running).filter(|_| has_newcomer);
        match named.map(|(word, _)| word).or(running) {
            Some(file) => Some(has_changed(file)),
            None => (self.name != now.name).then(|| "it gives another name".to_owned()),
        }
    }

    /// Like [`difference`](Self::difference), as far as can be told without starting the engine.
    pub fn difference_on_disk(&self, config: &EngineConfig) -> Option<String> {
        let differs = |file, sum| checksum(&locate(config, file)).is_ok_and(|now| now != sum);
        let mut files = self.named.iter().chain(&self.running);
        files.find(|&(file, sum)| differs(file, sum.as_str())).map(|(file, _)| has_changed(file))
    }

    /// Like [`difference`](Self::difference), where only the time of the match's start is known.
    pub fn change_since(&self, config: &EngineConfig, start: SystemTime) -> Option<String> {
        let is_newer = |file: &&String| last_change(&locate(config, file)).is_ok_and(|t| t > start);
        self.named.keys().chain(self.running.keys()).find(is_newer).map(|file| has_changed(file))
    }
}

fn has_changed(file: &str) -> String {
    format!("{file} has changed")
}

/// A file of `these` whose contents are in none of `those`.
fn first_missing<'a>(these: &'a Checksums, those: &Checksums) -> Option<&'a String> {
    these.iter().find(|(_, sum)| !those.values().any(|other| other == *sum)).map(|(file, _)| file)
}

/// Everything in an engine's command and options that may be a file.
fn named_files(config: &EngineConfig) -> impl Iterator<Item = String> {
    let values = config.options.iter().map(|option| &option.value);
    config.command.iter().chain(values).flat_map(|word| paths_in(word))
}

/// The word itself, and the paths in a word such as `--net=a.nnue` or `a.jar:b.jar`.
fn paths_in(word: &str) -> Vec<String> {
    let value = word.rsplit_once('=').map_or(word, |(_, value)| value);
    let mut paths = vec![word.to_owned()];
    paths.extend(env::split_paths(value).map(|path| path.display().to_string()));
    paths.dedup();
    paths
}

/// A program that is named without a folder is found on `PATH`.
fn locate(config: &EngineConfig, word: &str) -> PathBuf {
    let is_searched_for = word == config.command[0] && !word.contains(std::path::is_separator);
    let folders = env::var_os("PATH").filter(|_| is_searched_for);
    let mut places = folders.iter().flat_map(env::split_paths).map(|folder| folder.join(word));
    places.find(|place| place.is_file()).unwrap_or_else(|| word.into())
}

/// The programs of process `root` and its descendants, and all their arguments that may be files.
fn running_files(root: u32) -> Vec<PathBuf> {
    let (mut system, bare) = (System::new(), ProcessRefreshKind::nothing().without_tasks());
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, bare);
    let mut family = vec![Pid::from_u32(root)];
    while let Some((&child, _)) = system.processes().iter().find(|(pid, process)| {
        process.parent().is_some_and(|parent| family.contains(&parent)) && !family.contains(pid)
    }) {
        family.push(child);
    }
    if cfg!(target_os = "linux") {
        // The root is our own keeper.
        family.remove(0);
    }
    let always = UpdateKind::Always;
    let details = bare.with_exe(always).with_cmd(always).with_cwd(always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&family), false, details);
    let mut files = Vec::new();
    for process in family.iter().filter_map(|&pid| system.process(pid)) {
        let folder = process.cwd().unwrap_or(Path::new(""));
        let arguments = process.cmd().iter().skip(1).filter_map(|word| word.to_str());
        files.extend(process.exe().map(Path::to_owned));
        files.extend(arguments.flat_map(paths_in).map(|path| folder.join(path)));
    }
    files
}

fn checksum(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe could block, and an empty file is a log that is yet to be written.
    if !metadata.is_file() || metadata.len() == 0 {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?.take(MAX_COMPARED_BYTES));
    let mut hasher = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(format!("{} bytes with checksum {:08x}", metadata.len(), hasher.finalize()))
}

/// On Unix this is the time of the last change of status, which `mv` and `cp -p` don't preserve.
fn last_change(path: &Path) -> io::Result<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let changed = |file: fs::Metadata| {
            let since_epoch = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
            SystemTime::UNIX_EPOCH + since_epoch
        };
        // A link may have been turned to an older file.
        Ok(changed(fs::metadata(path)?).max(changed(fs::symlink_metadata(path)?)))
    }
    #[cfg(not(unix))]
    fs::metadata(path)?.modified()
}
