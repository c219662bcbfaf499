//! Which lines of a game file are titles.

use super::words::{is_space, makes_sense};
use crate::game::Move;

const YEAR_DIGITS: usize = 4;

/// Tells a title from moves with a misprint, which must be an error. A title is mostly words that
/// can't be moves. Straight after moves the test is stricter: it has only such words.
pub(super) fn is_prose(line: &str, is_among_moves: bool) -> bool {
    let bare = line.split(['[', '{', '(', ';']).next().unwrap_or("");
    if bare == line && (names_players(line) || is_ordinal_title(line)) {
        return true;
    }
    let after_digits = bare.trim_start_matches(|c: char| c.is_ascii_digit());
    match bare.len() - after_digits.len() {
        1.. if after_digits.starts_with('.')
            && !after_digits[1..].starts_with(char::is_numeric) =>
        {
            return false;
        }
        YEAR_DIGITS if !is_among_moves => return true,
        _ => {}
    }
    let words = bare.split(is_space).filter(|word| word.contains(char::is_alphabetic));
    let (odd, all) = (words.clone().filter(|word| !makes_sense(word)).count(), words.count());
    let letters = bare.chars().filter(|c| c.is_alphabetic());
    let pit_letters = letters.clone().filter_map(Move::from_letter).count();
    let is_wordy =
        if is_among_moves { odd == all && letters.clone().count() > 2 } else { 2 * odd >= all };
    let is_rule = line.len() > 2 && line.chars().all(|c| "=_~".contains(c));
    is_rule || is_wordy && 4 * pit_letters < 3 * letters.count()
}

/// As in `Abe v Bea`, where both names are made of pits' letters.
fn names_players(line: &str) -> bool {
    let is_name = |word: &str| {
        let rest = word.strip_prefix(char::is_uppercase);
        rest.is_some_and(|rest| rest.len() > 1 && rest.chars().all(char::is_lowercase))
    };
    let words: Vec<&str> = line.split_whitespace().take(4).collect();
    matches!(words[..], [one, "v" | "vs" | "v." | "vs.", other] if is_name(one) && is_name(other))
}

/// As in `1. Runde`: a number and one word, with too many other letters than the pits' to be
/// misprinted moves.
fn is_ordinal_title(line: &str) -> bool {
    let Some((number, word)) = line.split_once(". ") else { return false };
    let others = word.chars().filter(|&letter| Move::from_letter(letter).is_none()).count();
    let is_word = others >= 3 && 2 * others >= word.chars().count();
    number.parse::<u16>().is_ok() && word.chars().all(char::is_alphabetic) && is_word
}
