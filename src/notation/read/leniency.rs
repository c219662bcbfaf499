//! Every guess that the reader makes about text with no strict form. Each has a name, looks only at
//! what it is given, and changes nothing.

use super::{
    options::{Expected, ReadOptions},
    token::{Spelling, Token, is_result, is_space, split_tag, tokens_of},
};
use crate::{
    game::{ALL_SEEDS, Move, PITS, Position, ROW_PITS, Side},
    notation::{
        moves::Numbering,
        position::{is_surely_position, leading_numbers},
        tags::scores,
    },
};

/// A line without a `Moves:` before its moves, or the protocol's words before its position.
pub(super) fn without_label(line: &str) -> &str {
    let mut line = line.trim_start_matches(is_space);
    for label in ["Moves:", "moves ", "position ", "fen "] {
        line = line.strip_prefix(label).unwrap_or(line).trim_start_matches(is_space);
    }
    line
}

/// Whether a line begins with a position, sound or not. Twelve numbers could be the pits or twelve
/// moves. They are moves if they are a legal game, or if numbered moves are expected.
pub(super) fn is_position(line: &str, last_move: Option<Spelling>, options: ReadOptions) -> bool {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_number = after_digits.len() < line.len();
    if !has_number || after_digits.starts_with(['.', '…']) {
        // In a file, `start` may begin a title.
        let is_start =
            options.expected != Expected::File && line.split(' ').next() == Some("start");
        return is_start || line.starts_with("startpos") && is_surely_position(line);
    }
    if options.expected == Expected::Position || is_surely_position(line) {
        return true;
    }
    let numbers: Vec<usize> = leading_numbers(line).take(PITS + 1).collect();
    let sides_alternate =
        || numbers.windows(2).all(|two| (two[0] < ROW_PITS) != (two[1] < ROW_PITS));
    let is_game = |numbering: Numbering| {
        let play = |at: Position, &number| at.play(numbering.pit(number, at.mover())?).ok();
        numbers.iter().try_fold(Position::start(options.rules), play).is_some()
    };
    let expects_moves =
        options.numbering.is_some() || matches!(last_move, Some(Spelling::Number(_)));
    numbers.len() == PITS
        && !(expects_moves || sides_alternate() || Numbering::ALL.into_iter().any(is_game))
}

/// Whether a line of prose has a number for every pit, as no title does.
pub(super) fn resembles_position(line: &str) -> bool {
    let numbers = line.split(|c: char| !c.is_ascii_digit());
    let counts = numbers.filter_map(|number| number.parse::<u8>().ok()).map(usize::from);
    counts.clone().count() >= PITS && counts.take(PITS).sum::<usize>() <= ALL_SEEDS.into()
}

/// Tells a title from moves with a misprint, which must be an error. A title is mostly words that
/// can't be moves. Straight after moves the test is stricter: it has only such words.
pub(super) fn is_title(line: &str, is_among_moves: bool) -> bool {
    const YEAR_DIGITS: usize = 4;
    let bare = line.split(['[', '{', '(', ';']).next().unwrap_or("");
    if bare == line && (names_players(line) || names_round(line)) {
        return true;
    }
    let bare = bare.split(" #").next().unwrap_or("");
    let after_digits = bare.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = bare.len() - after_digits.len();
    let after_dot = after_digits.strip_prefix('.').filter(|_| digits > 0);
    if after_dot.is_some_and(|rest| !rest.starts_with(char::is_numeric)) {
        return false;
    }
    let is_underline = line.len() > 2 && line.chars().all(|c| "=_~".contains(c));
    if is_underline || digits == YEAR_DIGITS && !is_among_moves {
        return true;
    }
    let letters = bare.chars().filter(|c| c.is_alphabetic()).count();
    if 4 * bare.chars().filter_map(Move::from_letter).count() >= 3 * letters {
        return false;
    }
    let words = bare.split(is_space).filter(|word| word.contains(char::is_alphabetic));
    let odd_words = words.clone().filter(|word| tokens_of(word).any(|it| it.is_none())).count();
    if is_among_moves {
        odd_words == words.count() && letters > 2
    } else {
        2 * odd_words >= words.count()
    }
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
fn names_round(line: &str) -> bool {
    let Some((number, word)) = line.split_once(". ") else { return false };
    let others = || word.chars().filter(|&letter| Move::from_letter(letter).is_none()).count();
    let is_word = word.chars().all(char::is_alphabetic);
    number.parse::<u16>().is_ok() && is_word && others() >= 3.max(word.chars().count().div_ceil(2))
}

/// Given what follows a semicolon after a word: whether it parts moves, as in `D; d; F`, instead of
/// beginning a comment.
pub(super) fn is_semicolon_list(after: &str) -> bool {
    let after = after.trim_start_matches(' ');
    let end = after.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(after.len());
    after[end..].starts_with(';') && tokens_of(&after[..end]).all(|token| token.is_some())
}

/// The length of a result with spaces in it, such as `26 - 22`, if the line ends with that.
pub(super) fn spaced_result(text: &str) -> Option<usize> {
    const LONGEST: usize = "24.5 – 23.5 ".len();
    let end = text.bytes().chain([b'\n']).take(LONGEST + 1).position(|byte| byte == b'\n')?;
    scores(&text[..end]).map(|_| end)
}

/// Whether all that follows a tab on a position's line is moves, and not further columns of a table.
/// Such columns are often numbers, so these are pits only where numbered moves are expected.
pub(super) fn are_tabbed_moves(text: &str, expects_numbers: bool) -> bool {
    let mut words = text.split(is_space).filter(|word| !word.is_empty()).peekable();
    let expects_numbers = expects_numbers || words.peek() == Some(&"1.");
    let is_sound = |token| !matches!(token, None | Some(Token::Move(Spelling::Number(_))));
    let is_pit = |word: &str| expects_numbers && word.parse().is_ok_and(|pit: usize| pit <= PITS);
    words.peek().is_some() && words.all(|word| is_pit(word) || tokens_of(word).all(is_sound))
}

/// Whether the text holds exactly one move.
pub(super) fn is_lone_move(text: &str) -> bool {
    let tokens = text.split(is_space).flat_map(tokens_of);
    tokens.filter(|token| matches!(token, Some(Token::Move(_)))).count() == 1
}

/// Whether a result comes before the end of the first line. Words after a score are another game
/// only then, since they may be a remark such as `ff` for a forfeit.
pub(super) fn has_result_on_line(text: &str) -> bool {
    let mut words = text.split_inclusive(char::is_whitespace);
    let last = words.find(|word| word.ends_with('\n') || is_result(word.trim_end()));
    last.is_some_and(|word| is_result(word.trim_end()))
}

/// Signs that a line begins a game, the weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum GameStart {
    Possible,
    /// `1.`, after an empty line.
    FirstMove,
    Tag,
}

