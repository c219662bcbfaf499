//! Games from files, from stdin or from the command line. What can't be read is reported on stderr.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};

use super::progress::note;
use crate::{
    analysis::{Problem, players_of, side_of},
    game::Game,
    notation::{
        GameReader, Note, Numbering, ReadError, ReadGame, ReadOptions, Record, played_on, quoted,
        read_game, read_games,
    },
    system::{FileId, game_files},
};

const MAX_NOTES: usize = 20;
const MAX_NAMES: usize = 20;
/// The limit on a stream that has to be read twice, and so is held in memory.
const MAX_HELD_MIB: u64 = 256;

/// Notes on stderr, each once. Those after the first few are only counted, and summed up on dropping.
#[derive(Default)]
pub(super) struct Notes {
    shown: Vec<String>,
    hidden: usize,
}

impl Notes {
    pub fn add(&mut self, text: impl Display) {
        let text = text.to_string();
        if self.shown.contains(&text) {
            return;
        }
        if self.shown.len() < MAX_NOTES {
            note(format_args!("note: {text}"));
            self.shown.push(text);
        } else {
            self.hidden += 1;
        }
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        if self.hidden > 0 {
            note(format_args!("note: and {} more such notes", self.hidden));
        }
    }
}

/// Where a command's games come from.
pub(super) struct Input {
    /// What its errors begin with.
    name: String,
    origin: Origin,
    id: Option<FileId>,
    options: ReadOptions,
}

enum Origin {
    Stdin,
    File(PathBuf),
    Memory(Vec<u8>),
}

impl Input {
    /// `source` is a file, `-` for stdin, or the text itself.
    pub fn new(source: &Path, options: ReadOptions) -> Self {
        let text = source.to_string_lossy();
        let (name, origin, id) = if text == "-" {
            ("stdin".to_owned(), Origin::Stdin, FileId::of_stdin())
        } else if source.exists() {
            (text.into_owned(), Origin::File(source.to_owned()), FileId::of(source))
        } else {
            if text.chars().all(|letter| letter.is_ascii_lowercase() || letter == '.') {
                let text = quoted(&text);
                note(format_args!("note: there is no file {text}, so it is read as moves"));
            }
            let name = format!("{} is no file, and no game", quoted(&text));
            (name, Origin::Memory(text.as_bytes().to_vec()), None)
        };
        Self { name, origin, id, options }
    }

    /// The file that the games come from, if any.
    pub fn file(&self) -> Option<FileId> {
        self.id.clone()
    }

    /// Where the game with this number is, in words.
    fn place_of(&self, number: usize) -> String {
        match self.origin {
            Origin::File(_) => format!("{}, game {number}", self.name),
            _ => format!("game {number}"),
        }
    }

    /// The game with this number, or else the only one that can be read.
    pub fn one_game(&self, number: Option<usize>) -> anyhow::Result<Record> {
        let mut games = self.games(number)?;
        let Some((_, game)) = games.next() else {
            games.finish()?;
            bail!("{}: there is no game in it", self.name);
        };
        let count = 1 + games.count();
        ensure!(count == 1, "{} holds {count} games; --number N picks one", self.name);
        Ok(game.record)
    }

    /// Reads the games without reporting anything. A stream is kept, so that it can be read again.
    pub fn survey(&mut self) -> anyhow::Result<GameReader<impl Read>> {
        if !matches!(&self.origin, Origin::File(path) if path.is_file()) {
            let (mut bytes, most) = (Vec::new(), MAX_HELD_MIB << 20);
            let count = self.open()?.take(most + 1).read_to_end(&mut bytes);
            let fits = count.context(self.name.clone())? as u64 <= most;
            ensure!(fits, "{}: it is larger than {MAX_HELD_MIB} MiB; name a file", self.name);
            self.origin = Origin::Memory(bytes);
        }
        Ok(read_games(self.open()?, self.options))
    }

