//! Cuts text into tokens. It holds only the lines that it is looking at.

use std::{
    io::{self, BufRead, Read},
    mem,
};

use super::{
    error::{FORMS, Kind, Note, ReadError},
    leniency::{self, GameStart},
    options::{Expected, MAX_BYTES, MAX_MIB, MAX_NESTING, ReadOptions},
    token::{Spelling, Token, is_space, split_tag, take_token},
};
use crate::notation::{position::Setup, text::quoted};

pub(super) const UNCLOSED_TAG: &str = "a tag is opened and never closed";

/// Keeps its place in the text. Further lines come from the source that each call is given.
#[derive(Default)]
pub(super) struct Lexer {
    options: ReadOptions,
    /// Whole lines, of which the bytes before `at` are done with.
    text: String,
    at: usize,
    /// In `text`, the start and the end of the word that is being taken apart.
    word: (usize, usize),
    line: usize,
    is_at_line_start: bool,
    /// The last move, if one has come since the last tag, result or empty line.
    last_move: Option<Spelling>,
    /// The line of the last score, until a move or a move number follows it.
    score_line: Option<usize>,
    /// The last line that had a semicolon between moves.
    semicolon_line: usize,
    /// The last line that a failed search for a closing bracket has looked at.
    searched_line: usize,
    /// Bytes since the current game began. Whoever tells games apart resets it.
    pub game_bytes: usize,
    /// Notes on text that was lost, or whose meaning was guessed.
    pub losses: Vec<Note>,
    /// Why the tokens ended before the text did.
    pub failure: Option<ReadError>,
}

impl Lexer {
    pub fn new(text: &str, options: ReadOptions) -> Self {
        Self { text: text.to_owned(), options, line: 1, is_at_line_start: true, ..Self::default() }
    }

    /// The next token, with the number of its line.
    pub fn next(&mut self, source: &mut dyn BufRead) -> Option<(usize, Token)> {
        while self.at < self.text.len() || self.read_line(source) {
            let line = self.line;
            if self.game_bytes > MAX_BYTES {
                self.fail(ReadError::at(line, format!("a game is larger than {MAX_MIB} MiB")));
                return None;
            }
            let Some(token) = self.step(source) else { continue };
            match token {
                Token::Move(spelling) => self.last_move = Some(spelling),
                Token::Result(_) | Token::Tag(..) | Token::EmptyLine | Token::CutOff(_) => {
                    self.last_move = None;
                }
                _ => {}
            }
            match &token {
                Token::Result(result) if result != "*" => self.score_line = Some(line),
                Token::Move(_) | Token::MoveNumber(_) | Token::Tag(..) => self.score_line = None,
                _ => {}
            }
            return Some((line, token));
        }
        None
    }

    /// Appends a line to the text, and returns whether there was one.
    fn read_line(&mut self, source: &mut dyn BufRead) -> bool {
        if self.failure.is_some() {
            return false;
        }
        let line = next_line(source).unwrap_or_else(|error| {
            self.fail(ReadError::new(error));
            String::new()
        });
        if line.contains(char::REPLACEMENT_CHARACTER) {
            let text = "a letter is lost: it is damaged, or not in the encoding of the others";
            self.losses.push(Note::at(self.line, text));
        }
        self.text.drain(..mem::take(&mut self.at));
        self.text.push_str(&line);
        self.word = (0, 0);
        !line.is_empty()
    }

    fn fail(&mut self, error: ReadError) {
        self.failure.get_or_insert(error.of_kind(Kind::Fatal));
    }

