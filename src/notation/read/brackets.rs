//! Finds the end of a comment or a variation. One that was cut off must not swallow the games
//! after it, so the lines that it passes are watched for the start of another game.

use super::{
    error::Cause,
    limits::MAX_NESTING,
    words::{is_result, split_tag},
};
use crate::game::Move;

/// A search for the closing bracket. It is given the text from the opening one on, and is given it
/// again, with more lines, until it has an answer.
pub(super) struct Scan {
    /// Bytes scanned so far.
    pub length: usize,
    /// Where the first line that could begin a game starts.
    pub next_game: Option<usize>,
    /// Whether such a line ends the search, because an earlier search has failed further on.
    is_wary: bool,
    line_start: usize,
    depth: usize,
    is_in_comment: bool,
    /// Whether the open comment has passed what is surely the head of a game. It may only quote
    /// that, but if another comment opens before it closes, it was cut off.
    has_passed_game: bool,
}

impl Scan {
    pub const fn new(is_wary: bool) -> Self {
        let (is_in_comment, has_passed_game) = (false, false);
        let (length, line_start, depth) = (0, 0, 0);
        Self { length, next_game: None, is_wary, line_start, depth, is_in_comment, has_passed_game }
    }

    /// Whether the bracket closes within `text`. If not, more text is needed.
    pub fn advance(&mut self, text: &str) -> Result<bool, Cause> {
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
                    return Err(Cause::TooMany("variations inside one another", MAX_NESTING));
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

    pub const fn unclosed(&self) -> Cause {
        Cause::Unclosed(if self.is_in_comment { "comment" } else { "variation" })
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
        is_tag && !self.is_in_comment || self.is_wary && self.next_game.is_some()
    }
}