    /// All the games, or only the one with the number `wanted`.
    pub fn games(&self, wanted: Option<usize>) -> anyhow::Result<Games<'_>> {
        let reader = read_games(self.open()?, self.options).peekable();
        let (prefix, count, read, failed, sole_error, notes) = Default::default();
        Ok(Games {
            name: &self.name,
            prefix,
            reader,
            wanted,
            count,
            read,
            failed,
            sole_error,
            notes,
        })
    }

    fn open(&self) -> anyhow::Result<Box<dyn Read + '_>> {
        Ok(match &self.origin {
            Origin::Stdin => Box::new(io::stdin()),
            Origin::File(path) => Box::new(File::open(path).context(self.name.clone())?),
            Origin::Memory(bytes) => Box::new(&bytes[..]),
        })
    }
}

/// Yields the games that can be read, each with its number in the file, counted from 1.
pub(super) struct Games<'a> {
    name: &'a str,
    /// What each note and error begins with. Among several files, that is the name.
    prefix: String,
    reader: std::iter::Peekable<GameReader<Box<dyn Read + 'a>>>,
    wanted: Option<usize>,
    /// The games so far: all, those that were yielded, and the wanted ones that were damaged.
    count: usize,
    read: usize,
    failed: usize,
    /// An error that says all there is to say, and so is left for `finish`.
    sole_error: Option<anyhow::Error>,
    notes: Notes,
}

impl Iterator for Games<'_> {
    type Item = (usize, ReadGame);

    fn next(&mut self) -> Option<(usize, ReadGame)> {
        loop {
            let item = self.reader.next()?;
            self.count += 1;
            let is_wanted = self.wanted.is_none_or(|wanted| wanted == self.count);
            match item {
                Ok(game) if is_wanted => {
                    for remark in &game.notes {
                        self.notes.add(format!("{}{remark}", self.prefix));
                    }
                    self.read += 1;
                    return Some((self.count, game));
                }
                Ok(_) => {}
                Err(error) => self.report(error, is_wanted),
            }
        }
    }
}

impl Games<'_> {
    /// Call it after the last game. It is an error if a game that was asked for couldn't be read.
    pub fn finish(self) -> anyhow::Result<()> {
        let Self { name, count, read, failed, .. } = self;
        match (self.sole_error, self.wanted) {
            (Some(sole_error), _) => Err(anyhow!("{name}: {sole_error}")),
            _ if failed > 0 => bail!("{name}: {failed} of its {count} games could not be read"),
            _ if read > 0 => Ok(()),
            (_, Some(_)) => bail!("--number: the games are 1 to {count}"),
            (_, None) => bail!("{name}: none of its {count} games is a game of Oware"),
        }
    }

    fn report(&mut self, error: ReadError, is_wanted: bool) {
        let (number, text) = (self.count, explained(error.clone()));
        let is_only_game = number == 1 && self.reader.peek().is_none();
        let hides_wanted = error.is_fatal() && (self.wanted.is_none() || self.read == 0);
        if is_only_game || hides_wanted || self.wanted == Some(number) {
            self.sole_error.get_or_insert(text);
        } else if is_wanted && !error.is_foreign() {
            self.failed += 1;
            note(format_args!("error: {}game {number}: {text}", self.prefix));
        } else {
            self.notes.add(format!("{}game {number} is skipped: {text}", self.prefix));
        }
    }
}

/// The games of several files and folders, and what went wrong with the others.
pub(super) struct Collection {
    pub inputs: Vec<Input>,
    pub games: Vec<Found>,
    /// The games that were met, of any kind.
    pub met: usize,
    /// A game that can't be read fails a command, but only after the others are dealt with.
    pub all_read: anyhow::Result<()>,
}

pub(super) struct Found {
    /// Counted from 1, through all the inputs.
    pub number: usize,
    /// Its file, and its number there.
    pub place: String,
    pub game: ReadGame,
}

