//! Positions as people write them: ours with any separators, the pits alone, or PlayStrategy's.

use super::{
    error::{Cause, SetupError},
    words::QUOTES,
};
use crate::{
    game::{ALL_SEEDS, Position, ROW_PITS, Rules, Side},
    notation::text::quoted,
};

const PITS: usize = 2 * ROW_PITS;
const SEPARATORS: [char; 6] = ['-', ',', ';', '–', '—', '−'];

/// A position to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub position: Position,
    /// If only pits were given: the seeds put in South's and North's stores to make up 48.
    pub made_up: [u8; 2],
}

impl Setup {
    /// Stores as level as can be. The pits must hold at most 48 seeds.
    pub fn level(pits: [u8; PITS], mover: Side, rules: Rules) -> Self {
        let rest = ALL_SEEDS - pits.iter().sum::<u8>();
        let made_up = [rest / 2, rest.div_ceil(2)];
        let position = Position::new(pits, made_up, mover, rules).expect("the stores make up 48");
        Self { position, made_up }
    }

    /// Whether a line of a game file is meant as a position. Twelve numbers could be the pits or
    /// twelve moves, so `are_moves` is asked about them.
    pub(super) fn is_meant(line: &str, are_moves: impl FnOnce(&[u16]) -> bool) -> bool {
        let mut fields = Fields(line);
        let numbers = std::iter::from_fn(|| fields.number()).take(PITS + 3);
        let numbers: Vec<u16> = numbers.map(|number| number.parse().unwrap_or(u16::MAX)).collect();
        let is_dashed = first_word(line).matches('-').count() >= PITS - 1;
        is_playstrategy(line)
            || !numbers.is_empty() && (is_dashed || side(fields.next()).is_ok())
            || numbers.len() == PITS && !are_moves(&numbers)
    }

    /// Whether a line has a number for every pit, as no title does.
    pub(super) fn is_resembled_by(line: &str) -> bool {
        let numbers = line.split(|c: char| !c.is_ascii_digit());
        let counts = numbers.filter_map(|number| number.parse::<u8>().ok()).map(usize::from);
        counts.clone().count() >= PITS && counts.take(PITS).sum::<usize>() <= ALL_SEEDS.into()
    }

    /// Whether text is nothing but numbers and spaces, and yet has no number for every pit.
    pub(super) fn is_too_few_numbers(text: &str) -> bool {
        let words = text.split_whitespace();
        words.clone().count() < PITS && words.clone().all(|word| word.parse::<u8>().is_ok())
    }

    /// Gives what follows the position too. Text that begins with no position means the start.
    pub(super) fn read(text: &str, rules: Rules) -> Result<(Self, &str), Cause> {
        let text = text.trim_start().trim_start_matches(QUOTES);
        let text = without_word(without_word(text, "position"), "fen");
        let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let read = if is_playstrategy(text) {
            read_playstrategy(text, rules)
        } else if after_digits.len() < text.len() && !after_digits.starts_with('.') {
            read_ours(text, rules)
        } else {
            Ok((
                Position::start(rules).into(),
                without_word(without_word(text, "startpos"), "start"),
            ))
        };
        let (setup, rest) = read.map_err(|error| Cause::Position(quoted(text), error))?;
        Ok((setup, without_word(rest.trim_start(), "moves")))
    }
}

impl From<Position> for Setup {
    fn from(position: Position) -> Self {
        Self { position, made_up: [0; 2] }
    }
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or("")
}

fn without_word<'a>(text: &'a str, word: &str) -> &'a str {
    if first_word(text) == word { text.trim_start()[word.len()..].trim_start() } else { text }
}

/// Text that is taken a field at a time.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    /// Empty between two separators, and at the end.
    fn next(&mut self) -> &'a str {
        let is_end = |c: char| c.is_whitespace() || SEPARATORS.contains(&c) || QUOTES.contains(&c);
        let (field, rest) = self.0.split_at(self.0.find(is_end).unwrap_or(self.0.len()));
        let rest = rest.trim_start_matches(QUOTES);
        self.0 = rest.trim_start().strip_prefix(SEPARATORS).unwrap_or(rest).trim_start();
        field
    }

    /// Takes the next field only if it is all digits.
    fn number(&mut self) -> Option<&'a str> {
        let mut ahead = Self(self.0);
        let field = ahead.next();
        let is_number = !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| *self = ahead).map(|()| field)
    }
}

