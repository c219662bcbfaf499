//! Comments in a file. A character that would end one too early is written as in HTML: `&#125;`.

/// Opens the moves past the game's end, which OGN keeps in a comment. A `]` closes them.
pub(super) const PLAYED_ON: &str = "[Play went on:";

/// Only these are read back, so that any other `&#…;` stays as its writer had it.
const CODES: [(char, &str); 8] = [
    ('\n', "&#10;"),
    ('&', "&#38;"),
    (')', "&#41;"),
    ('<', "&#60;"),
    ('>', "&#62;"),
    ('[', "&#91;"),
    (']', "&#93;"),
    ('}', "&#125;"),
];

/// The text with one space for each run of white space, and no control characters.
pub(super) fn one_line(text: &str) -> String {
    let visible = text.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `is_reserved` tells the brackets that can't stand where this comment does, other than `}`.
pub(super) fn escape(comment: &str, is_reserved: impl Fn(char) -> bool) -> String {
    let text = tidy(comment);
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let is_unsafe = match letter {
            '\n' | '}' => true,
            '&' => code_at(rest).is_some(),
            '[' => rest.starts_with(PLAYED_ON),
            // After a quote it would look like the end of a tag.
            ']' => before.trim_end_matches(' ').ends_with(['"', '”']),
            _ => is_reserved(letter),
        };
        match CODES.iter().find(|(known, _)| is_unsafe && *known == letter) {
            Some((_, code)) => escaped.push_str(code),
            None => escaped.push(letter),
        }
    }
    escaped
}

pub(super) fn unescape(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some(at) = text.find('&') {
        let (letter, code) = code_at(&text[at..]).unwrap_or(('&', "&"));
        plain.push_str(&text[..at]);
        plain.push(letter);
        text = &text[at + code.len()..];
    }
    tidy(&(plain + text))
}

/// What a file keeps of a comment's white space: line breaks, and one space between words.
fn tidy(comment: &str) -> String {
    comment.split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}

fn code_at(text: &str) -> Option<(char, &'static str)> {
    CODES.into_iter().find(|(_, code)| text.starts_with(code))
}
