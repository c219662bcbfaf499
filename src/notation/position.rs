//! Positions as text: our own strict form, the looser forms that people write, PlayStrategy's, and
//! the diagram.

use std::{array, fmt, iter, num::NonZeroU8, str::FromStr};

use super::text::{is_dash, is_quote, quoted};
use crate::game::{ALL_SEEDS, Move, PITS, Pit, Position, ROW_PITS, Rules, Side};

/// The pits, the stores and the mover.
const FIELDS: usize = PITS + 3;

/// Text that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad position {}: {cause}", quoted(.text))]
pub struct PositionError {
    text: String,
    cause: String,
}

/// Reads a position under Abapa rules; see [`Position::with_rules`].
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        parse(text).map_err(|cause| PositionError { text: text.to_owned(), cause })
    }
}

fn parse(text: &str) -> Result<Position, String> {
    let fields: Vec<&str> = text.split('-').collect();
    let [numbers @ .., mover] = <[&str; FIELDS]>::try_from(&fields[..]).map_err(|_| {
        let found = fields.len();
        format!("expected 15 fields joined by '-' (12 pits, 2 stores, S or N), found {found}")
    })?;
    if !matches!(mover, "S" | "N") {
        return Err(not_a_side(mover));
    }
    let counts = (1..).zip(numbers).map(|(number, field)| seeds(number, field));
    position(&counts.collect::<Result<Vec<_>, _>>()?, side(mover)?, Rules::Abapa)
}

/// A position from the seeds in the twelve pits and the two stores.
fn position(counts: &[u8], mover: Side, rules: Rules) -> Result<Position, String> {
    let (pits, stores) = (array::from_fn(|pit| counts[pit]), [counts[PITS], counts[PITS + 1]]);
    Position::new(pits, stores, mover, rules).map_err(|error| error.to_string())
}

fn seeds(number: usize, field: &str) -> Result<u8, String> {
    let seeds = field.parse().ok().filter(|_| !field.starts_with('+'));
    seeds.ok_or_else(|| format!("field {number} is {}, not a number of seeds", quoted(field)))
}

fn side(field: &str) -> Result<Side, String> {
    match field.to_ascii_lowercase().as_str() {
        "s" | "south" => Ok(Side::South),
        "n" | "north" => Ok(Side::North),
        _ => Err(not_a_side(field)),
    }
}

fn not_a_side(field: &str) -> String {
    format!("the side to move is {}, not S or N", quoted(field))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stores = [self.store(Side::South), self.store(Side::North)];
        for seeds in self.pits().into_iter().chain(stores) {
            write!(f, "{seeds}-")?;
        }
        self.mover().initial().fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", self.rules())
    }
}

/// A position to start from, as a person wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub position: Position,
    /// If only pits were given: the seeds put in South's and North's stores to make up 48.
    pub made_up: [u8; 2],
    pub move_number: Option<usize>,
}

impl Setup {
    /// Shares the missing seeds evenly between the stores. The pits must hold at most 48 seeds.
    pub fn level(pits: [u8; PITS], mover: Side, rules: Rules) -> Self {
        let rest = ALL_SEEDS - pits.iter().sum::<u8>();
        let made_up = [rest / 2, rest.div_ceil(2)];
        let position = Position::new(pits, made_up, mover, rules).expect("the stores make up 48");
        Self { made_up, ..position.into() }
    }

    /// Reads the position that `text` begins with, in any form, and gives the text after it too.
    pub(super) fn read(text: &str, rules: Rules) -> Result<(Self, &str), PositionError> {
        let read = match ["startpos", "start"].into_iter().find_map(|it| after_word(text, it)) {
            Some(rest) => Ok((Position::start(rules).into(), rest)),
            None if is_playstrategy(text) => read_playstrategy(text, rules),
            None => read_numbers(text, rules),
        };
        let (setup, rest) = read.map_err(|cause| PositionError { text: text.to_owned(), cause })?;
        // The protocol has this word before the moves.
        Ok((setup, rest.trim_start().strip_prefix("moves").unwrap_or(rest)))
    }
}

