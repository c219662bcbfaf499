//! Cuts text into tokens. It holds only the lines that it is looking at.

use std::{
    io::{self, BufRead, Read},
    mem,
};

use super::{
    error::{FORMS, Kind, Note, ReadError},
    leniency,
    options::{Expected, MAX_BYTES, MAX_MIB, MAX_NESTING, ReadOptions},
    token::{Spelling, Token, is_result, is_space, split_tag, take_token},
};
use crate::{
    game::Move,
    notation::{
        position::Setup,
        text::{Decoded, quoted},
    },
};

pub(super) const UNCLOSED_TAG: &str = "a tag is opened and never closed";

/// Yields each token with the number of its line.
pub(super) struct Lexer<R> {
    options: ReadOptions,
    /// Where more lines come from.
    pub source: Option<Decoded<R>>,
    /// Whole lines, of which the bytes before `at` are done with.
    text: String,
    at: usize,
    /// In `text`, the start and the end of the word that is being taken apart.
    word: (usize, usize),
    line: usize,
    is_at_line_start: bool,
    /// The last move, if one has come since the last tag, result or empty line.
    last_move: Option<Spelling>,
    /// The last line that had a semicolon between moves.
    semicolon_line: usize,
    /// Whether a tab has been found to part moves, as the later ones then do.
    has_tabbed_moves: bool,
    /// The last line that a failed search for a closing bracket has looked at.
    searched_line: usize,
    /// Bytes since the current game began. Whoever tells games apart resets it.
    pub game_bytes: usize,
    /// On text that no token holds as it was written.
    pub losses: Vec<Note>,
    /// Why the tokens ended before the text did.
    pub failure: Option<ReadError>,
}

impl Lexer<io::Empty> {
    pub fn of_text(text: &str, options: ReadOptions) -> Self {
        Self { text: text.to_owned(), ..Self::new(None, options) }
    }
}

impl<R: Read> Iterator for Lexer<R> {
    type Item = (usize, Token);

    fn next(&mut self) -> Option<(usize, Token)> {
        while self.at < self.text.len() || self.read_line() {
            let line = self.line;
            if self.game_bytes > MAX_BYTES {
                self.fail(ReadError::at(line, format!("a game is larger than {MAX_MIB} MiB")));
                return None;
            }
            let Some(token) = self.step() else { continue };
            match token {
                Token::Move(spelling) => self.last_move = Some(spelling),
                Token::Result(_) | Token::Tag(..) | Token::EmptyLine | Token::CutOff(_) => {
                    self.last_move = None;
                }
                _ => {}
            }
            return Some((line, token));
        }
        None
    }
}

impl<R: Read> Lexer<R> {
    pub const fn new(source: Option<Decoded<R>>, options: ReadOptions) -> Self {
        Self {
            options,
            source,
            text: String::new(),
            at: 0,
            word: (0, 0),
            line: 1,
            is_at_line_start: true,
            last_move: None,
            semicolon_line: 0,
            has_tabbed_moves: false,
            searched_line: 0,
            game_bytes: 0,
            losses: Vec::new(),
            failure: None,
        }
    }