fn side(field: &str) -> Result<Side, SetupError> {
    match field.to_ascii_lowercase().as_str() {
        "s" | "south" => Ok(Side::South),
        "n" | "north" => Ok(Side::North),
        _ => Err(SetupError::Side(quoted(field))),
    }
}

fn seeds(number: usize, field: &str) -> Result<u8, SetupError> {
    field.parse().map_err(|_| SetupError::Seeds(number, quoted(field)))
}

fn read_ours(text: &str, rules: Rules) -> Result<(Setup, &str), SetupError> {
    let mut fields = Fields(text);
    let numbers = (1..).map_while(|number| Some(seeds(number, fields.number()?)));
    let counts = numbers.collect::<Result<Vec<u8>, SetupError>>()?;
    if let Ok([pits @ .., south, north]) = <[u8; PITS + 2]>::try_from(&counts[..]) {
        let position = Position::new(pits, [south, north], side(fields.next())?, rules)?;
        return Ok((position.into(), fields.0));
    }
    let (rest, next) = (fields.0, fields.next());
    let Ok(pits) = <[u8; PITS]>::try_from(&counts[..]) else {
        let is_misprint = counts.len() < PITS + 2 && !fields.0.is_empty() && side(next).is_err();
        let misprint = is_misprint.then(|| SetupError::Seeds(counts.len() + 1, quoted(next)));
        return Err(misprint.unwrap_or(SetupError::Count(counts.len())));
    };
    match pits.into_iter().map(u32::from).sum() {
        seeds if seeds > u32::from(ALL_SEEDS) => Err(SetupError::TooManySeeds(seeds)),
        _ => Ok(match side(next) {
            Ok(mover) => (Setup::level(pits, mover, rules), fields.0),
            Err(_) => (Setup::level(pits, Side::South, rules), rest),
        }),
    }
}

fn is_playstrategy(text: &str) -> bool {
    let board = first_word(text);
    let is_board = board.chars().all(|c| c.is_ascii_digit() || "Ss,/".contains(c));
    is_board && board.matches('/').count() == 1 && board.contains(['S', 's', '6'])
}

fn read_playstrategy(text: &str, rules: Rules) -> Result<(Setup, &str), SetupError> {
    let (north, south) = first_word(text).split_once('/').unwrap_or_default();
    let (mut north, south) = (read_row(north)?, read_row(south)?);
    north.reverse();
    let mut fields = Fields(text[first_word(text).len()..].trim_start());
    let stores = [seeds(2, fields.next())?, seeds(3, fields.next())?];
    let mover = side(fields.next())?;
    let _move_number = fields.number();
    // A finished position may count its last seeds both on the board and in the stores.
    let is_finished = stores[0].checked_add(stores[1]) == Some(ALL_SEEDS);
    let rows = if is_finished { [[0; ROW_PITS]; 2] } else { [south, north] };
    let pits = std::array::from_fn(|pit| rows[pit / ROW_PITS][pit % ROW_PITS]);
    Ok((Position::new(pits, stores, mover, rules)?.into(), fields.0))
}

/// `4S` is a pit of four seeds, and a bare digit a run of empty pits.
fn read_row(row: &str) -> Result<[u8; ROW_PITS], SetupError> {
    let pits =
        row.split(',').take(ROW_PITS + 1).map(|field| match field.strip_suffix(['S', 's']) {
            Some(seeds) => Some(vec![seeds.parse().ok()?]),
            None => Some(vec![0; field.parse::<std::num::NonZeroU8>().ok()?.get().into()]),
        });
    let pits = pits.collect::<Option<Vec<_>>>().and_then(|runs| runs.concat().try_into().ok());
    pits.ok_or_else(|| SetupError::Row(quoted(row)))
}
