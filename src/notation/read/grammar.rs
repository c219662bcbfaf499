//! Gathers tokens into games, without playing any move.
//!
//! ```text
//! file    = game*
//! game    = (title | tag)* position? remarks (move-number? move remarks)* result*
//! remarks = (capture | mark | comment | variation)*
//! ```
//!
//! Nothing need stand between two games, so one ends at the first token that can't continue it.

use std::{io, mem};

use super::{
    error::{Note, ReadError, not_a_move},
    leniency,
    lexer::{Lexer, UNCLOSED_TAG},
    options::{MAX_PLIES, MAX_TAGS, ReadOptions},
    token::{Spelling, Token},
};
use crate::{
    game::{PITS, Rules},
    notation::{
        annotation::{Annotation, one_line},
        position::Setup,
        tags::{Tags, canonical_name, named_rules, scores},
        text::quoted,
    },
};

/// Moves beyond this many are not gathered, since the game will be refused in any case.
const MAX_WRITTEN: usize = 4 * MAX_PLIES;
const MAX_NOTES: usize = 100;

/// One game's text, gathered but not yet played.
#[derive(Debug, Default)]
pub(super) struct Draft {
    pub first_line: usize,
    pub tags: Tags,
    /// All its title lines, joined.
    pub title: String,
    pub setup: Option<Setup>,
    /// What stands before the first move.
    pub preface: Remarks,
    pub moves: Vec<Written>,
    pub results: Vec<String>,
    /// The first error in its tags or its position.
    pub error: Option<ReadError>,
    pub notes: Vec<Note>,
    /// Whether some of its text will be in no record.
    pub drops_text: bool,
    /// Whether it is a later part of a list of games that was too long to gather at once.
    pub continues_list: bool,
    /// The last move number, and the plies that came before it.
    last_number: Option<(usize, usize)>,
    /// The move number that has come since the last move.
    next_number: Option<MoveNumber>,
    result_line: usize,
    has_position: bool,
    is_foreign: bool,
    is_cut_off: bool,
    /// Whether an empty line has come since the last move or result.
    has_gap: bool,
    has_paragraphs: bool,
}

/// A move as it was written, or the error for what stands in the place of one.
#[derive(Clone, Debug)]
pub(super) struct Written {
    pub spelling: Result<Spelling, String>,
    pub line: usize,
    pub number: Option<MoveNumber>,
    /// The `3` of `E+3`.
    pub captured: Option<usize>,
    /// Whether an empty line comes before it.
    pub opens_paragraph: bool,
    pub remarks: Remarks,
}