/// What shows that the first line of `text` begins a game, if anything does.
pub(super) fn game_start(previous_line: &str, text: &str) -> Option<GameStart> {
    let line = text.lines().next()?.trim();
    let is_letters = line.len() > 3 && line.chars().all(|c| Move::from_letter(c).is_some());
    match previous_line.split_whitespace().next_back() {
        _ if split_tag(line).is_some() => Some(GameStart::Tag),
        None if line.starts_with("1.") => Some(GameStart::FirstMove),
        last_word => (line.starts_with("1.") || is_letters || last_word.is_some_and(is_result))
            .then_some(GameStart::Possible),
    }
}

/// Whether the word that stands in place of a game's first move is a first move of chess.
pub(super) fn is_chess_move(word: &str) -> bool {
    matches!(word.trim_start_matches('N').as_bytes(), [b'a'..=b'h', b'3' | b'4', ..])
}

/// Whether the letters are all in one case, so that only the turn tells whose pit each means.
pub(super) fn ignores_case(moves: impl Iterator<Item = Spelling>, first_mover: Side) -> bool {
    // The letters in the first mover's case, and in the other's.
    let mut counts = [0, 0];
    for spelling in moves {
        if let Spelling::Letter(letter) = spelling {
            counts[usize::from(letter.side() != first_mover)] += 1;
        }
    }
    // A lone letter in the right case says nothing about the case of the variations.
    matches!((counts[0], counts[1]), (2.., 0) | (0, 1..))
}

/// Whether the first two moves name North's row and then South's.
pub(super) fn north_begins(moves: impl Iterator<Item = Spelling>) -> bool {
    let sides = moves.take(2).map(|spelling| match spelling {
        Spelling::Letter(chosen) => Some(chosen.side()),
        Spelling::Squares(from, _) => Some(from.0.side()),
        Spelling::Number(_) => None,
    });
    sides.eq([Some(Side::North), Some(Side::South)])
}

/// Given the numbers on each line: whether they are a score sheet's, with the move's number first.
pub(super) fn has_number_column(lines: &[Vec<usize>]) -> bool {
    let is_entry = |(index, line): (usize, &Vec<usize>)| {
        let is_whole = line.len() == 3 || line.len() == 2 && index + 1 == lines.len();
        is_whole && line[0] == lines[0][0] + index
    };
    lines.len() > 1 && lines[0][0] <= 1 && lines.iter().enumerate().all(is_entry)
}

/// The seeds that a lone number in brackets counts, as in `5(3)`. It is never a variation.
pub(super) fn bracketed_capture(brackets: &str) -> Option<u8> {
    brackets[1..brackets.len() - 1].trim().trim_start_matches(['+', 'x', '×']).parse().ok()
}

/// A line of this many plies is seldom legal from the start by chance.
pub(super) const CONVINCING_PLIES: usize = 12;

/// Moves that are no legal game may be a game on each line, or in each paragraph. Given each such
/// piece's plies, and how many of them are legal from the start, this says how well the pieces pass
/// for games. It is `None` if one game with a misprint is likelier.
pub(super) fn evidence_of_list(pieces: impl Iterator<Item = (usize, usize)>) -> Option<usize> {
    let (mut pros, mut cons) = (0_usize, 0);
    for (index, (plies, legal)) in pieces.enumerate() {
        match plies {
            // A score sheet has two plies to a line, and three are too often legal by chance.
            ..=2 => cons += 2,
            3 => cons += 1,
            // The first piece begins at the start in either reading.
            _ if index == 0 => {}
            _ if legal >= CONVINCING_PLIES => pros += 2,
            _ if legal == plies => pros += 1,
            _ => cons += 1,
        }
    }
    pros.checked_sub(cons).filter(|_| pros > 0)
}

/// Whether the first lines of a file show games that run over several lines, and not one a line.
pub(crate) fn is_game_file<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let number = |line: &str| match tokens_of(line).next() {
        Some(Some(Token::MoveNumber(number))) => number,
        _ => 0,
    };
    let runs_on = |line: &str| {
        number(line) > 1 || split_tag(line).is_some() || line.rfind('{') > line.rfind('}')
    };
    let is_marked_off = |line: &str| number(line) == 1 || line.ends_with('*');
    lines.clone().any(|line| runs_on(line) || number(line) == 1 && line.ends_with('*'))
        || lines.clone().any(|line| is_title(line, false)) && lines.clone().any(is_marked_off)
}