    /// Moves on, past a token or past something that is none.
    fn step(&mut self, source: &mut dyn BufRead) -> Option<Token> {
        if self.at < self.word.1 {
            return Some(self.part_of_word());
        }
        if mem::take(&mut self.is_at_line_start) {
            return self.line_head();
        }
        let (first, expected) = (self.rest().chars().next()?, self.options.expected);
        match first {
            '[' if expected != Expected::Variation => Some(self.tag()),
            '{' | '(' | '[' => Some(self.bracketed(source)),
            ')' | '}' | ']' => Some(Token::BadWord(self.take(1).to_owned())),
            ';' | '#' => Some(self.remark()),
            '\t' if expected == Expected::Position => self.after_tab(),
            _ if is_space(first) => {
                self.take(first.len_utf8());
                self.is_at_line_start = first == '\n' && expected == Expected::File;
                None
            }
            _ if first.is_alphabetic()
                && expected == Expected::File
                && self.score_line.take() == Some(self.line)
                && !leniency::has_result_on_line(self.rest()) =>
            {
                let words = self.take(self.rest_of_line().len()).to_owned();
                self.note(&words, "follows a result, and is taken for a remark");
                Some(Token::Comment(words))
            }
            _ => {
                if first.is_ascii_digit()
                    && matches!(self.last_move, Some(Spelling::Letter(_) | Spelling::Squares(..)))
                    && let Some(length) = leniency::spaced_result(self.rest())
                {
                    return Some(Token::Result(self.take(length).replace(char::is_whitespace, "")));
                }
                // In a file, `E#` is a move that ends the game, as in chess.
                let ends = if expected == Expected::File { "[]{}();" } else { "[]{}();#" };
                let length = self.rest().find(|c| is_space(c) || ends.contains(c));
                self.word = (self.at, length.map_or(self.text.len(), |length| self.at + length));
                None
            }
        }
    }

    /// The tokens that can be told only by looking at the whole line.
    fn line_head(&mut self) -> Option<Token> {
        if matches!(self.options.expected, Expected::MovesFrom(_) | Expected::Variation) {
            return None;
        }
        let line = leniency::without_label(self.rest_of_line());
        let text = line.trim_end_matches(is_space);
        let (token, left) = if leniency::is_position(text, self.last_move, self.options) {
            match Setup::read(line, self.options.rules) {
                Ok((setup, moves)) => (Some(Token::Position(Ok(setup))), moves.len()),
                Err(error) => (Some(Token::Position(Err(error.to_string()))), 0),
            }
        } else if self.options.expected != Expected::File {
            (None, line.len())
        } else if self.rest_of_line().chars().all(is_space) {
            (Some(Token::EmptyLine), 0)
        } else if text.starts_with(['#', '%']) {
            (Some(Token::SkippedLine), 0)
        } else if !leniency::is_title(text, self.last_move.is_some()) {
            (None, line.len())
        } else if leniency::resembles_position(text) {
            let message =
                format!("{} is no position and no moves that Bonduc reads: {FORMS}", quoted(text));
            (Some(Token::Position(Err(message))), 0)
        } else {
            (Some(Token::Title(text.to_owned())), 0)
        };
        self.take(self.rest_of_line().len() - left);
        token
    }

    fn part_of_word(&mut self) -> Token {
        let (start, end) = self.word;
        let mut rest = &self.text[self.at..end];
        let (token, left) = match take_token(&mut rest) {
            Some(token) => (token, rest.len()),
            None => (Token::BadWord(self.text[start..end].to_owned()), 0),
        };
        self.take(end - left - self.at);
        if let Token::Move(Spelling::Number(number)) = token
            && self.rest().starts_with(')')
        {
            self.take(1);
            return Token::MoveNumber(number);
        }
        if let Some(after) = self.rest().strip_prefix(';')
            && (self.semicolon_line == self.line || leniency::is_semicolon_list(after))
        {
            self.semicolon_line = self.line;
            self.take(1);
        }
        token
    }

    /// The rest of the line after one sign, as a comment.
    fn remark(&mut self) -> Token {
        Token::Comment(self.take(self.rest_of_line().len())[1..].to_owned())
    }

    /// A lone move after a position and a tab is a table's column, such as the best move.
    fn after_tab(&mut self) -> Option<Token> {
        let rest = self.rest_of_line().split([';', '#']).next().unwrap_or("").trim().to_owned();
        let is_first = self.last_move.is_none();
        let are_moves = leniency::are_tabbed_moves(&rest, self.options.numbering.is_some());
        if are_moves && !(is_first && leniency::is_lone_move(&rest)) {
            if is_first {
                self.note(&rest, "follows a tab, and is played as moves");
            }
            // The later tabs part moves too.
            self.options.expected = Expected::Game;
            return None;
        }
        if leniency::are_tabbed_moves(rest.split('\t').next().unwrap_or(""), true) {
            self.note(&rest, "follows a tab, and is taken for a remark");
        }
        Some(self.remark())
    }

