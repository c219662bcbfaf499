//! One game's text, gathered but not yet played.

use std::mem;

use super::{
    error::{Cause, ReadError},
    lexer::{Content, Lexer, Token},
    limits::{MAX_PLIES, MAX_TAGS},
    note::Note,
    setup::Setup,
    tags::{canonical_name, named_rules},
    words::{Spelling, Word},
};
use crate::{
    game::ROW_PITS,
    notation::{annotation::Annotation, escape::one_line, tags::Tags, text::quoted},
};

/// More moves are not gathered, since the game will be refused in any case.
const MAX_WRITTEN: usize = 4 * MAX_PLIES;
const MAX_TITLE_NOTES: usize = 100;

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

/// A move as it was written, or something unreadable in the place of one.
#[derive(Clone, Debug)]
pub(super) struct Written {
    pub spelling: Result<Spelling, Cause>,
    pub line: usize,
    /// The `3` of `E+3`.
    pub captured: Option<u16>,
    /// Whether an empty line comes before it.
    pub opens_paragraph: bool,
    pub remarks: Remarks,
}

impl Written {
    pub const fn number(&self) -> Option<u16> {
        if let Ok(Spelling::Number(number)) = self.spelling { Some(number) } else { None }
    }
}

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub first_line: usize,
    pub tags: Tags,
    /// All its title lines, joined.
    pub title: String,
    pub start: Option<Setup>,
    pub preface: Remarks,
    pub moves: Vec<Written>,
    pub result: Option<String>,
    /// The first move number, and the plies that came before it.
    pub first_number: Option<(u16, usize)>,
    /// The first error in its tags or its position.
    pub error: Option<ReadError>,
    pub notes: Vec<Note>,
    /// Whether some of its text will be in no record.
    pub drops_text: bool,
    /// Whether it goes on with a list of games that was too long to gather at once.
    pub continues_list: bool,
    last_number: u16,
    /// Whether a move number has come since the last move.
    awaits_move: bool,
    has_odd_number: bool,
    has_start: bool,
    is_foreign: bool,
    is_cut_off: bool,
    /// Whether an empty line has come since the last move.
    has_gap: bool,
    has_paragraphs: bool,
}

impl Draft {
    /// Gathers text that is known to be one sequence of moves.
    pub fn of_text(text: &str, content: Content) -> Result<Self, ReadError> {
        let (mut draft, mut lexer) = (Self::default(), Lexer::of_text(text, content));
        lexer.by_ref().for_each(|(line, token)| draft.add(line, token));
        draft.error.take().or(lexer.failure).map_or(Ok(()), Err)?;
        if !draft.tags.is_empty() {
            return Err(Cause::NotMoves.into());
        }
        draft.drop_move_numbers();
        Ok(draft)
    }

    pub fn has_head(&self) -> bool {
        !self.tags.is_empty() || self.has_start || self.error.is_some()
    }

    pub fn has_body(&self) -> bool {
        !self.moves.is_empty() || self.result.is_some()
    }

    /// Whether nothing marks where the game begins, so that the moves may be several games.
    pub fn is_bare(&self) -> bool {
        !self.has_head() && self.last_number == 0
    }

    /// Whether `token` belongs to the next game.
    pub fn is_ended_by(&self, token: &Token) -> bool {
        let has_body = self.has_body();
        match token {
            _ if self.is_cut_off => true,
            Token::Tag(name, _) => has_body || self.is_head_ended_by(name),
            Token::BadTag(_) | Token::CutTag if has_body && !self.is_foreign => {
                self.has_gap || self.result.is_some()
            }
            // Another game's moves can look like anything, even like a result.
            _ if self.is_foreign => self.result.is_some() && self.has_gap,
            Token::Title(_) => has_body,
            Token::Start(_) => has_body || self.has_start,
            Token::Word(Word::MoveNumber(1)) if self.moves.len() > 1 => true,
            Token::Word(Word::MoveNumber(_) | Word::Move(_)) | Token::BadWord(_) => {
                self.result.is_some()
            }
            Token::Comment(_) | Token::Variation(_) | Token::CutOff(_) => {
                self.result.is_some() && self.has_gap
            }
            Token::Word(_) | Token::BadTag(_) | Token::CutTag | Token::Remark | Token::Gap => false,
        }
    }

