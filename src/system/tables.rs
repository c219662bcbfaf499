//! Folders of endgame tables.

use std::{
    env,
    fs::{self, File, Metadata},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError, mpsc},
    thread,
};

use etcetera::BaseStrategy;

use super::{
    mapped::{Mapped, open},
    outputs::write_in_version,
};
use crate::{
    endgame::{
        Tables, UNREACHED_SEEDS,
        contents::{FORMAT, Form, file_name},
        layer::{Layer, Origin, Reads},
    },
    engine::TablePath,
    format::{Blocks, FileError, FileErrorKind},
    game::{ALL_SEEDS, Rules},
};

/// Where tables are kept unless the user names another folder: `bonduc/tables` in the user's data
/// directory. `None` if the user has no home.
pub fn default_directory() -> Option<PathBuf> {
    let named = env::var_os("XDG_DATA_HOME").map(PathBuf::from);
    let usual = || Some(etcetera::choose_base_strategy().ok()?.data_dir());
    Some(named.filter(|path| path.is_absolute()).or_else(usual)?.join("bonduc").join("tables"))
}

/// How the engine and every command open their tables.
pub(crate) fn open_tables(path: &TablePath, rules: Rules) -> (Tables, Vec<FileError>) {
    let folders = match path {
        TablePath::DataDirectory => Vec::from_iter(default_directory()),
        TablePath::Nowhere => Vec::new(),
        // A folder's name may contain the separator of a list.
        TablePath::Folders(folder) if folder.exists() => vec![folder.clone()],
        TablePath::Folders(list) => {
            env::split_paths(list).filter(|folder| !folder.as_os_str().is_empty()).collect()
        }
    };
    open_folders(folders, rules)
}

/// Each layer is taken from the first folder that has its file.
fn open_folders(mut folders: Vec<PathBuf>, rules: Rules) -> (Tables, Vec<FileError>) {
    let (mut tables, mut errors) = (Tables::built_in(rules), Vec::new());
    folders.retain(|folder| {
        let Err(error) = fs::read_dir(folder) else { return true };
        let is_unused_default =
            error.kind() == io::ErrorKind::NotFound && default_directory().as_ref() == Some(folder);
        errors.extend((!is_unused_default).then(|| FileError::new(folder, error)));
        false
    });
    let folder_of = |seeds| {
        folders
            .iter()
            .find(|folder| folder.join(file_name(rules, seeds)).symlink_metadata().is_ok())
    };
    let layers = tables.next_seeds()..=ALL_SEEDS;
    let Some(last) =
        layers.clone().rfind(|&seeds| seeds != UNREACHED_SEEDS && folder_of(seeds).is_some())
    else {
        return (tables, errors);
    };
    for seeds in (*layers.start()..=last).filter(|&seeds| seeds != UNREACHED_SEEDS) {
        if tables.next_seeds() == UNREACHED_SEEDS {
            tables.skip_layer();
        }
        let folder = folder_of(seeds).unwrap_or(&folders[0]);
        match open_layer(folder, rules, seeds) {
            Ok(layer) if seeds == tables.next_seeds() => tables.push(layer),
            Ok(_) => {}
            Err(mut error) => {
                if !error.path().exists() {
                    let command = build_command(as_flag(folder).as_deref(), rules, seeds);
                    let reason = format!(
                        "missing, and the larger tables need it; to build it, run: {command}"
                    );
                    error = FileError::unsuitable(error.path(), reason);
                }
                if seeds == tables.next_seeds() {
                    tables.end_before(error.clone(), last);
                }
                errors.push(error);
            }
        }
    }
    (tables, errors)
}

pub(crate) fn open_layer(directory: &Path, rules: Rules, seeds: u8) -> Result<Layer, FileError> {
    let (path, flag) = (directory.join(file_name(rules, seeds)), as_flag(directory));
    let map = || -> io::Result<_> {
        let file = open(&path)?;
        Ok((file.metadata()?, Mapped::new(&file, None)?, file))
    };
    let (when_opened, map, file) = map().map_err(|error| FileError::new(&path, error))?;
    let bytes = map.clone().named(&path);
    let origin = TableFile {
        file,
        map,
        when_checked: Mutex::new(when_opened),
        build_command: build_command(flag.as_deref(), rules, seeds),
        upgrade_command: command("upgrade", flag.as_deref(), rules),
    };
    let layer = Layer::new(bytes, rules, seeds).map_err(|error| origin.advise(error))?;
    Ok(layer.mapped_from(origin))
}

