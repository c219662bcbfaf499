//! The one rule for every file that a command writes.
//!
//! An output may replace a file of its own kind that the user named for it. It never replaces a
//! file of another kind, another output, a file whose name we made up, or an input, unless updating
//! that input is the command's job. Outputs are claimed before the work begins, so that a refusal
//! costs nothing. They are checked again as they are written, since a file may appear meanwhile.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    rc::Rc,
};

use atomic_write_file::AtomicWriteFile;

use super::{
    identity::{FileId, resolve},
    paced::Paced,
};
use crate::{
    format::{FileError, Format, HEADER_BYTES, write_sealed},
    notation::{ReadGame, ReadOptions, read_games},
};

/// A kind of file. Given a file that is in the way, it says what would be lost by replacing that
/// with one of this kind, if anything.
#[derive(Clone)]
pub(crate) struct Kind(Rc<dyn Fn(File) -> Option<String>>);

impl Kind {
    /// `name` is what a refusal calls it, and `is_one` tells whether a file is of this kind.
    pub fn new(name: &'static str, is_one: impl Fn(File) -> bool + 'static) -> Self {
        Self(Rc::new(move |file| {
            (!is_one(file)).then(|| format!("a file that is not a {name} file"))
        }))
    }

    /// Files that have `mark` near their start.
    pub fn marked(name: &'static str, mark: &'static str) -> Self {
        Self::new(name, move |file| String::from_utf8_lossy(&start_of(file, 1024)).contains(mark))
    }

    /// One of our binary formats, even if damaged, unless a newer Bonduc wrote it.
    pub fn stored(format: Format) -> Self {
        Self::new(format.name, move |file| format.is_that_of(&start_of(file, HEADER_BYTES)))
    }

    /// Files of nothing but games, each of which the output's notation could hold whole, as
    /// `can_hold` tells.
    pub fn games(options: ReadOptions, can_hold: impl Fn(&ReadGame) -> bool + 'static) -> Self {
        Self(Rc::new(move |file| {
            (1..).zip(read_games(file, options)).find_map(|(number, game)| match game {
                Ok(game) if !game.drops_text && can_hold(&game) => None,
                Ok(_) => Some(format!("a part of its game {number}, such as comments or tags")),
                Err(_) if number == 1 => Some("a file that does not start with a game".to_owned()),
                Err(_) => Some(format!("its game {number}, which can't be read")),
            })
        }))
    }

    /// For a name that we made up: no file that is in the way may be replaced.
    pub fn none() -> Self {
        Self(Rc::new(|_| Some("a file that you did not name".to_owned())))
    }

    /// An empty file holds nothing to lose.
    fn check(&self, path: &Path) -> Result<(), FileError> {
        if !fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Ok(());
        }
        let file = File::open(path).map_err(|error| FileError::new(path, error))?;
        self.0(file).map_or(Ok(()), |loss| Err(would_lose(path, &loss)))
    }
}

fn start_of(file: File, bytes: usize) -> Vec<u8> {
    let mut start = Vec::new();
    // A file that can't be read is of no kind.
    let _ = file.take(bytes as u64).read_to_end(&mut start);
    start
}

fn would_lose(path: &Path, loss: &str) -> FileError {
    FileError::unsuitable(
        path,
        format!("writing over it would lose {loss}; move it away, or name another file"),
    )
}

/// The files that a command reads, and those that it means to write.
#[derive(Default)]
pub(crate) struct Outputs {
    inputs: HashSet<FileId>,
    claimed: HashMap<FileId, PathBuf>,
}

impl Outputs {
    /// For a command that reads `inputs`.
    pub fn beside(inputs: impl IntoIterator<Item = FileId>) -> Self {
        Self { inputs: inputs.into_iter().collect(), claimed: HashMap::new() }
    }

    /// For a command that prints its results, which a shell may have sent to a file.
    pub fn with_stdout(mut self) -> Result<Self, FileError> {
        let (name, id) = (Path::new("stdout"), FileId::of_stdout());
        if id.as_ref().is_some_and(|id| self.inputs.contains(id)) {
            return Err(FileError::unsuitable(name, "it goes to a file that is an input"));
        }
        self.claimed.extend(id.map(|id| (id, name.to_owned())));
        Ok(self)
    }

    /// Claims a file that the user named.
    pub fn claim(&mut self, path: &Path, kind: Kind) -> Result<Output, FileError> {
        if FileId::of(path).is_some_and(|id| self.inputs.contains(&id)) {
            return Err(would_lose(path, "an input of this command"));
        }
        self.claim_to_update(path, kind)
    }