    /// Whether a tag that follows other tags, with no moves between, begins another game.
    fn is_head_ended_by(&self, name: &str) -> bool {
        let place = self.tags.iter().position(|(known, _)| known == name);
        let starts_over =
            place == Some(0) && (self.tags.iter().count() > 1 || self.error.is_some());
        let is_stump = self.tags.is_empty()
            && self.error.as_ref().is_some_and(|error| error.cause == Cause::Unclosed("tag"));
        starts_over || is_stump || self.has_gap && place.is_some()
    }

    /// Whether these are too many bare moves for one game, and so a list of games that can be
    /// parted before a move on `line`. That keeps a long list from being held in memory whole.
    pub fn is_full_list(&self, line: usize, token: &Token) -> bool {
        let count = self.moves.len();
        count > MAX_PLIES
            && self.is_bare()
            && matches!(token, Token::Word(Word::Move(_)))
            && self.moves[count - 1].line < line
            && (self.has_gap || !self.has_paragraphs || count > 2 * MAX_PLIES)
    }

    pub fn add(&mut self, line: usize, token: Token) {
        if self.first_line == 0 && !matches!(token, Token::Gap | Token::Remark) {
            self.first_line = line;
        }
        match token {
            Token::Tag(name, value) => self.add_tag(line, canonical_name(&name), &value),
            Token::BadTag(cause) if self.has_body() => self.add_move(line, Err(cause)),
            Token::BadTag(cause) => self.fail(cause.at(line)),
            Token::CutTag => {
                self.add(line, Token::BadTag(Cause::Unclosed("tag")));
                self.is_cut_off = true;
            }
            Token::Title(title) => self.add_title(line, &title),
            Token::Remark => self.drops_text = true,
            Token::Start(setup) => {
                self.has_start = true;
                self.start = setup.map_err(|cause| self.fail(cause.at(line))).ok();
            }
            Token::Comment(comment) => self.remarks().annotation.add_comment(&one_line(&comment)),
            Token::Variation(text) => self.remarks().variations.push(text),
            Token::Word(word) => self.add_word(line, word),
            Token::BadWord(cause) => {
                // Plain chess needs no `Variant` tag.
                if self.moves.is_empty() && self.is_tagged_as_chess() {
                    self.add_tag(line, "Variant", "Chess");
                }
                self.add_move(line, Err(cause));
            }
            Token::CutOff(cause) => {
                self.add_move(line, Err(cause));
                self.is_cut_off = true;
            }
            Token::Gap => self.has_gap = true,
        }
    }

    fn is_tagged_as_chess(&self) -> bool {
        ["White", "Black", "Variant"].map(|name| self.tags.get(name).is_some())
            == [true, true, false]
    }

    fn fail(&mut self, error: ReadError) {
        self.error.get_or_insert(error);
    }

    fn add_tag(&mut self, line: usize, name: &str, value: &str) {
        if self.tags.iter().count() == MAX_TAGS {
            return self.fail(Cause::TooMany("tags in a game", MAX_TAGS).at(line));
        }
        self.drops_text |= self.tags.known(name).is_some_and(|old| old != value);
        self.tags.set(name, value);
        if name == "Variant" {
            self.is_foreign = named_rules(value).is_err();
        }
    }

    fn add_title(&mut self, line: usize, title: &str) {
        if self.notes.len() < MAX_TITLE_NOTES {
            self.notes.push(Note::new(line, format!("{} is taken for a title", quoted(title))));
        }
        self.title.extend((!self.title.is_empty()).then_some(' '));
        self.title.push_str(title);
    }