impl Collection {
    /// A source is a file, `-`, a folder of OGN files such as a match leaves, or moves. `wanted`
    /// picks one game of one file.
    pub fn read(
        sources: &[PathBuf],
        wanted: Option<usize>,
        options: ReadOptions,
    ) -> anyhow::Result<Self> {
        let inputs: Vec<_> = files(sources)?.iter().map(|file| Input::new(file, options)).collect();
        ensure!(wanted.is_none() || inputs.len() == 1, "--number picks a game of a single file");
        let (mut games, mut met, mut errors) = (Vec::new(), 0, Vec::new());
        for input in &inputs {
            let read = input.games(wanted).and_then(|mut reader| {
                if inputs.len() > 1 {
                    reader.prefix = format!("{}: ", input.name);
                }
                games.extend(reader.by_ref().map(|(number, game)| Found {
                    number: met + number,
                    place: input.place_of(number),
                    game,
                }));
                met += reader.count;
                reader.finish()
            });
            errors.extend(read.err());
        }
        if errors.len() > 1 {
            errors.iter().for_each(|error| note(format_args!("error: {error:#}")));
            let (failed, all) = (errors.len(), inputs.len());
            errors.push(anyhow!("{failed} of the {all} files could not be read whole"));
        }
        let all_read = errors.pop().map_or(Ok(()), Err);
        Ok(Self { inputs, games, met, all_read })
    }

    /// Keeps only the games of one player, if one is named.
    pub fn of_player(mut self, player: Option<&str>) -> anyhow::Result<Self> {
        let Some(player) = player.filter(|_| !self.games.is_empty()) else { return Ok(self) };
        let known = players_of(self.games.iter().map(|found| &found.game.record));
        self.games.retain(|found| side_of(player, &found.game.record).is_some());
        let more = if known.len() > MAX_NAMES { " and others" } else { "" };
        let known = known[..known.len().min(MAX_NAMES)].join(", ");
        let player = quoted(player);
        ensure!(!self.games.is_empty(), "--player: {player} has no game here, only {known}{more}");
        Ok(self)
    }
}

/// Several words of which none is a file are the moves of one game.
fn files(sources: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let is_file = |source: &PathBuf| source.exists() || source.as_os_str() == "-";
    if sources.len() > 1 && !sources.iter().any(is_file) {
        let words: Vec<_> = sources.iter().map(|word| word.to_string_lossy()).collect();
        return Ok(vec![words.join(" ").into()]);
    }
    let mut files = Vec::new();
    for source in sources {
        files.extend(game_files(source)?);
    }
    Ok(files)
}

/// A position and moves from the command line.
pub(super) fn problem(
    position: &str,
    moves: &str,
    options: ReadOptions,
) -> anyhow::Result<Problem> {
    let (problem, notes) = Problem::read(position, moves, options).map_err(explained)?;
    show_notes(&notes, problem.game());
    Ok(problem)
}

/// Moves from the command line, with a position before them or without.
pub(super) fn line(text: &str, options: ReadOptions) -> anyhow::Result<Game> {
    let read = read_game(text, options).map_err(explained)?;
    show_notes(&read.notes, read.record.game());
    Ok(read.record.into_game())
}

fn show_notes(remarks: &[Note], game: &Game) {
    let mut notes = Notes::default();
    remarks.iter().for_each(|remark| notes.add(remark.text()));
    played_on(game).into_iter().for_each(|(_, remark)| notes.add(remark));
}

/// The error, with the flags that would mend it.
fn explained(error: ReadError) -> anyhow::Error {
    anyhow!("{error}{}", choice(error.numberings()))
}

/// How to choose among numberings, as the end of a message.
pub(super) fn choice(numberings: &[Numbering]) -> String {
    let flags: Vec<String> = numberings.iter().map(|name| format!("--numbering {name}")).collect();
    if flags.is_empty() { String::new() } else { format!("; choose with {}", flags.join(" or ")) }
}
