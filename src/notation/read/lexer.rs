//! Cuts a game file into tags, comments and words. It holds only the text that it is looking at.

use std::{io, iter, mem};

use super::{
    brackets::Scan,
    error::{Cause, ReadError},
    limits::MAX_BYTES,
    numbering::Numbering,
    options::ReadOptions,
    prose::is_prose,
    setup::Setup,
    words::{Spelling, Word, cut_tag_length, is_space, split_tag, take_word},
};
use crate::{game::Position, notation::text::quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    BadTag(Cause),
    /// A tag that breaks off where another game's begins, as when a file that was cut is added to.
    CutTag,
    /// A line of prose that stands apart from the moves.
    Title(String),
    /// A line that begins with `#` or `%`.
    Remark,
    /// A position at the head of a line.
    Start(Result<Setup, Cause>),
    Comment(String),
    /// With its brackets. It is read later, when the position before it is known.
    Variation(String),
    Word(Word),
    BadWord(Cause),
    /// A comment or a variation that doesn't end. What follows belongs to another game.
    CutOff(Cause),
    /// An empty line.
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    File(ReadOptions),
    /// No titles or positions.
    Moves,
    /// The same, and `[` opens a variation instead of a tag.
    Variation,
}

/// Yields each token with the number of its line.
pub(super) struct Lexer<L> {
    content: Content,
    lines: L,
    /// Whole lines, of which the bytes before `at` are done with.
    text: String,
    at: usize,
    /// In `text`, the word that is being taken apart.
    word: (usize, usize),
    line: usize,
    is_at_line_start: bool,
    /// The last move, if one has come since the last tag, result or empty line.
    last_move: Option<Spelling>,
    /// The last line that had a semicolon between moves.
    list_line: usize,
    /// The last line that a failed search for a closing bracket has looked at.
    searched_line: usize,
    /// Bytes since the current game began. Whoever tells games apart resets it.
    pub game_bytes: usize,
    /// Why the tokens ended before the text did.
    pub failure: Option<ReadError>,
}

impl Lexer<iter::Empty<io::Result<String>>> {
    pub fn of_text(text: &str, content: Content) -> Self {
        Self { text: text.to_owned(), ..Self::new(iter::empty(), content) }
    }
}

impl<L: Iterator<Item = io::Result<String>>> Iterator for Lexer<L> {
    type Item = (usize, Token);

    fn next(&mut self) -> Option<(usize, Token)> {
        while self.at < self.text.len() || self.read_line() {
            let line = self.line;
            if self.game_bytes > MAX_BYTES {
                self.failure.get_or_insert(Cause::TooLarge.at(line));
                return None;
            }
            let Some(token) = self.step() else { continue };
            match token {
                Token::Word(Word::Result(_)) | Token::Tag(..) | Token::Gap => self.last_move = None,
                Token::Word(Word::Move(spelling)) => self.last_move = Some(spelling),
                _ => {}
            }
            return Some((line, token));
        }
        None
    }
}

impl<L: Iterator<Item = io::Result<String>>> Lexer<L> {
    pub const fn new(lines: L, content: Content) -> Self {
        Self {
            content,
            lines,
            text: String::new(),
            at: 0,
            word: (0, 0),
            line: 1,
            is_at_line_start: true,
            last_move: None,
            list_line: 0,
            searched_line: 0,
            game_bytes: 0,
            failure: None,
        }
    }

    /// Appends a line to the text, and returns whether there was one.
    fn read_line(&mut self) -> bool {
        match self.lines.next() {
            Some(Ok(line)) => {
                self.text.drain(..mem::take(&mut self.at));
                self.text.push_str(&line);
                self.word = (0, 0);
                return true;
            }
            Some(Err(error)) => self.failure = Some(Cause::Io(error.to_string()).into()),
            None => {}
        }
        false
    }

    /// Moves on, past a token or past something that is none.
    fn step(&mut self) -> Option<Token> {
        if self.at < self.word.1 {
            return Some(self.part_of_word());
        }
        if let (true, Content::File(options)) =
            (mem::take(&mut self.is_at_line_start), self.content)
        {
            return self.line_head(options);
        }
        let first = self.rest().chars().next()?;
        match first {
            '[' if self.content != Content::Variation => Some(self.tag()),
            '{' | '(' | '[' => Some(self.bracketed()),
            ';' => Some(Token::Comment(self.take(self.rest_of_line().len())[1..].to_owned())),
            ')' | '}' | ']' => {
                self.take(1);
                Some(Token::BadWord(Cause::Unopened(first)))
            }
            _ if is_space(first) => {
                self.take(first.len_utf8());
                self.is_at_line_start = first == '\n';
                None
            }
            _ => {
                let length = self.rest().find(|c| is_space(c) || "[]{}();".contains(c));
                self.word = (self.at, length.map_or(self.text.len(), |length| self.at + length));
                None
            }
        }
    }

