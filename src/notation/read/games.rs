//! The games of a file, one after another.

use std::{collections::VecDeque, io::Read, mem};

use super::{
    draft::Draft,
    error::{Cause, ReadError},
    lexer::{Content, Lexer},
    options::ReadOptions,
    replay::{ReadGame, replay},
    text::TextLines,
};
use crate::notation::{
    escape::{one_line, unescape},
    text::quoted,
};

/// Reads the games in a file, a stream or bytes: OGN, PlayStrategy's PGN or bare moves, in UTF-8,
/// UTF-16 or Windows-1252.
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
    GameReader {
        lexer: Lexer::new(TextLines::new(source), Content::File(options)),
        options,
        draft: Some(Draft::default()),
        ready: VecDeque::new(),
    }
}

/// The iterator that [`read_games`] returns.
pub struct GameReader<R> {
    lexer: Lexer<TextLines<R>>,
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
            let Some((line, token)) = self.lexer.next() else {
                self.finish();
                break;
            };
            let is_ended = draft.is_ended_by(&token);
            if is_ended || draft.is_full_list(line, &token) {
                self.ready.extend(replay(mem::take(draft), self.options));
                (draft.continues_list, self.lexer.game_bytes) = (!is_ended, 0);
            }
            draft.add(line, token);
        }
        self.ready.pop_front()
    }
}

impl<R> GameReader<R> {
    fn finish(&mut self) {
        let Some(draft) = self.draft.take() else { return };
        if let Some(failure) = self.lexer.failure.take() {
            // Without its result, the last game may be only a part of one.
            if draft.result.is_some() {
                self.ready.extend(replay(draft, self.options));
            }
            return self.ready.push_back(Err(failure));
        }
        if draft.has_head() || draft.has_body() {
            return self.ready.extend(replay(draft, self.options));
        }
        match self.ready.back_mut() {
            Some(Ok(last)) => add_afterword(last, draft),
            Some(Err(_)) => {}
            None if draft.title.is_empty() => self.ready.push_back(Err(Cause::NoGame.into())),
            None => {
                let cause = Cause::OnlyText(quoted(&draft.title));
                self.ready.push_back(Err(cause.at(draft.first_line)));
            }
        }
    }
}

/// Prose after the last game is a comment on its last move.
fn add_afterword(game: &mut ReadGame, prose: Draft) {
    let annotation = game.record.annotation_mut(game.record.last_node());
    annotation.add_comment(&one_line(&prose.title));
    for text in [prose.preface.annotation.comment].iter().chain(&prose.preface.variations) {
        annotation.add_comment(&unescape(&one_line(text)));
    }
    game.notes.extend(prose.notes);
    game.drops_text |= prose.drops_text;
}