    /// Appends a line to the text, and returns whether there was one.
    fn read_line(&mut self) -> bool {
        let Some(source) = self.source.as_mut().filter(|_| self.failure.is_none()) else {
            return false;
        };
        let line = match next_line(source) {
            Ok(line) => line,
            Err(error) => {
                self.fail(ReadError::at(self.line, error).without_line());
                return false;
            }
        };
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
    fn step(&mut self) -> Option<Token> {
        if self.at < self.word.1 {
            return Some(self.part_of_word());
        }
        if mem::take(&mut self.is_at_line_start) {
            return self.line_head();
        }
        let (first, expected) = (self.rest().chars().next()?, self.options.expected);
        match first {
            '[' if expected != Expected::Variation => Some(self.tag()),
            '{' | '(' | '[' => Some(self.bracketed()),
            ')' | '}' | ']' => Some(Token::BadWord(self.take(1).to_owned())),
            ';' | '#' => Some(self.remark()),
            '\t' if expected == Expected::Position && !self.has_tabbed_moves => self.after_tab(),
            _ if is_space(first) => {
                self.take(first.len_utf8());
                self.is_at_line_start = first == '\n' && expected == Expected::File;
                None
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

    fn after_tab(&mut self) -> Option<Token> {
        let rest = self.rest_of_line().split([';', '#']).next().unwrap_or("");
        if leniency::are_tabbed_moves(rest, self.options.numbering.is_some()) {
            self.has_tabbed_moves = true;
            return None;
        }
        let column = rest.trim_start().split('\t').next().unwrap_or("");
        if leniency::are_tabbed_moves(column, true) {
            let text = format!("{} follows a tab, and is taken for a remark", quoted(rest.trim()));
            self.losses.push(Note::at(self.line, text));
        }
        Some(self.remark())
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

    /// A comment or a variation. If it has no end, reading goes on where another game may begin.
    fn bracketed(&mut self) -> Token {
        let mut search =
            BracketSearch { gives_up_early: self.line < self.searched_line, ..Default::default() };
        let message = loop {
            match search.advance(self.rest()) {
                Ok(true) => {
                    let text = self.take(search.length);
                    return match text.strip_prefix('{') {
                        Some(inside) => Token::Comment(inside[..inside.len() - 1].to_owned()),
                        None => Token::Variation(text.to_owned()),
                    };
                }
                Ok(false) if search.length <= MAX_BYTES && self.read_line() => {}
                Ok(false) => break search.unclosed(),
                Err(message) => break message,
            }
        };
        let (searched, after) = self.rest().split_at(search.length);
        let line_end = after.find('\n').map_or(self.rest().len(), |end| search.length + end + 1);
        self.searched_line = self.searched_line.max(self.line + searched.matches('\n').count());
        self.take(search.next_game.unwrap_or(line_end));
        self.is_at_line_start = true;
        Token::CutOff(message)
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
fn next_line(source: &mut Decoded<impl Read>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? > MAX_BYTES {
        return Err(io::Error::other(format!("a line is larger than {MAX_MIB} MiB")));
    }
    let mut line = String::from_utf8(bytes).map_err(io::Error::other)?;
    // Old editors pad the end of a file with these.
    line.truncate(line.trim_end_matches(['\0', '\u{1A}']).len());
    if line.contains('\0') {
        return Err(io::Error::other(
            "it is not text: unpack it if it is compressed, or else save it as UTF-8",
        ));
    }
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

/// A search for the end of a comment or a variation. One that was cut off must not swallow the games
/// after it, so the lines that the search passes are watched for the start of another game.
#[derive(Default)]
struct BracketSearch {
    /// Bytes searched so far, from the opening bracket on.
    length: usize,
    /// Where the first line that could begin a game starts.
    next_game: Option<usize>,
    /// Whether such a line ends the search, because an earlier search has failed further on.
    gives_up_early: bool,
    line_start: usize,
    depth: usize,
    is_in_comment: bool,
    /// Whether the open comment has passed what is surely the head of a game. It may only quote
    /// that, but if another comment opens before it closes, it was cut off.
    has_passed_game: bool,
}

impl BracketSearch {
    /// Whether the bracket that `text` begins with closes within it. If not, call it again with
    /// more lines added.
    fn advance(&mut self, text: &str) -> Result<bool, String> {
        let bytes = text.as_bytes();
        let (open, close) = if bytes[0] == b'[' { (b'[', b']') } else { (b'(', b')') };
        while let Some(&byte) = bytes.get(self.length) {
            if self.length > 0 && bytes[self.length - 1] == b'\n' && self.is_cut_by_line(text) {
                return Err(self.unclosed());
            }
            match byte {
                b'{' if self.has_passed_game => return Err(self.unclosed()),
                b'{' => self.is_in_comment = true,
                b'}' => (self.is_in_comment, self.has_passed_game) = (false, false),
                _ if self.is_in_comment => {}
                _ if byte == open && self.depth == MAX_NESTING => {
                    return Err(format!(
                        "there are more than {MAX_NESTING} variations inside one another"
                    ));
                }
                _ if byte == open => self.depth += 1,
                _ if byte == close => self.depth -= 1,
                _ => {}
            }
            self.length += 1;
            if self.depth == 0 && !self.is_in_comment {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn unclosed(&self) -> String {
        let what = if self.is_in_comment { "comment" } else { "variation" };
        format!("a {what} is opened and never closed")
    }

    /// Looks at the line that the search has just reached.
    fn is_cut_by_line(&mut self, text: &str) -> bool {
        let previous = text[self.line_start..self.length].trim();
        let line = text[self.length..].lines().next().unwrap_or("").trim();
        self.line_start = self.length;
        let (is_tag, is_first_move) = (split_tag(line).is_some(), line.starts_with("1."));
        let follows_result = previous.split_whitespace().next_back().is_some_and(is_result);
        let is_letters = line.len() > 3 && line.chars().all(|c| Move::from_letter(c).is_some());
        if is_tag || is_first_move || follows_result || is_letters {
            self.next_game.get_or_insert(self.length);
        }
        let is_sure = is_tag || is_first_move && previous.is_empty();
        self.has_passed_game |= is_sure && self.is_in_comment;
        is_tag && !self.is_in_comment || self.gives_up_early && self.next_game.is_some()
    }
}
