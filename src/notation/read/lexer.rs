//! Cuts a game file into tags, comments and words, each with its line.

use super::{
    Fault, MAX_NESTING, ReadError, Setup,
    prose::is_prose,
    setup::QUOTES,
    words::{Word, take_while, take_word},
};
use crate::{game::Rules, notation::quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    /// A line of prose that stands apart from the moves.
    Title(&'a str),
    /// A position at the head of a line.
    Start(Setup),
    /// A variation is kept as one too, with its brackets.
    Comment(&'a str),
    Word(Word<'a>),
    /// An empty line.
    Gap,
}

pub(super) struct Lexer<'a> {
    rest: &'a str,
    /// The word being taken apart: all of it, and what is left.
    word: (&'a str, &'a str),
    line: u32,
    /// The last line that had a semicolon between moves.
    list_line: u32,
    is_at_line_start: bool,
    /// Whether moves have come since the last tag, result or empty line.
    is_among_moves: bool,
    is_whole_file: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { is_at_line_start: true, is_whole_file: true, ..Self::for_moves(text) }
    }

    /// For text that has no titles or positions.
    pub fn for_moves(rest: &'a str) -> Self {
        let (is_at_line_start, is_among_moves, is_whole_file) = (false, false, false);
        Self {
            rest,
            word: ("", ""),
            line: 1,
            list_line: 0,
            is_at_line_start,
            is_among_moves,
            is_whole_file,
        }
    }

    pub fn next(&mut self) -> Result<Option<(u32, Token<'a>)>, ReadError> {
        while !self.rest.is_empty() || !self.word.1.is_empty() {
            let line = self.line;
            let Some(token) = self.step().map_err(|fault| fault.at(line))? else { continue };
            match token {
                Token::Word(Word::Result(_)) | Token::Tag(..) | Token::Gap => {
                    self.is_among_moves = false;
                }
                Token::Word(_) => self.is_among_moves = true,
                _ => {}
            }
            return Ok(Some((line, token)));
        }
        Ok(None)
    }

    /// Moves on, past a token or past something that is none.
    fn step(&mut self) -> Result<Option<Token<'a>>, Fault> {
        if !self.word.1.is_empty() {
            let word =
                take_word(&mut self.word.1).ok_or_else(|| Fault::NotAMove(quoted(self.word.0)));
            return Ok(Some(Token::Word(word?)));
        }
        if std::mem::take(&mut self.is_at_line_start) {
            return self.line_head();
        }
        let Some(first) = self.rest.chars().next() else { return Ok(None) };
        Ok(match first {
            '[' => Some(self.tag()?),
            '{' => {
                let end = self.rest.find('}').ok_or(Fault::Unclosed("comment"))?;
                Some(Token::Comment(&self.take(end + 1)[1..end]))
            }
            '(' => Some(Token::Comment(self.take(variation_length(self.rest)?))),
            ';' => Some(Token::Comment(&self.take(self.rest_of_line().len())[1..])),
            ')' | '}' | ']' => return Err(Fault::Unopened(first)),
            _ if is_space(first) => {
                self.take(first.len_utf8());
                self.is_at_line_start = first == '\n' && self.is_whole_file;
                None
            }
            _ => {
                let word = take_while(&mut self.rest, |c| !is_space(c) && !"[]{}();".contains(c));
                self.skip_separator();
                self.word = (word, word);
                None
            }
        })
    }

    /// In a list such as `D; d; F`, a semicolon parts moves instead of beginning a comment.
    fn skip_separator(&mut self) {
        let Some(after) = self.rest.strip_prefix(';') else { return };
        let next_word = after.trim_start_matches(' ');
        let after_word = next_word.trim_start_matches(|c: char| !c.is_whitespace() && c != ';');
        if self.list_line == self.line || after_word.starts_with(';') {
            (self.rest, self.list_line) = (after, self.line);
        }
    }

    /// What can be told only from a whole line.
    fn line_head(&mut self) -> Result<Option<Token<'a>>, Fault> {
        let line = self.rest_of_line();
        if line.trim_matches(is_space).is_empty() {
            return Ok(Some(Token::Gap));
        }
        let label =
            line.trim_start().strip_prefix("Moves:").map_or(0, |rest| line.len() - rest.len());
        let line = &line[self.take(label).len()..];
        let text = line.trim_matches(is_space);
        if Setup::is_meant(text) {
            let (setup, moves) = Setup::read(line.trim_start_matches(is_space), Rules::default())?;
            self.take(line.len() - moves.len());
            return Ok(Some(Token::Start(setup)));
        }
        let is_remark = text.starts_with(['#', '%']);
        if is_remark || is_prose(text, self.is_among_moves) {
            self.take(line.len());
            return Ok((!is_remark).then_some(Token::Title(text)));
        }
        Ok(None)
    }

    fn tag(&mut self) -> Result<Token<'a>, Fault> {
        let (name, value, rest) =
            split_tag(self.rest).ok_or_else(|| Fault::Tag(quoted(self.rest_of_line())))?;
        self.take(self.rest.len() - rest.len());
        Ok(Token::Tag(name, value))
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or("")
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count() as u32;
        taken
    }
}

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || QUOTES.contains(&c) || matches!(c, ',' | '\u{FEFF}' | '\u{200B}')
}

/// The name and value of the tag that `text` begins with, and the text after it.
pub(super) fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let mut rest = text.strip_prefix('[')?.trim_start_matches(' ');
    let name = take_while(&mut rest, |c| c.is_alphanumeric() || c == '_');
    let is_curly = rest.trim_start().starts_with('“');
    let mut letters =
        rest.trim_start_matches([' ', '\t', '\u{A0}']).strip_prefix(['"', '“'])?.chars();
    let mut value = String::new();
    loop {
        match letters.next().filter(|&c| c != '\n' && !name.is_empty())? {
            '\\' if letters.as_str().starts_with(['"', '\\']) => value.extend(letters.next()),
            // People leave inner quotes unescaped, so only one before the bracket ends the value.
            quote if quote == '"' || quote == '”' && is_curly => {
                match letters.as_str().trim_start_matches(' ').strip_prefix(']') {
                    Some(after) => return Some((name, value, after)),
                    None => value.push(quote),
                }
            }
            letter => value.push(letter),
        }
    }
}

/// The bytes up to the bracket that closes the one that `text` begins with.
fn variation_length(text: &str) -> Result<usize, Fault> {
    let (mut depth, mut is_in_comment) = (0, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' | b'}' => is_in_comment = byte == b'{',
            _ if is_in_comment => {}
            b'(' if depth == MAX_NESTING => {
                return Err(Fault::TooMany("variations inside one another", MAX_NESTING));
            }
            b'(' => depth += 1,
            b')' if depth == 1 => return Ok(at + 1),
            b')' => depth -= 1,
            _ => {}
        }
    }
    Err(Fault::Unclosed("variation"))
}