    fn note(&mut self, text: &str, how_it_is_read: &str) {
        self.losses.push(Note::at(self.line, format!("{} {how_it_is_read}", quoted(text))));
    }

    fn tag(&mut self) -> Token {
        if let Some(length) = cut_tag_length(self.rest()) {
            self.take(length);
            return Token::BadTag(UNCLOSED_TAG.to_owned());
        }
        if let Some((name, value, rest)) = split_tag(self.rest()) {
            let token = Token::Tag(name.to_owned(), value);
            self.take(self.rest().len() - rest.len());
            return token;
        }
        let line = self.take(self.rest_of_line().len());
        Token::BadTag(match line.contains(']') {
            true => format!("{} is not a tag, such as [South \"Name\"]", quoted(line)),
            false => UNCLOSED_TAG.to_owned(),
        })
    }

    /// A comment or a variation. One that was cut off must not swallow the games after it, so then
    /// reading goes on at the first line that could begin a game.
    fn bracketed(&mut self, source: &mut dyn BufRead) -> Token {
        let (open, close) = if self.rest().starts_with('[') { (b'[', b']') } else { (b'(', b')') };
        let (mut length, mut line, mut depth, mut is_in_comment) = (0, self.line, 0, false);
        // A comment may quote the head of a game. It was cut off only if another then opens in it.
        let (mut next_game, mut has_passed_head) = (None, false);
        while length < self.rest().len() || length <= MAX_BYTES && self.read_line(source) {
            let (before, rest) = self.rest().split_at(length);
            if let Some(before) = before.strip_suffix('\n') {
                line += 1;
                let start = leniency::game_start(before.rsplit('\n').next().unwrap_or(""), rest);
                next_game = next_game.or(start.map(|_| length));
                has_passed_head |= is_in_comment && start >= Some(GameStart::FirstMove);
                // Where an earlier search has failed, this one need not look as far again.
                let gives_up = self.line < self.searched_line && next_game.is_some();
                if gives_up || start == Some(GameStart::Tag) && !is_in_comment {
                    break;
                }
            }
            match rest.as_bytes()[0] {
                b'{' if has_passed_head => break,
                b'{' => is_in_comment = true,
                b'}' => (is_in_comment, has_passed_head) = (false, false),
                byte if byte == open && !is_in_comment => depth += 1,
                byte if byte == close && !is_in_comment => depth -= 1,
                _ => {}
            }
            length += rest.chars().next().map_or(1, char::len_utf8);
            if depth > MAX_NESTING {
                break;
            }
            if depth == 0 && !is_in_comment {
                let text = self.take(length);
                return match text.strip_prefix('{') {
                    Some(inside) => Token::Comment(inside[..inside.len() - 1].to_owned()),
                    None => Token::Variation(text.to_owned()),
                };
            }
        }
        let line_end =
            self.rest()[length..].find('\n').map_or(self.rest().len(), |end| length + end + 1);
        self.take(next_game.unwrap_or(line_end));
        (self.searched_line, self.is_at_line_start) = (self.searched_line.max(line), true);
        Token::CutOff(match is_in_comment {
            true => "a comment is opened and never closed".to_owned(),
            false if depth <= MAX_NESTING => "a variation is opened and never closed".to_owned(),
            false => format!("there are more than {MAX_NESTING} variations inside one another"),
        })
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

/// A line with its line feed. It is empty at the end of the text.
fn next_line(source: &mut dyn BufRead) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? > MAX_BYTES {
        return Err(io::Error::other(format!("a line is larger than {MAX_MIB} MiB")));
    }
    let mut line = String::from_utf8(bytes).map_err(io::Error::other)?;
    // Old editors end a file with this.
    line.truncate(line.trim_end_matches('\u{1A}').len());
    Ok(line)
}

/// Where a whole tag begins inside the one that `text` begins with, as when a file that was cut
/// off is added to.
fn cut_tag_length(text: &str) -> Option<usize> {
    /// Keeps a line of nothing but cut tags from being scanned again for each.
    const LONGEST_TAG: usize = 500;
    let length = 1 + text[1..].find(['[', ']', '\n'])?;
    let inner = Some(&text[length..]).filter(|inner| inner.starts_with('['))?;
    let end = inner.char_indices().nth(LONGEST_TAG).map_or(inner.len(), |(end, _)| end);
    split_tag(&inner[..end]).map(|_| length)
}