impl From<Position> for Setup {
    fn from(position: Position) -> Self {
        Self { position, made_up: [0; 2], move_number: None }
    }
}

/// Whether a line can only be meant to begin with a position, sound or not.
pub(super) fn is_surely_position(line: &str) -> bool {
    let (word, mut fields) = (first_word(line), Fields::of(line));
    let has_numbers = iter::from_fn(|| fields.number()).take(FIELDS).count() > 0;
    word == "startpos"
        || is_playstrategy(line)
        || has_numbers && (side(fields.next()).is_ok() || word.matches(is_dash).count() >= PITS - 1)
}

/// The numbers that a line begins with, which may be seeds or moves.
pub(super) fn leading_numbers(line: &str) -> impl Iterator<Item = usize> {
    let mut fields = Fields::of(line);
    iter::from_fn(move || fields.number()?.parse().ok())
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| c.is_whitespace() || matches!(c, ';' | '#')).next().unwrap_or("")
}

/// What follows `word`, if that is the first word of `text`.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_prefix(word).filter(|rest| first_word(rest).is_empty())
}

/// Text that is taken a field at a time.
#[derive(Clone, Copy)]
struct Fields<'a> {
    rest: &'a str,
    /// Whether a semicolon parts the first two fields. If not, one begins a remark.
    has_semicolons: bool,
}

impl<'a> Fields<'a> {
    fn of(text: &'a str) -> Self {
        let after_first = text.trim_start_matches(|c: char| c.is_ascii_digit());
        Self {
            rest: text,
            has_semicolons: after_first.trim_start_matches(is_padding).starts_with(';'),
        }
    }

    /// The next field. It is empty between two separators, and at the end.
    fn next(&mut self) -> &'a str {
        let is_separator = |c| c == ',' || is_dash(c) || c == ';' && self.has_semicolons;
        let text = self.rest.trim_start_matches(is_padding);
        let text = text.strip_prefix(is_separator).unwrap_or(text).trim_start_matches(is_padding);
        let end = text.find(|c| is_separator(c) || is_padding(c) || matches!(c, ';' | '#'));
        let field;
        (field, self.rest) = text.split_at(end.unwrap_or(text.len()));
        field
    }

    /// Takes the next field only if it is all digits.
    fn number(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        let field = ahead.next();
        let is_number = !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
        *self = is_number.then_some(ahead)?;
        Some(field)
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || is_quote(c)
}

/// Our own form with any separators, or the pits alone.
fn read_numbers(text: &str, rules: Rules) -> Result<(Setup, &str), String> {
    let (mut fields, mut counts, mut after_pits) =
        (Fields::of(text), Vec::with_capacity(FIELDS), "");
    while let Some(field) = fields.number() {
        counts.push(seeds(counts.len() + 1, field)?);
        after_pits = if counts.len() == PITS { fields.rest } else { after_pits };
    }
    let next = fields.next();
    // The pits alone may be the first column of a table, with numbers in the next.
    let is_column =
        after_pits.starts_with('\t') && text.find('\t') == Some(text.len() - after_pits.len());
    let (mover, rest) = match (counts.len(), side(next)) {
        (PITS, Ok(mover)) => (mover, fields.rest),
        (count, Err(_)) if count == PITS || is_column => (Side::South, after_pits),
        (count, mover) if count == PITS + 2 => {
            return Ok((position(&counts, mover?, rules)?.into(), fields.rest));
        }
        (count, mover) => {
            if count < PITS + 2 && mover.is_err() && !fields.rest.is_empty() {
                seeds(count + 1, next)?;
            }
            return Err(format!(
                "expected 12 pits, 2 stores and S or N, but it begins with {count} numbers"
            ));
        }
    };
    let pits = array::from_fn(|pit| counts[pit]);
    match pits.into_iter().map(u32::from).sum::<u32>() {
        seeds if seeds > ALL_SEEDS.into() => {
            Err(format!("the pits hold {seeds} seeds, more than 48"))
        }
        _ => Ok((Setup::level(pits, mover, rules), rest)),
    }
}