    fn part_of_word(&mut self) -> Token {
        let (start, end) = self.word;
        let mut rest = &self.text[self.at..end];
        let (token, left) = match take_word(&mut rest) {
            Some(word) => (Token::Word(word), rest.len()),
            None => (Token::BadWord(Cause::NotAMove(quoted(&self.text[start..end]))), 0),
        };
        self.take(end - left - self.at);
        if left == 0 {
            self.skip_separator();
        }
        token
    }

    /// In a list such as `D; d; F`, a semicolon parts moves instead of beginning a comment.
    fn skip_separator(&mut self) {
        let Some(after) = self.rest().strip_prefix(';') else { return };
        let next_word = after.trim_start_matches(' ');
        let after_word = next_word.trim_start_matches(|c: char| !c.is_whitespace() && c != ';');
        if self.list_line == self.line || after_word.starts_with(';') {
            self.list_line = self.line;
            self.take(1);
        }
    }

    /// The tokens that can be told only by looking at the whole line.
    fn line_head(&mut self, options: ReadOptions) -> Option<Token> {
        let line = self.rest_of_line();
        if line.trim_matches(is_space).is_empty() {
            return Some(Token::Gap);
        }
        let line = line.trim_start().strip_prefix("Moves:").unwrap_or(line);
        let text = line.trim_matches(is_space);
        let (token, left) = if Setup::is_meant(text, |numbers| self.are_moves(numbers, options)) {
            match Setup::read(line.trim_start_matches(is_space), options.rules) {
                Ok((setup, moves)) => (Some(Token::Start(Ok(setup))), moves.len()),
                Err(cause) => (Some(Token::Start(Err(cause))), 0),
            }
        } else if text.starts_with(['#', '%']) {
            (Some(Token::Remark), 0)
        } else if !is_prose(text, self.last_move.is_some()) {
            (None, line.len())
        } else if Setup::is_resembled_by(text) {
            (Some(Token::Start(Err(Cause::UnknownForm(quoted(text))))), 0)
        } else {
            (Some(Token::Title(text.to_owned())), 0)
        };
        self.take(self.rest_of_line().len() - left);
        token
    }

    /// Whether twelve numbers on a line are moves, and not the seeds in the twelve pits.
    fn are_moves(&self, numbers: &[u16], options: ReadOptions) -> bool {
        let is_south = |&number: &u16| number < 6;
        let sides_alternate = numbers.windows(2).all(|two| is_south(&two[0]) != is_south(&two[1]));
        let is_game = |numbering: Numbering| {
            let play = |at: Position, &number| at.play(numbering.pit(number, at.mover())?).ok();
            numbers.iter().try_fold(Position::start(options.rules), play).is_some()
        };
        options.numbering.is_some()
            || matches!(self.last_move, Some(Spelling::Number(_)))
            || sides_alternate
            || Numbering::ALL.into_iter().any(is_game)
    }

    fn tag(&mut self) -> Token {
        if let Some(length) = cut_tag_length(self.rest()) {
            self.take(length);
            return Token::CutTag;
        }
        if let Some((name, value, rest)) = split_tag(self.rest()) {
            let token = Token::Tag(name.to_owned(), value);
            self.take(self.rest().len() - rest.len());
            return token;
        }
        let line = self.take(self.rest_of_line().len());
        let is_closed = line.contains(']');
        Token::BadTag(if is_closed { Cause::Tag(quoted(line)) } else { Cause::Unclosed("tag") })
    }

    fn bracketed(&mut self) -> Token {
        let mut scan = Scan::new(self.line < self.searched_line);
        let cause = loop {
            match scan.advance(self.rest()) {
                Ok(true) => {
                    let text = self.take(scan.length);
                    return match text.strip_prefix('{') {
                        Some(inside) => Token::Comment(inside[..inside.len() - 1].to_owned()),
                        None => Token::Variation(text.to_owned()),
                    };
                }
                Ok(false) if scan.length <= MAX_BYTES && self.read_line() => {}
                Ok(false) => break scan.unclosed(),
                Err(cause) => break cause,
            }
        };
        let searched = self.line + self.rest()[..scan.length].matches('\n').count();
        self.searched_line = self.searched_line.max(searched);
        let line_end = || self.rest()[scan.length..].find('\n').map(|end| scan.length + end + 1);
        self.take(scan.next_game.or_else(line_end).unwrap_or(self.rest().len()));
        (self.is_at_line_start, self.last_move) = (true, None);
        Token::CutOff(cause)
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn rest_of_line(&self) -> &str {
        self.rest().split('\n').next().unwrap_or("")
    }

    fn take(&mut self, bytes: usize) -> &str {
        let taken = &self.text[self.at..self.at + bytes];
        self.at += bytes;
        self.game_bytes += bytes;
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }
}