    fn add_word(&mut self, line: usize, word: Word) {
        match word {
            Word::Move(spelling) => self.add_move(line, Ok(spelling)),
            Word::MoveNumber(number) => self.add_number(line, number),
            Word::Captured(seeds) => {
                self.moves.last_mut().into_iter().for_each(|last| last.captured = Some(seeds));
            }
            Word::Mark(mark) => self.remarks().annotation.add_mark(mark),
            Word::Result(result) => match self.dashed_pits(&result) {
                Some(pits) => {
                    pits.into_iter().for_each(|it| self.add_move(line, Ok(Spelling::Number(it))))
                }
                None => (self.result, self.has_gap) = (Some(result), false),
            },
            Word::Filler => {}
        }
    }

    /// A score sheet may join two numbered pits as a result is joined: `1. 6-2`.
    fn dashed_pits(&self, text: &str) -> Option<[u16; 2]> {
        let (south, north) = text.split_once('-').filter(|_| self.awaits_move)?;
        let pits = [south.parse().ok()?, north.parse().ok()?];
        let are_pits = pits.iter().all(|&pit| usize::from(pit) <= 2 * ROW_PITS);
        let is_numeric =
            self.moves.last().map_or(pits[0] + pits[1] > 1, |it| it.number().is_some());
        (are_pits && is_numeric).then_some(pits)
    }

    fn add_move(&mut self, line: usize, spelling: Result<Spelling, Cause>) {
        self.awaits_move = false;
        let opens_paragraph = mem::take(&mut self.has_gap);
        self.has_paragraphs |= opens_paragraph && !self.moves.is_empty();
        if self.moves.len() < MAX_WRITTEN {
            let remarks = Remarks::default();
            self.moves.push(Written { spelling, line, captured: None, opens_paragraph, remarks });
        }
    }

    /// Each number stands for two plies, but the first only for one if North starts.
    fn add_number(&mut self, line: usize, number: u16) {
        let plies = self.moves.len();
        let (first, plies_before) = *self.first_number.get_or_insert((number, plies));
        let expected = 2 * usize::from(number.saturating_sub(first));
        let is_odd = number < self.last_number || (plies - plies_before).abs_diff(expected) > 1;
        if is_odd && !mem::replace(&mut self.has_odd_number, true) {
            let text = format!("the number {number} doesn't fit the moves before it");
            self.notes.push(Note::new(line, text));
        }
        (self.last_number, self.awaits_move) = (number, true);
    }

    fn remarks(&mut self) -> &mut Remarks {
        self.moves.last_mut().map_or(&mut self.preface, |last| &mut last.remarks)
    }

    /// Drops the numbers without a dot that count the moves. Among letters that is all of them, and
    /// among numbered pits it is a first column that counts up from 1.
    pub fn drop_move_numbers(&mut self) {
        let is_numeric = self.moves.iter().all(|m| m.number().is_some() || m.spelling.is_err());
        if is_numeric && !self.has_number_column() {
            return;
        }
        for (index, mut written) in mem::take(&mut self.moves).into_iter().enumerate() {
            match written.number().filter(|_| !is_numeric || index % 3 == 0) {
                Some(number) if self.is_next_number(number) => {
                    self.last_number = number;
                    self.remarks().absorb(written.remarks);
                    continue;
                }
                Some(number) => {
                    written.spelling = Err(Cause::NotAMove(quoted(&number.to_string())));
                }
                None => {}
            }
            self.moves.push(written);
        }
    }

    fn is_next_number(&self, number: u16) -> bool {
        usize::from(number).abs_diff(self.moves.len() / 2 + 1) <= 1
            || self.last_number.checked_add(1) == Some(number)
    }

    /// As on a score sheet: on each line the move's number, South's pit and North's pit.
    fn has_number_column(&self) -> bool {
        let lines: Vec<&[Written]> = self.moves.chunk_by(|a, b| a.line == b.line).collect();
        let is_entry = |(index, line): (usize, &&[Written])| {
            let is_whole = line.len() == 3 || line.len() == 2 && index + 1 == lines.len();
            is_whole && line[0].number().map(usize::from) == Some(index + 1)
        };
        self.last_number == 0 && lines.len() > 1 && lines.iter().enumerate().all(is_entry)
    }
}