/// Whether the first word of `text` is meant as a board in PlayStrategy's form.
fn is_playstrategy(text: &str) -> bool {
    let rest = text.trim_start_matches(|c| matches!(c, '0'..='9' | 'S' | 's' | ',' | '/'));
    let board = &text[..text.len() - rest.len()];
    board.matches('/').count() == 1
        && board.contains(['S', 's', '6'])
        && first_word(rest).is_empty()
}

fn read_playstrategy(text: &str, rules: Rules) -> Result<(Setup, &str), String> {
    let (north, south) = first_word(text).split_once('/').unwrap_or_default();
    let (mut north, south) = (read_row(north)?, read_row(south)?);
    north.reverse();
    let mut fields = Fields { rest: &text[first_word(text).len()..], has_semicolons: false };
    let stores = [seeds(2, fields.next())?, seeds(3, fields.next())?];
    let mover = side(fields.next())?;
    let move_number = fields.number().and_then(|number| number.parse().ok());
    // A finished position may count its last seeds both on the board and in the stores.
    let is_finished = stores[0].checked_add(stores[1]) == Some(ALL_SEEDS);
    let pits = if is_finished { vec![0; PITS] } else { [south, north].concat() };
    let position = position(&[&pits[..], &stores].concat(), mover, rules)?;
    Ok((Setup { move_number, ..position.into() }, fields.rest))
}

/// `4S` is a pit of four seeds, and a bare digit a run of empty pits.
fn read_row(row: &str) -> Result<[u8; ROW_PITS], String> {
    let pits =
        row.split(',').take(ROW_PITS + 1).map(|field| match field.strip_suffix(['S', 's']) {
            Some(seeds) => Some(vec![seeds.parse().ok()?]),
            None => Some(vec![0; field.parse::<NonZeroU8>().ok()?.get().into()]),
        });
    let pits = pits.collect::<Option<Vec<_>>>().and_then(|runs| runs.concat().try_into().ok());
    pits.ok_or_else(|| format!("{} is not a row of six pits, such as 4S,2,1S,12S,1", quoted(row)))
}

/// Displays a position, and its move number, as PlayStrategy does.
pub(crate) struct SiteFen(pub Position, pub usize);

impl fmt::Display for SiteFen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(position, number) = self;
        let [south, mut north] = Side::ALL.map(|side| position.row(side).pits());
        north.reverse();
        let [north, south] = [north, south].map(|pits| {
            let runs = pits.chunk_by(|a, b| *a == 0 && *b == 0).map(|run| match run[0] {
                0 => run.len().to_string(),
                seeds => format!("{seeds}S"),
            });
            runs.collect::<Vec<_>>().join(",")
        });
        let stores = Side::ALL.map(|side| position.store(side));
        let mover = position.mover().initial();
        write!(f, "{north}/{south} {} {} {mover} {number}", stores[0], stores[1])
    }
}

const RULE: &str = "+----+----+----+----+----+----+";

/// Draws a position as South sees it. The text has no empty line, which Aualé would take for
/// the engine's exit.
pub(crate) struct Diagram(pub Position);

impl Diagram {
    /// `paint` gets each pit with the text of its cell, and may wrap that in colour.
    pub fn painted(&self, paint: impl Fn(Move, String) -> String) -> String {
        let row = |side: Side| {
            let mut cells = Pit::ALL.map(|pit| {
                let cell = format!(" {:>2} ", self.0.row(side).seeds_in(pit));
                format!("|{}", paint(Move::new(side, pit), cell))
            });
            if side == Side::North {
                cells.reverse();
            }
            let turn = if side == self.0.mover() { ", to move" } else { "" };
            format!("{}|  {side}: {}{turn}\n{RULE}", cells.concat(), self.0.store(side))
        };
        let (north, south) = (row(Side::North), row(Side::South));
        format!(
            "   f    e    d    c    b    a\n{RULE}\n{north}\n{south}\n   A    B    C    D    E    F"
        )
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.painted(|_, cell| cell))
    }
}

impl Position {
    /// The board drawn in text, as South sees it.
    pub fn diagram(self) -> String {
        Diagram(self).to_string()
    }
}
