//! The one reader for what people write: positions, moves and games in any notation that we know.
//! docs/notation.md lists the forms. The protocol has its own, strict, parser.
//!
//! All text takes the same way. `lexer` cuts it into the tokens of `token`, `grammar` gathers those
//! into a draft of each game, and `replay` plays a draft into a record. Where the text has no strict
//! form, they ask `leniency`. What they can't place, they refuse by name. Only `outline` has
//! a short cut, for text that we wrote ourselves.

mod error;
mod grammar;
mod leniency;
mod lexer;
mod options;
mod outline;
mod replay;
mod token;

use std::{collections::VecDeque, io::Read, mem};

use error::FORMS;
pub use error::{Note, ReadError};
use grammar::Draft;
pub(crate) use leniency::is_game_file;
use lexer::Lexer;
pub(crate) use options::Expected;
pub use options::ReadOptions;
pub(crate) use outline::Outline;
pub use replay::ReadGame;

use super::{
    annotation::{one_line, unescape},
    position::Setup,
    text::{Decoded, decoded, quoted},
};
use crate::game::Game;

/// Reads the games in a file, a stream or bytes: OGN, PlayStrategy's PGN or bare moves, in any
/// common encoding.
///
/// Each game is read or fails on its own, and only a few are in memory at a time. There is at least
/// one item: input without a game gives an error. If `source` fails, or a game is larger than
/// 16 MiB, that error is the last item.
///
/// ```
/// use bonduc::{ReadOptions, read_games};
///
/// let file = r#"
/// [Event "A misprint"]
/// 1. F f 2. F *
///
/// [Event "A score sheet"]
/// 1. 6 2 {The usual reply} 2. 2 3 *
/// "#;
/// let mut games = read_games(file.as_bytes(), ReadOptions::default());
///
/// let error = games.next().unwrap().unwrap_err();
/// assert_eq!(error.to_string(), "line 3: illegal move F (move 3): the pit is empty");
///
/// let game = games.next().unwrap()?;
/// assert_eq!(game.notes[0].to_string(), "line 6: the pits count 1 to 6 on each side");
/// assert_eq!(game.record.tags().get("Event"), Some("A score sheet"));
/// assert_eq!(game.record.to_moves(), "FbBc");
/// assert!(game.record.to_ogn().ends_with("1. F b { The usual reply } 2. B c *\n"));
/// # Ok::<(), bonduc::ReadError>(())
/// ```
pub fn read_games<R: Read>(source: R, options: ReadOptions) -> GameReader<R> {
    let options = options.expecting(Expected::File);
    GameReader {
        source: decoded(source),
        lexer: Lexer::new("", options),
        options,
        draft: Some(Draft::default()),
        ready: VecDeque::new(),
    }
}

/// Reads text that is one game without tags, such as an argument. Its errors name no line.
pub(crate) fn read_game(text: &str, options: ReadOptions) -> Result<ReadGame, ReadError> {
    let without_line = |error| ReadError { line: None, ..error };
    let draft = Draft::of_text(text, options).map_err(without_line)?;
    // No text at all means the start, but a stray sign must not.
    let is_stray = draft.setup.is_none() && draft.moves.is_empty() && !text.trim().is_empty();
    if is_stray && !matches!(options.expected, Expected::MovesFrom(_)) {
        return Err(ReadError::new(format!("{} holds no position and no move", quoted(text))));
    }
    replay::game(draft, options).map_err(without_line)
}

/// The position, if that is all of `text`. [`read_game`] gives the same, but builds a whole record.
pub(crate) fn lone_position(text: &str, options: ReadOptions) -> Option<Setup> {
    let (setup, rest) = Setup::read(text, options.rules).ok()?;
    let is_whole_line = rest.is_empty() && !text.contains('\n');
    (is_whole_line && leniency::is_position(text, None, options)).then_some(setup)
}

impl Game {
    /// Reads a position, moves or both, in any notation. Numbers at the head of the text are a
    /// position, so numbered pits need a position or a move number before them.
    ///
    /// ```
    /// use bonduc::{Game, Numbering, ReadOptions};
    ///
    /// let options = ReadOptions::default();
    /// assert_eq!(Game::read("1. 6 2", options)?, Game::read("Fb", options)?);
    /// let error = Game::read("startpos 1 6", options).unwrap_err();
    /// assert_eq!(error.numberings(), [Numbering::ZeroToEleven, Numbering::OneToSix]);
    /// # Ok::<(), bonduc::ReadError>(())
    /// ```
    pub fn read(text: &str, options: ReadOptions) -> Result<Self, ReadError> {
        Ok(read_game(text, options.expecting(Expected::Position))?.record.into_game())
    }
}

/// The iterator that [`read_games`] returns.
pub struct GameReader<R> {
    source: Decoded<R>,
    lexer: Lexer,
    options: ReadOptions,
    /// `None` once the text has ended.
    draft: Option<Draft>,
    /// The last is held back until the text ends or another follows, since prose may be added to it.
    ready: VecDeque<Result<ReadGame, ReadError>>,
}

impl<R: Read> Iterator for GameReader<R> {
    type Item = Result<ReadGame, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() < 2
            && let Some(draft) = &mut self.draft
        {
            let Some((line, token)) = self.lexer.next(&mut self.source) else {
                self.finish();
                break;
            };
            let is_ended = draft.is_ended_by(line, &token);
            if is_ended || draft.is_full_list(line, &token) {
                self.ready.extend(replay::games(mem::take(draft), self.options));
                (draft.continues_list, self.lexer.game_bytes) = (!is_ended, 0);
            }
            draft.add(line, token);
            draft.add_losses(&mut self.lexer.losses);
        }
        let mut item = self.ready.pop_front()?;
        if let Ok(game) = &mut item
            && let Some(name) = self.source.guessed_encoding()
        {
            let text = format!("the file is not Unicode, and is read as {name}");
            game.notes.push(Note::at(1, text));
            // The guess may be wrong, or right for only a part of the file.
            game.drops_text = true;
        }
        Some(item)
    }
}

impl<R> GameReader<R> {
    fn finish(&mut self) {
        let Some(draft) = self.draft.take() else { return };
        if let Some(failure) = self.lexer.failure.take() {
            // Without its result, the last game may be only a part of one.
            if draft.has_result() {
                self.ready.extend(replay::games(draft, self.options));
            }
            return self.ready.push_back(Err(failure));
        }
        if draft.has_head() || draft.has_body() {
            return self.ready.extend(replay::games(draft, self.options));
        }
        match self.ready.back_mut() {
            Some(Ok(last)) => add_afterword(last, draft),
            Some(Err(_)) => {}
            None => self.ready.push_back(Err(no_game(&draft))),
        }
    }
}

fn no_game(prose: &Draft) -> ReadError {
    let (line, text) = (prose.first_line, quoted(&prose.title));
    if prose.title.is_empty() {
        return ReadError::new("there is no game in it");
    }
    ReadError::at(line, format!("there is no game in it, only text such as {text}: {FORMS}"))
}

/// Prose after the last game is a comment on its last move.
fn add_afterword(game: &mut ReadGame, prose: Draft) {
    let annotation = game.record.annotation_mut(game.record.last_node());
    annotation.add_comment(&one_line(&prose.title));
    for text in [prose.preface.annotation.comment].iter().chain(&prose.preface.variations) {
        annotation.add_comment(&unescape(one_line(text)));
    }
    game.notes.extend(prose.notes);
    game.drops_text |= prose.drops_text;
}
