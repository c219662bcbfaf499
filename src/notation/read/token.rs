//! The tokens of a game's text, and how each is spelt.

use std::mem;

use crate::{
    game::Move,
    notation::{
        annotation::Mark,
        moves::Square,
        position::Setup,
        tags::scores,
        text::{is_dash, is_quote},
    },
};

/// The tokens for damaged text hold the error's message, except that `BadWord` holds the word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    /// A line of prose that stands apart from the moves.
    Title(String),
    /// A line that begins with `#` or `%`.
    SkippedLine,
    EmptyLine,
    /// A position at the head of a line.
    Position(Result<Setup, String>),
    MoveNumber(usize),
    /// After a move number, it says that North moves next.
    Ellipsis,
    Move(Spelling),
    /// The seeds that the last move is said to capture.
    Captured(usize),
    Mark(Mark),
    Comment(String),
    /// With its brackets. It is read later, when the position before it is known.
    Variation(String),
    Result(String),
    /// A dash, or another sign that says nothing here.
    Filler,
    BadWord(String),
    BadTag(String),
    /// A comment or a variation that doesn't end. What follows belongs to another game.
    CutOff(String),
}

/// A move as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Letter(Move),
    /// PlayStrategy's first and last pit.
    Squares(Square, Square),
    /// A number without a dot: a pit if all the moves are numbers, and otherwise a move number.
    Number(usize),
}

/// Whether a character only parts words.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || is_quote(c) || matches!(c, ',' | '\u{FEFF}' | '\u{200B}')
}

/// The tokens of a word, which may hold several: `12.E+3!?` or `FfBe`. `None` is a part that makes
/// no sense.
pub(super) fn tokens_of(mut word: &str) -> impl Iterator<Item = Option<Token>> {
    std::iter::from_fn(move || (!word.is_empty()).then(|| take_token(&mut word)))
}

/// Takes the first token off a word that is not empty, or gives `None` if it makes no sense.
pub(super) fn take_token(word: &mut &str) -> Option<Token> {
    let first = word.chars().next()?;
    if first.is_ascii_alphabetic() && first != 'x' {
        return take_move(word, first).map(Token::Move);
    }
    if is_result(word) {
        return Some(Token::Result(mem::take(word).to_owned()));
    }
    if let Some(number) = take_number(word) {
        let is_move_number = word.starts_with(['.', ':', '…']);
        *word = word.strip_prefix(['.', ':']).unwrap_or(word);
        let pit = Token::Move(Spelling::Number(number));
        return Some(if is_move_number { Token::MoveNumber(number) } else { pit });
    }
    if matches!(first, '?' | '!') {
        let run = take_while(word, |c| matches!(c, '?' | '!'));
        return Mark::from_symbol(&run[..run.len().min(2)]).map(Token::Mark);
    }
    if let Some(mark) = Mark::from_symbol(word) {
        *word = "";
        return Some(Token::Mark(mark));
    }
    *word = &word[first.len_utf8()..];
    match first {
        '+' => Some(take_number(word).map_or(Token::Filler, Token::Captured)),
        'x' | '×' => take_number(word).map(Token::Captured),
        '$' => take_number(word)?.try_into().ok().map(Mark).map(Token::Mark),
        '.' | '…' => Some(Token::Ellipsis),
        _ => (first == '#' || is_dash(first)).then_some(Token::Filler),
    }
}

fn take_move(word: &mut &str, first: char) -> Option<Spelling> {
    if let Some(from) = Square::read(word)
        && let Some(to) = Square::read(&word[2..])
    {
        *word = &word[4..];
        return Some(Spelling::Squares(from, to));
    }
    *word = &word[1..];
    // A digit straight after a letter is a broken square, unless it begins a move number.
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_sound = after_digits.len() == word.len() || after_digits.starts_with('.');
    Move::from_letter(first).filter(|_| is_sound).map(Spelling::Letter)
}

/// `*`, or two scores: `25-23`, `1:0`, `1/2-1/2`, `+:-`.
pub(super) fn is_result(word: &str) -> bool {
    const LONGEST: usize = "24.5–23.5".len();
    word == "*" || word.len() <= LONGEST && scores(word).is_some()
}

fn take_number(text: &mut &str) -> Option<usize> {
    let mut rest = *text;
    let number: u32 = take_while(&mut rest, |c| c.is_ascii_digit()).parse().ok()?;
    *text = rest;
    Some(number as usize)
}

fn take_while<'a>(text: &mut &'a str, keep: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()));
    taken
}

/// The name and value of the tag that `text` begins with, and the text after it. A name may have
/// spaces in it.
pub(super) fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let mut rest = text.strip_prefix('[')?;
    let name = take_while(&mut rest, |c| c.is_alphanumeric() || "_- \t\u{A0}".contains(c)).trim();
    let is_curly = rest.starts_with('“');
    let mut letters = rest.strip_prefix(['"', '“']).filter(|_| !name.is_empty())?.chars();
    let mut value = String::new();
    loop {
        match letters.next().filter(|&c| c != '\n')? {
            '\\' if letters.as_str().starts_with(['"', '\\']) => value.extend(letters.next()),
            // People leave inner quotes unescaped, so only one before the bracket ends the value.
            quote if quote == '"' || quote == '”' && is_curly => {
                match letters.as_str().trim_start_matches([' ', '\u{A0}']).strip_prefix(']') {
                    Some(after) => return Some((name, value, after)),
                    None => value.push(quote),
                }
            }
            letter => value.push(letter),
        }
    }
}
