//! One game's text, gathered but not yet played.

use std::collections::BTreeMap;

use super::{
    Fault, MAX_TAGS, ReadError, Setup,
    lexer::Token,
    words::{Spelling, Word},
};
use crate::notation::{Annotation, Tags, quoted};

/// Those that mean something here, and so are recognised in any case.
const KNOWN_TAGS: [&str; 7] = ["FEN", "Variant", "Result", "South", "North", "P1", "P2"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Written {
    pub spelling: Spelling,
    pub line: u32,
    pub captured: Option<u16>,
    /// Whether an empty line comes before it.
    pub opens_paragraph: bool,
}

#[derive(Debug, Default)]
pub(super) struct Draft<'a> {
    pub first_line: u32,
    pub tags: Tags,
    pub titles: Vec<(u32, &'a str)>,
    pub start: Option<Setup>,
    pub moves: Vec<Written>,
    /// By index in `moves`.
    pub annotations: BTreeMap<usize, Annotation>,
    /// Comments before the first move.
    pub preface: Annotation,
    pub result: Option<&'a str>,
    /// The first move number, and the moves that came before it.
    pub first_number: Option<(u16, usize)>,
    pub last_number: u16,
    /// The first move number that doesn't fit the moves, after its line.
    pub odd_number: Option<(u32, u16)>,
    has_gap: bool,
}

impl<'a> Draft<'a> {
    /// Whether `token` belongs to the next game.
    pub fn is_ended_by(&self, token: &Token<'_>) -> bool {
        let has_body = !self.moves.is_empty() || self.result.is_some();
        match token {
            Token::Tag(name, _) => has_body || self.has_gap && self.tags.get(name).is_some(),
            Token::Title(_) => has_body,
            Token::Start(_) => has_body || self.start.is_some(),
            Token::Word(Word::MoveNumber(1)) if self.moves.len() > 1 => true,
            Token::Word(Word::MoveNumber(_) | Word::Move(_)) => self.result.is_some(),
            Token::Comment(_) => self.result.is_some() && self.has_gap,
            Token::Word(_) | Token::Gap => false,
        }
    }

    pub fn add(&mut self, line: u32, token: Token<'a>) -> Result<(), ReadError> {
        if self.first_line == 0 && token != Token::Gap {
            self.first_line = line;
        }
        match token {
            Token::Tag(..) if self.tags.iter().count() == MAX_TAGS => {
                return Err(Fault::TooMany("tags in a game", MAX_TAGS).at(line));
            }
            Token::Tag(name, value) => {
                let known = KNOWN_TAGS.iter().find(|known| known.eq_ignore_ascii_case(name));
                self.tags.set(known.unwrap_or(&name), value);
            }
            Token::Title(title) => self.titles.push((line, title)),
            Token::Start(setup) => self.start = Some(setup),
            Token::Comment(comment) => self.annotation().add_comment(comment),
            Token::Gap => self.has_gap = true,
            Token::Word(word) => self.add_word(line, word),
        }
        Ok(())
    }

    fn add_word(&mut self, line: u32, word: Word<'a>) {
        match word {
            Word::Move(spelling) => {
                let opens_paragraph = std::mem::take(&mut self.has_gap);
                self.moves.push(Written { spelling, line, captured: None, opens_paragraph });
            }
            Word::MoveNumber(number) => self.add_number(line, number),
            Word::Captured(seeds) => {
                self.moves.last_mut().into_iter().for_each(|last| last.captured = Some(seeds));
            }
            Word::Mark(mark) => self.annotation().mark = mark.chars().take(2).collect(),
            Word::Result(result) => self.result = Some(result),
            Word::Filler => {}
        }
    }

    /// Each number stands for two moves, but the first only for one if North starts.
    fn add_number(&mut self, line: u32, number: u16) {
        let plies = self.moves.len();
        let (first, plies_before) = *self.first_number.get_or_insert((number, plies));
        let expected = 2 * usize::from(number.saturating_sub(first));
        if number < self.last_number || (plies - plies_before).abs_diff(expected) > 1 {
            self.odd_number.get_or_insert((line, number));
        }
        self.last_number = number;
    }

    fn annotation(&mut self) -> &mut Annotation {
        match self.moves.len().checked_sub(1) {
            Some(last) => self.annotations.entry(last).or_default(),
            None => &mut self.preface,
        }
    }

    /// Drops the bare numbers if there are other moves, since they then count the moves.
    pub fn drop_move_numbers(&mut self) -> Result<(), ReadError> {
        let number = |written: &Written| match written.spelling {
            Spelling::Number(number) => Some(number),
            _ => None,
        };
        if self.moves.iter().all(|written| number(written).is_some()) {
            return Ok(());
        }
        let (mut kept, mut annotations) = (Vec::new(), BTreeMap::<_, Annotation>::new());
        for (index, written) in self.moves.iter().enumerate() {
            match number(written) {
                Some(n)
                    if usize::from(n).abs_diff(kept.len() / 2 + 1) > 1
                        && n != self.last_number + 1 =>
                {
                    return Err(Fault::NotAMove(quoted(&n.to_string())).at(written.line));
                }
                Some(n) => self.last_number = n,
                None => kept.push(*written),
            }
            if let Some(annotation) = self.annotations.remove(&index) {
                annotations.entry(kept.len().saturating_sub(1)).or_default().absorb(annotation);
            }
        }
        (self.moves, self.annotations) = (kept, annotations);
        Ok(())
    }
}