    /// The same, where the file may be an input, because the output will hold all that it does.
    pub fn claim_to_update(&mut self, path: &Path, kind: Kind) -> Result<Output, FileError> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if path.is_dir() || !folder.is_none_or(Path::is_dir) {
            return Err(FileError::unsuitable(
                path,
                "it is a folder, or its own folder is missing",
            ));
        }
        if let Some(other) = FileId::of(path).and_then(|id| self.claimed.insert(id, path.into())) {
            return Err(FileError::unsuitable(
                path,
                format!("it and {} name the same file", other.display()),
            ));
        }
        kind.check(path)?;
        Ok(Output { path: path.to_owned(), kind })
    }

    /// Claims a file for each of several games: `path` with the game's number.
    pub fn claim_numbered(
        &mut self,
        path: &Path,
        numbers: &[usize],
    ) -> Result<Vec<Output>, FileError> {
        let digits = numbers.iter().max().map_or(0, |last| last.to_string().len());
        let claim = |number| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number:0digits$}"));
            if let Some(extension) = path.extension() {
                name.push(".");
                name.push(extension);
            }
            self.claim(&path.with_file_name(name), Kind::none())
        };
        numbers.iter().map(claim).collect()
    }
}

/// A file that has been claimed.
pub(crate) struct Output {
    path: PathBuf,
    kind: Kind,
}

impl Output {
    pub fn write_text(&self, text: &str) -> Result<(), FileError> {
        self.write(|file| file.write_all(text.as_bytes()))
    }

    /// A file is replaced atomically, and a pipe or a device is written to as it is.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let Self { path, kind } = self;
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let written = File::create(path).map(BufWriter::new).and_then(|mut stream| {
                fill(&mut stream)?;
                stream.flush()
            });
            return written.map_err(|error| FileError::new(path, error));
        }
        kind.check(path)?;
        write_atomically(path, |file| fill(file))
    }
}

/// Writes games as one file, each as [`Record::to_ogn`](crate::Record::to_ogn) or
/// [`to_pgn`](crate::Record::to_pgn) gives it.
///
/// A file of games at `path` is replaced atomically. One that holds anything else is left as it is,
/// and is an error.
pub fn write_games(path: &Path, games: impl IntoIterator<Item = String>) -> Result<(), FileError> {
    let output = Outputs::default().claim(path, Kind::games(ReadOptions::default(), |_| true))?;
    output.write_text(&Vec::from_iter(games).join("\n"))
}

/// Replaces `path` with what `fill` writes, or leaves it as it was.
fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> io::Result<()>,
) -> Result<(), FileError> {
    let write = || {
        let mut file = BufWriter::new(AtomicWriteFile::open(target(path)?)?);
        fill(&mut file)?;
        file.into_inner()?.commit()
    };
    write().map_err(|error| FileError::new(path, error))
}

/// The file that `path` stands for, since a rename would replace a link or a device itself.
pub(super) fn target(path: &Path) -> io::Result<PathBuf> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("not a regular file"));
    }
    resolve(path)
}

/// Atomically writes one of our binary files: a header, then the body from `fill`. It replaces no
/// file of another kind.
pub(crate) fn write_stored(
    path: &Path,
    format: Format,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    write_in_version(path, format, format, fill)
}

/// The same in an older `format`, which may still replace a file of the `latest`.
pub(super) fn write_in_version(
    path: &Path,
    latest: Format,
    format: Format,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    Kind::stored(latest).check(path)?;
    write_atomically(path, |file| {
        let mut file = BufWriter::new(Paced::new(file.get_ref().as_file()));
        write_sealed(&mut file, format, fill).and_then(|()| file.flush())
    })
}

/// Removes what a killed writer of `path` left beside it. No other writer may be at work on it.
pub(crate) fn remove_unfinished(path: &Path) -> io::Result<()> {
    /// The random part of a temporary name, which is `.NAME.XXXXXX`.
    const SUFFIX_CHARS: usize = 6;
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(()) };
    let prefix = format!(".{}.", name.display());
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let suffix = name.to_str().and_then(|name| name.strip_prefix(&prefix));
        // The header is written last, which tells ours from a user's `.NAME.backup`.
        let lacks_header = |file| start_of(file, HEADER_BYTES).iter().all(|&byte| byte == 0);
        if suffix.is_some_and(|suffix| suffix.len() == SUFFIX_CHARS)
            && File::open(entry.path()).is_ok_and(lacks_header)
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
