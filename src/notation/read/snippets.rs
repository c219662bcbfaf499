//! Text that is less than a game file: a position, a list of moves, or the head of a file.

use super::{
    draft::Draft,
    error::ReadError,
    lexer::Content,
    moves::interpret,
    note::Note,
    numbering::Numbering,
    options::ReadOptions,
    prose::is_prose,
    setup::Setup,
    words::{Word, split_tag, take_word},
};
use crate::{
    game::{Game, Position, Rules},
    notation::tags::Tags,
};

/// The tags at the head of a file, one a line, without the work of reading its moves.
pub(crate) fn read_tags(text: &str) -> Tags {
    let mut tags = Tags::default();
    for (name, value, _) in text.lines().map_while(|line| split_tag(line.trim())) {
        tags.set(name, value);
    }
    tags
}

/// Whether the first lines of a file show games that run over several lines, and not one a line.
pub(crate) fn is_game_file<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let number = |mut line: &str| match take_word(&mut line) {
        Some(Word::MoveNumber(number)) => number,
        _ => 0,
    };
    let runs_on = |line: &str| {
        number(line) > 1 || split_tag(line).is_some() || line.rfind('{') > line.rfind('}')
    };
    let is_marked_off = |line: &str| number(line) == 1 || line.ends_with('*');
    lines.clone().any(|line| runs_on(line) || number(line) == 1 && line.ends_with('*'))
        || lines.clone().any(|line| is_prose(line, false)) && lines.clone().any(is_marked_off)
}

/// Plays a list of moves from `start`, past the game's end too. The note is on numbered pits.
pub(crate) fn read_noted_moves(
    start: Position,
    text: &str,
    numbering: Option<Numbering>,
) -> Result<(Game, Option<Note>), ReadError> {
    let read = Draft::of_text(text, Content::Moves).and_then(|draft| {
        interpret(start, &draft.moves, numbering).map_err(|misreading| misreading.error)
    });
    // Such text has no lines to speak of.
    read.map(|reading| (reading.game, reading.note)).map_err(|error| error.cause.into())
}

/// Reads a position and any moves after it, or moves alone, which are played from the start.
pub(crate) fn read_noted_position(
    text: &str,
    options: ReadOptions,
) -> Result<(Setup, Game, Option<Note>), ReadError> {
    let (setup, moves) = Setup::read(text, options.rules)?;
    let (game, note) = read_noted_moves(setup.position, moves, options.numbering)?;
    Ok((setup, game, note))
}

/// The same where numbers alone are likelier to be moves than a position with a misprint.
pub(crate) fn read_noted_opening(
    text: &str,
    options: ReadOptions,
) -> Result<(Game, Option<Note>), ReadError> {
    let as_moves = || read_noted_moves(Position::start(options.rules), text, options.numbering);
    match read_noted_position(text, options) {
        Ok((_, game, note)) => Ok((game, note)),
        Err(_) if Setup::is_too_few_numbers(text) => as_moves(),
        Err(error) => as_moves().map_err(|_| error),
    }
}

/// For callers that show no note, and so must not guess: numbered pits count 0 to 11.
pub(crate) fn read_moves(start: Position, text: &str) -> Result<Game, ReadError> {
    Ok(read_noted_moves(start, text, Some(Numbering::ZeroToEleven))?.0)
}

/// Likewise, with a position first or without.
pub(crate) fn read_position(text: &str, rules: Rules) -> Result<(Setup, Game), ReadError> {
    let start = Position::start(rules);
    match read_moves(start, text) {
        // A misprinted position such as `4-4` would pass for a result with no moves.
        Ok(game) if !game.moves().is_empty() => Ok((start.into(), game)),
        Err(error) if Setup::is_too_few_numbers(text) => Err(error),
        _ => {
            let options = ReadOptions::default().with_rules(rules).without_guessing();
            read_noted_position(text, options).map(|(setup, game, _)| (setup, game))
        }
    }
}

/// Reads text that is one game: moves, a position, or both.
pub(crate) fn read_game(text: &str, options: ReadOptions) -> Result<super::ReadGame, ReadError> {
    let (game, note) = read_noted_opening(text, options)?;
    let record = crate::notation::Record::new(game);
    Ok(super::ReadGame { record, line: 1, notes: Vec::from_iter(note), drops_text: false })
}

impl Game {
    /// Reads a position, moves or both, in any notation.
    pub fn read(text: &str, options: ReadOptions) -> Result<Self, ReadError> {
        Ok(read_noted_position(text, options)?.1)
    }
}