impl Written {
    /// The number, if it is one without a dot.
    pub const fn bare_number(&self) -> Option<usize> {
        if let Ok(Spelling::Number(number)) = self.spelling { Some(number) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MoveNumber {
    pub value: usize,
    /// Whether it is written as `12...`.
    pub is_norths: bool,
}

/// What stands after a move, or before the first. The comment is still escaped.
#[derive(Clone, Debug, Default)]
pub(super) struct Remarks {
    pub annotation: Annotation,
    pub variations: Vec<String>,
}

impl Remarks {
    pub fn absorb(&mut self, other: Self) {
        other.annotation.marks.into_iter().for_each(|mark| self.annotation.add_mark(mark));
        self.annotation.add_comment(&other.annotation.comment);
        self.variations.extend(other.variations);
    }
}

impl Draft {
    /// Gathers text that must be one game, with no tags.
    pub fn of_text(text: &str, options: ReadOptions) -> Result<Self, ReadError> {
        let (mut draft, mut lexer) = (Self::default(), Lexer::new(text, options));
        while let Some((line, token)) = lexer.next(&mut io::empty()) {
            if matches!(token, Token::Tag(..))
                || draft.is_ended_by(line, &token) && !draft.is_cut_off
            {
                let message = format!("{} is not one game without tags", quoted(text));
                return Err(ReadError::new(message));
            }
            draft.add(line, token);
        }
        draft.add_losses(&mut lexer.losses);
        draft.take_move_numbers();
        draft.error.take().or(lexer.failure).map_or(Ok(draft), Err)
    }

    /// The remarks on each move of a variation. What stands before the first move, or after the
    /// last, goes with that move.
    pub fn into_variation_remarks(mut self) -> impl Iterator<Item = Remarks> {
        self.results.retain(|result| result != "*");
        let result = self.results.join(" ");
        self.remarks().annotation.add_comment(&result);
        self.preface.absorb(mem::take(&mut self.moves[0].remarks));
        self.moves[0].remarks = self.preface;
        self.moves.into_iter().map(|written| written.remarks)
    }

    pub fn has_head(&self) -> bool {
        !self.tags.is_empty() || self.has_position || self.error.is_some()
    }

    pub fn has_body(&self) -> bool {
        !self.moves.is_empty() || self.has_result()
    }

    pub fn has_result(&self) -> bool {
        !self.results.is_empty()
    }

    /// Whether nothing marks where the game begins, so that the moves may be several games.
    pub fn is_bare(&self) -> bool {
        !self.has_head() && self.last_number.is_none()
    }

    /// Whether `token` belongs to the next game.
    pub fn is_ended_by(&self, line: usize, token: &Token) -> bool {
        let has_body = self.has_body();
        match token {
            _ if self.is_cut_off => true,
            Token::Tag(name, _) => has_body || self.is_head_ended_by(line, &canonical_name(name)),
            Token::BadTag(_) if has_body && !self.is_foreign => self.has_gap || self.has_result(),
            // Another game's moves can look like anything, even like a result.
            _ if self.is_foreign => self.has_result() && self.has_gap,
            Token::Title(_) => has_body,
            Token::Position(_) => has_body || self.has_position,
            Token::MoveNumber(number) => self.has_result() || self.starts_over(*number),
            // A pit straight after a score shows that the score was something else.
            Token::Move(Spelling::Number(_)) if line == self.result_line => {
                self.results.last().is_some_and(|result| result == "*")
            }
            Token::Move(_) | Token::BadWord(_) => self.has_result(),
            Token::Comment(_) | Token::Variation(_) | Token::CutOff(_) => {
                self.has_result() && self.has_gap
            }
            _ => false,
        }
    }

    /// Whether a tag that follows other tags, with no moves between, begins another game.
    fn is_head_ended_by(&self, line: usize, name: &str) -> bool {
        let cut_tag = self.error.as_ref().filter(|error| error.message == UNCLOSED_TAG);
        let follows_cut = cut_tag.is_some_and(|cut| self.tags.is_empty() || cut.line == Some(line));
        let place = self.tags.iter().position(|(known, _)| known == name);
        let starts_over =
            place == Some(0) && (self.tags.iter().count() > 1 || self.error.is_some());
        follows_cut || starts_over || self.has_gap && place.is_some()
    }

    /// Whether the numbering goes back to its beginning, which is 1 or 0.
    fn starts_over(&self, number: usize) -> bool {
        let (last, plies_before) = self.last_number.unwrap_or((number, 0));
        number <= 1 && (number < last || number == last && self.moves.len() > plies_before + 1)
    }

    /// Whether these are too many bare moves for one game, and so a list of games that can be
    /// parted before a move on `line`. That keeps a long list from being held in memory whole.
    pub fn is_full_list(&self, line: usize, token: &Token) -> bool {
        let count = self.moves.len();
        count > MAX_PLIES
            && self.is_bare()
            && matches!(token, Token::Move(_))
            && self.moves[count - 1].line < line
            && (self.has_gap || !self.has_paragraphs || count > 2 * MAX_PLIES)
    }

    pub fn add(&mut self, line: usize, token: Token) {
        if self.first_line == 0 && !matches!(token, Token::EmptyLine | Token::SkippedLine) {
            self.first_line = line;
        }
        match token {
            Token::Tag(name, value) => self.add_tag(line, &canonical_name(&name), &value),
            Token::Title(title) => {
                self.note(line, format!("{} is taken for a title", quoted(&title)));
                self.title.extend((!self.title.is_empty()).then_some(' '));
                self.title.push_str(&title);
            }
            Token::SkippedLine => self.drops_text = true,
            Token::EmptyLine => self.has_gap = true,
            Token::Position(setup) => {
                self.has_position = true;
                self.setup = setup.map_err(|message| self.fail(line, message)).ok();
            }
            Token::MoveNumber(number) => self.add_move_number(number),
            Token::Ellipsis => self.next_number.iter_mut().for_each(|it| it.is_norths = true),
            Token::Move(_) if self.has_result() && !self.is_foreign => {
                self.fail(line, format!("a pit follows the result {}", self.results.join(" ")));
            }
            Token::Move(spelling) => self.add_move(line, Ok(spelling)),
            Token::Captured(seeds) => {
                self.moves.last_mut().into_iter().for_each(|last| last.captured = Some(seeds));
            }
            Token::Mark(mark) => self.remarks().annotation.add_mark(mark),
            Token::Comment(comment) => self.remarks().annotation.add_comment(&one_line(&comment)),
            Token::Variation(text) => self.remarks().variations.push(text),
            Token::Result(result) => self.add_result(line, result),
            Token::Filler => {}
            Token::BadWord(word) => {
                // Plain chess needs no `Variant` tag.
                let may_be_chess = self.moves.is_empty()
                    && self.tags.get("White").is_some()
                    && self.tags.get("Variant").is_none();
                if may_be_chess && leniency::is_chess_move(&word) {
                    self.add_tag(line, "Variant", "Chess");
                }
                self.add_move(line, Err(not_a_move(word)));
            }
            Token::BadTag(message) if !self.has_body() => self.fail(line, message),
            Token::BadTag(message) => self.add_move(line, Err(message)),
            Token::CutOff(message) => {
                self.add_move(line, Err(message));
                self.is_cut_off = true;
            }
        }
    }

    /// Takes the lexer's notes on text that it could not keep.
    pub fn add_losses(&mut self, losses: &mut Vec<Note>) {
        self.drops_text |= !losses.is_empty();
        self.notes.extend(losses.drain(..).take(MAX_NOTES.saturating_sub(self.notes.len())));
    }

    fn note(&mut self, line: usize, text: String) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(Note::at(line, text));
        }
    }

    fn fail(&mut self, line: usize, message: String) {
        self.error.get_or_insert(ReadError::at(line, message));
    }

    fn remarks(&mut self) -> &mut Remarks {
        self.moves.last_mut().map_or(&mut self.preface, |last| &mut last.remarks)
    }

    fn add_tag(&mut self, line: usize, name: &str, value: &str) {
        if self.tags.iter().count() == MAX_TAGS {
            return self.fail(line, format!("there are more than {MAX_TAGS} tags in a game"));
        }
        if self.tags.known(name).is_some_and(|old| old != value) {
            let text = format!("the tag {} is given twice, and the last counts", quoted(name));
            self.note(line, text);
            self.drops_text = true;
        }
        self.tags.set(name, value);
        if name == "Variant" {
            self.is_foreign = named_rules(value, Rules::Abapa).is_none();
        }
    }

    fn add_move_number(&mut self, value: usize) {
        self.last_number = Some((value, self.moves.len()));
        self.next_number = Some(MoveNumber { value, is_norths: false });
    }

    fn add_move(&mut self, line: usize, spelling: Result<Spelling, String>) {
        let (number, opens_paragraph) = (self.next_number.take(), mem::take(&mut self.has_gap));
        self.has_paragraphs |= opens_paragraph && !self.moves.is_empty();
        if self.moves.len() < MAX_WRITTEN {
            let (captured, remarks) = (None, Remarks::default());
            self.moves.push(Written { spelling, line, number, captured, opens_paragraph, remarks });
        }
    }

    /// Among numbered pits, what looks like a result may be two pits, as in `1. 6-2`, or a move
    /// number and a pit, as in `2:5`.
    fn add_result(&mut self, line: usize, result: String) {
        let pair = result.split_once(|c: char| !c.is_ascii_digit());
        let pair = pair.and_then(|(one, other)| one.parse().ok().zip(other.parse().ok()));
        let may_be_pits = |&(one, other): &(usize, usize)| match self.moves.last() {
            _ if other > PITS || self.is_foreign || self.has_result() => false,
            Some(last) => last.bare_number().is_some(),
            None => one + other > 1 && self.tags.get("Result").and_then(scores) != scores(&result),
        };
        let next_number = self.last_number.map_or(1, |(last, _)| last + 1);
        match pair.filter(may_be_pits) {
            Some((number, pit)) if result.contains(':') && number == next_number => {
                self.add_move_number(number);
                self.add_move(line, Ok(Spelling::Number(pit)));
            }
            Some((south @ ..=PITS, north)) if self.next_number.is_some() => {
                self.add_move(line, Ok(Spelling::Number(south)));
                self.add_move(line, Ok(Spelling::Number(north)));
            }
            Some((one @ ..=PITS, other)) if one + other > 1 => {
                let advice = "put a move number before pits, or a result in the Result tag";
                self.add_move(line, Err(format!("{result} may be a result or two pits: {advice}")));
            }
            _ => {
                self.results.push(result);
                (self.result_line, self.has_gap) = (line, false);
            }
        }
    }

    /// Turns the numbers without a dot that count the moves into move numbers. Among letters that
    /// is all of them, and among numbered pits it is a first column that counts up from 1 or 0.
    pub fn take_move_numbers(&mut self) {
        let numbers = self.moves.iter().filter(|it| it.bare_number().is_some()).count();
        let is_numeric = numbers == self.moves.iter().filter(|it| it.spelling.is_ok()).count();
        if numbers == 0 || is_numeric && !self.has_number_column() {
            return;
        }
        for (index, mut written) in mem::take(&mut self.moves).into_iter().enumerate() {
            let is_next = |number: usize| {
                number.abs_diff(self.moves.len() / 2 + 1) <= 1
                    || self.last_number.is_some_and(|(last, _)| last + 1 == number)
            };
            match written.bare_number().filter(|_| !is_numeric || index % 3 == 0) {
                Some(number) if written.number.is_none() && is_next(number) => {
                    self.add_move_number(number);
                    self.remarks().absorb(written.remarks);
                    continue;
                }
                Some(number) => written.spelling = Err(not_a_move(number)),
                None => written.number = self.next_number.take().or(written.number),
            }
            self.moves.push(written);
        }
    }

    fn has_number_column(&self) -> bool {
        let lines = self.moves.chunk_by(|a, b| a.line == b.line);
        let numbers = |line: &[Written]| {
            line.iter().map(|it| it.bare_number().unwrap_or(usize::MAX)).collect()
        };
        self.last_number.is_none()
            && leniency::has_number_column(&Vec::from_iter(lines.map(numbers)))
    }
}
