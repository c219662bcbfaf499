//! What is said of a move: marks and a comment, and how a comment stands in a file.

use std::fmt;

/// The marks that have a symbol. The first symbol for a number is the one that we show.
const SYMBOLS: [(u8, &str); 18] = [
    (1, "!"),
    (2, "?"),
    (3, "!!"),
    (4, "??"),
    (5, "!?"),
    (6, "?!"),
    (10, "="),
    (13, "∞"),
    (14, "+="),
    (14, "⩲"),
    (15, "=+"),
    (15, "⩱"),
    (16, "±"),
    (16, "+/-"),
    (17, "∓"),
    (17, "-/+"),
    (18, "+-"),
    (19, "-+"),
];

/// A mark on a move, by its number among PGN's numeric annotation glyphs (NAGs).
///
/// It displays as its symbol if it has one, such as `?!` for 6 or `±` for 16, and else as `$36`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark(pub u8);

impl Mark {
    /// The mark that a symbol such as `?!`, `+=` or `$36` stands for.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        if let Some(number) = symbol.strip_prefix('$') {
            return number.parse().ok().map(Self);
        }
        SYMBOLS.iter().find(|(_, known)| *known == symbol).map(|&(number, _)| Self(number))
    }

    /// Whether it judges the move itself, as `!` and `??` do, and not the position after it.
    pub const fn judges_move(self) -> bool {
        matches!(self.0, 1..=6)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match SYMBOLS.iter().find(|(number, _)| *number == self.0) {
            Some((_, symbol)) => f.pad(symbol),
            None => f.pad(&format!("${}", self.0)),
        }
    }
}

/// What is said of a move, or of the start position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotation {
    /// In the order of writing.
    pub marks: Vec<Mark>,
    /// Any text. A file keeps its words and line breaks, but not its runs of spaces.
    pub comment: String,
}

impl Annotation {
    pub(crate) fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.comment.is_empty()
    }

    /// Appends to the comment, after a space unless a line break parts them.
    pub(crate) fn add_comment(&mut self, text: &str) {
        let text = text.trim_matches(' ');
        let is_in_line = |letter: Option<char>| letter.is_some_and(|letter| letter != '\n');
        if is_in_line(self.comment.chars().next_back()) && is_in_line(text.chars().next()) {
            self.comment.push(' ');
        }
        self.comment.push_str(text);
    }

    pub(super) fn add_mark(&mut self, mark: Mark) {
        if !self.marks.contains(&mark) {
            self.marks.push(mark);
        }
    }
}

/// Opens the moves past the game's end, which OGN keeps in a comment. A `]` closes them.
pub(super) const PLAYED_ON: &str = "[Play went on:";

/// A character that would end a comment too early is written as in HTML. Only these are read back,
/// so that any other `&#…;` stays as its writer had it. `&` must be read back last.
const ESCAPED: [char; 8] = ['\n', ')', '<', '>', '[', ']', '}', '&'];

fn code(letter: char) -> String {
    format!("&#{};", u32::from(letter))
}

/// The text with one space for each run of white space, and no control characters.
pub(super) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for letter in text.chars() {
        if !letter.is_whitespace() && !letter.is_control() {
            line.push(letter);
        } else if letter.is_whitespace() && !line.is_empty() && !line.ends_with(' ') {
            line.push(' ');
        }
    }
    line.truncate(line.trim_end().len());
    line
}

/// `is_reserved` tells the brackets that can't stand where this comment does, other than `}`.
pub(super) fn escape(comment: &str, is_reserved: impl Fn(char) -> bool) -> String {
    let text = tidy(comment);
    let is_unsafe = |at: usize, letter: char| match letter {
        '\n' | '}' => true,
        '&' => ESCAPED.into_iter().any(|known| text[at..].starts_with(&code(known))),
        '[' => text[at..].starts_with(PLAYED_ON),
        // After a quote it would look like the end of a tag.
        ']' => text[..at].trim_end_matches(' ').ends_with(['"', '”']),
        _ => is_reserved(letter),
    };
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        if is_unsafe(at, letter) { escaped += &code(letter) } else { escaped.push(letter) }
    }
    escaped
}

/// `text` must be as [`one_line`] leaves it.
pub(super) fn unescape(text: String) -> String {
    if !text.contains('&') {
        return text;
    }
    let restore = |text: String, letter| text.replace(&code(letter), &letter.to_string());
    tidy(&ESCAPED.into_iter().fold(text, restore))
}

/// What a file keeps of a comment's white space: line breaks, and one space between words.
fn tidy(comment: &str) -> String {
    comment.split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}
