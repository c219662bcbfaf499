//! The words of a game's text. One word may hold several things: `12.E+3!?` or `FfBe`.

use crate::{
    game::Move,
    notation::{
        annotation::Mark,
        playstrategy::{Square, read_square},
    },
};

pub(super) const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// A move as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Letter(Move),
    /// PlayStrategy's first and last pit.
    Squares(Square, Square),
    /// A number without a dot: a pit if all the moves are numbers, and otherwise a move number.
    Number(u16),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Word {
    MoveNumber(u16),
    Move(Spelling),
    /// The seeds that the last move is said to capture.
    Captured(u16),
    Mark(Mark),
    Result(String),
    /// Something that says nothing here, such as the dots before North's move.
    Filler,
}

/// Takes the first part off `text`, which is not empty, or gives `None` if it makes no sense.
pub(super) fn take_word(text: &mut &str) -> Option<Word> {
    let first = text.chars().next()?;
    if matches!(first, '0'..='9' | '*' | '½') && is_result(text) {
        return Some(Word::Result(std::mem::take(text).replace('–', "-")));
    }
    if let Some(number) = take_number(text) {
        let has_dots = !take_while(text, |c| matches!(c, '.' | '…' | ':')).is_empty();
        return Some(if has_dots {
            Word::MoveNumber(number)
        } else {
            Word::Move(Spelling::Number(number))
        });
    }
    if let Some((from, to)) = read_square(text).zip(text.get(2..).and_then(read_square)) {
        *text = &text[4..];
        return Some(Word::Move(Spelling::Squares(from, to)));
    }
    if matches!(first, '?' | '!') {
        let run = take_while(text, |c| matches!(c, '?' | '!'));
        return Mark::from_symbol(&run[..run.len().min(2)]).map(Word::Mark);
    }
    if let Some(mark) = Mark::from_symbol(text) {
        *text = "";
        return Some(Word::Mark(mark));
    }
    *text = &text[first.len_utf8()..];
    match first {
        '+' => Some(take_number(text).map_or(Word::Filler, Word::Captured)),
        'x' | '×' => take_number(text).map(Word::Captured),
        '$' => take_number(text)
            .map(|glyph| u8::try_from(glyph).map(Mark).map_or(Word::Filler, Word::Mark)),
        '.' | '…' | '-' | '#' => Some(Word::Filler),
        // A digit straight after a letter is a broken square, unless it begins a move number.
        _ => {
            let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_sound = after_digits.len() == text.len() || after_digits.starts_with('.');
            Move::from_letter(first).filter(|_| is_sound).map(Spelling::Letter).map(Word::Move)
        }
    }
}

pub(super) fn makes_sense(mut text: &str) -> bool {
    std::iter::from_fn(|| (!text.is_empty()).then(|| take_word(&mut text))).all(|w| w.is_some())
}

/// `*`, or two scores: `25-23`, `24.5-23.5`, `1-0`, `1/2-1/2`.
pub(super) fn is_result(text: &str) -> bool {
    const LONGEST: usize = "24.5–23.5".len();
    let is_score = |score: &str| {
        let whole = score.strip_suffix(".5").unwrap_or(score);
        matches!(score, "1/2" | "½") || whole.parse::<u8>().is_ok()
    };
    let scores = (text.len() <= LONGEST).then(|| text.split_once(['-', '–'])).flatten();
    text == "*" || scores.is_some_and(|(south, north)| is_score(south) && is_score(north))
}

fn take_number(text: &mut &str) -> Option<u16> {
    let mut rest = *text;
    let number = take_while(&mut rest, |c| c.is_ascii_digit()).parse().ok()?;
    *text = rest;
    Some(number)
}

pub(super) fn take_while<'a>(text: &mut &'a str, keep: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()));
    taken
}

/// Whether a character only parts words.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || QUOTES.contains(&c) || matches!(c, ',' | '\u{FEFF}' | '\u{200B}')
}

/// Where a whole tag begins inside the one that `text` begins with, if any does.
pub(super) fn cut_tag_length(text: &str) -> Option<usize> {
    /// Keeps a line of nothing but such stumps from being scanned again for each.
    const LONGEST_TAG: usize = 500;
    let length = 1 + text[1..].find(['[', ']', '\n'])?;
    let inner = Some(&text[length..]).filter(|inner| inner.starts_with('['))?;
    let end = inner.char_indices().nth(LONGEST_TAG).map_or(inner.len(), |(end, _)| end);
    split_tag(&inner[..end]).map(|_| length)
}

/// The name and value of the tag that `text` begins with, and the text after it.
pub(super) fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let mut rest = text.strip_prefix('[')?.trim_start_matches(' ');
    let name = take_while(&mut rest, |c| c.is_alphanumeric() || matches!(c, '_' | '-'));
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
