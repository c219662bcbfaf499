//! The one reader for what people write: positions, moves and games in any notation that we know.
//! docs/notation.md lists the forms. The protocol has its own, strict, parser.

mod draft;
mod lexer;
mod prose;
mod replay;
mod setup;
mod tags;
mod text;
mod words;

use std::fmt;

use draft::Draft;
use lexer::Lexer;
pub(crate) use replay::played_on;
pub(crate) use setup::Setup;
pub(crate) use text::{decoded, read_text};

use super::{Record, Tags};
use crate::game::{Game, IllegalMove, Move, Position, Rules};

const MAX_FILE_MIB: u64 = 16;
const MAX_GAMES: usize = 200_000;
const MAX_PLIES: usize = 10_000;
const MAX_TAGS: usize = 200;
const MAX_NESTING: usize = 200;

/// Input that can't be read, with its line if it has several.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct ReadError {
    line: Option<u32>,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("bad position {0}: {1}")]
    Position(String, setup::Fault),
    #[error("{0} is not a move")]
    NotAMove(String),
    #[error("illegal move {chosen} (move {number}): {reason}")]
    Illegal { number: usize, chosen: Move, reason: IllegalMove },
    #[error("move {number} is {written}, but the last seed from that pit falls on {last}")]
    WrongLastPit { number: usize, written: String, last: String },
    #[error("a {0} is opened and never closed")]
    Unclosed(&'static str),
    #[error("{0:?} closes nothing")]
    Unopened(char),
    #[error("{0} is not a tag, such as [South \"Name\"]")]
    Tag(String),
    #[error("the variant is {0}, not Oware Abapa or Awari")]
    Variant(String),
    #[error("there are more than {1} {0}")]
    TooMany(&'static str, usize),
    #[error("a game begins at move {0}, with no position to start from")]
    LateStart(u16),
    #[error("there is no game in it")]
    NoGame,
    #[error("expected moves alone")]
    NotMoves,
}

impl Fault {
    const fn at(self, line: u32) -> ReadError {
        ReadError { line: Some(line), fault: self }
    }
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { line: None, fault }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        self.fault.fmt(f)
    }
}

/// The games of a file, and remarks on whatever was odd but could be read.
#[derive(Debug, Default)]
pub(crate) struct Games {
    pub records: Vec<Record>,
    pub notes: Vec<String>,
}

/// Reads at least one game. `rules` are for those that name none.
pub(crate) fn read_games(text: &str, rules: Rules) -> Result<Games, ReadError> {
    let (mut games, mut draft) = (Games::default(), Draft::default());
    let mut lexer = Lexer::new(text);
    while let Some((line, token)) = lexer.next()? {
        if draft.is_ended_by(&token) {
            replay::add(std::mem::take(&mut draft), rules, &mut games)?;
        }
        draft.add(line, token)?;
    }
    replay::add(draft, rules, &mut games)?;
    if games.records.is_empty() { Err(Fault::NoGame.into()) } else { Ok(games) }
}

/// The tags at the head of a file, one a line, without the work of reading its moves.
pub(crate) fn read_tags(text: &str) -> Tags {
    let mut tags = Tags::default();
    for (name, value, _) in text.lines().map_while(|line| lexer::split_tag(line.trim())) {
        tags.set(name, value);
    }
    tags
}

/// Plays a list of moves from `start`, past the game's end too.
pub(crate) fn read_moves(start: Position, text: &str) -> Result<Game, ReadError> {
    let read = || {
        let (mut lexer, mut draft) = (Lexer::for_moves(text), Draft::default());
        while let Some((line, token)) = lexer.next()? {
            draft.add(line, token)?;
        }
        replay::moves_alone(draft, start)
    };
    read().map_err(|error: ReadError| error.fault.into())
}

/// Reads a position and any moves after it, or moves alone, which are played from the start.
pub(crate) fn read_position(text: &str, rules: Rules) -> Result<(Setup, Game), ReadError> {
    let (setup, moves) = Setup::read(text, rules)?;
    Ok((setup, read_moves(setup.position, moves)?))
}