/// Atomically writes a table file. `fill` streams its contents, which may be larger than memory.
/// It need not wait for the disk: another thread does that.
pub(crate) fn write_layer(
    path: &Path,
    form: Form,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    const PIECES_WAITING: usize = 12;
    let ((format, cut), (sender, pieces)) = (form.format(), mpsc::sync_channel(PIECES_WAITING));
    let drain = move |file: &mut dyn Write| {
        pieces.into_iter().try_for_each(|piece: io::Result<Vec<u8>>| file.write_all(&piece?))
    };
    thread::scope(|scope| {
        let writer = scope
            .spawn(move || write_in_version(path, FORMAT, format, |body| cut.write(body, drain)));
        let mut pipe = Pipe(sender);
        let mut buffered = BufWriter::with_capacity(Pipe::PIECE_BYTES, &mut pipe);
        let filled = fill(&mut buffered).and_then(|()| buffered.flush());
        drop(buffered);
        // If the writer has gone, its own error says why.
        filled.unwrap_or_else(|error| drop(pipe.0.send(Err(error))));
        drop(pipe);
        writer.join().expect("the writer does not panic")
    })
}

/// Hands bytes to the thread that writes them.
struct Pipe(mpsc::SyncSender<io::Result<Vec<u8>>>);

impl Pipe {
    const PIECE_BYTES: usize = 1 << 20;
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(Self::PIECE_BYTES)];
        self.0.send(Ok(piece.to_vec())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Pipe {
    /// A panic must not pass for the end of the file.
    fn drop(&mut self) {
        if thread::panicking() {
            drop(self.0.send(Err(io::ErrorKind::BrokenPipe.into())));
        }
    }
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

/// What `--dir` must say to name this folder: nothing for the default one.
fn as_flag(directory: &Path) -> Option<PathBuf> {
    // A GUI starts the engine in a folder that the user's shell is not in.
    let directory = std::path::absolute(directory).unwrap_or_else(|_| directory.to_owned());
    Some(directory).filter(|it| Some(it) != default_directory().as_ref())
}

struct TableFile {
    /// Kept open, since its path may come to stand for another file, which does no harm.
    file: File,
    map: Mapped,
    /// Its metadata when it was last known to be unchanged.
    when_checked: Mutex<Metadata>,
    build_command: String,
    upgrade_command: String,
}

impl Origin for TableFile {
    fn change(&self, blocks: &Blocks) -> Option<FileErrorKind> {
        let now = match self.file.metadata() {
            Ok(now) => now,
            Err(error) => return Some(error.into()),
        };
        let then = &mut *self.when_checked.lock().unwrap_or_else(PoisonError::into_inner);
        if now.len() < then.len() {
            return Some(FileErrorKind::Truncated { found: now.len(), expected: then.len() });
        }
        let is_written = now.len() != then.len()
            || now.modified().ok() != then.modified().ok()
            || is_touched(then, &now) && !blocks.is_as_checked();
        if is_written {
            return Some(FileErrorKind::Damaged("it was written to while in use"));
        }
        *then = now;
        self.map.has_failed().then_some(FileErrorKind::Damaged("a part of it can't be read"))
    }

    fn expect(&self, reads: Reads, bytes: &[u8]) {
        self.map.expect(reads, bytes);
    }

    fn advise(&self, error: FileError) -> FileError {
        let first = match error.kind() {
            FileErrorKind::Newer { .. } => return error,
            kind if kind.is_damage() => "",
            // A build replaces only what it knows to be a table.
            _ => "move it away and ",
        };
        error.with_advice(Some(format!("to rebuild it, {first}run: {}", self.build_command)))
    }

    fn upgrade_command(&self) -> &str {
        &self.upgrade_command
    }
}

/// Whether the file's ctime has moved, other than by a change of its links. A writer can restore the
/// mtime, as `cp -p` does, but not the ctime. Harmless changes move it too, such as a new owner.
#[cfg(unix)]
fn is_touched(then: &Metadata, now: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (then.ctime(), then.ctime_nsec()) != (now.ctime(), now.ctime_nsec())
        && then.nlink() == now.nlink()
}

#[cfg(not(unix))]
const fn is_touched(_then: &Metadata, _now: &Metadata) -> bool {
    false
}

impl Tables {
    /// The built-in tables and the larger ones in `directory`, with an error for each bad file.
    ///
    /// A layer needs all those below it, so the tables end before the first that is bad or
    /// missing. A missing folder is an error too, unless it is the default one.
    ///
    /// It reads almost nothing, so most damage shows only later, in [`bad_file`](Self::bad_file).
    /// Only files of format 1 are read whole. On Unix it installs a handler for SIGBUS, so that a
    /// file that is cut short while in use counts as damaged, and doesn't end the process. Any
    /// other SIGBUS is passed to the handler before it.
    pub fn open(directory: &Path, rules: Rules) -> (Self, Vec<FileError>) {
        open_folders(vec![directory.to_owned()], rules)
    }
}
