//! Positions as `4-4-4-4-4-4-4-4-4-4-4-4-0-0-S`.

use std::{fmt, str::FromStr};

use super::text::quoted;
use crate::game::{Position, Rules, Side, WrongSeedCount};

const FIELDS: usize = 15;

/// Text that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad position {text}: {cause}")]
pub struct PositionError {
    text: String,
    cause: FieldError,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum FieldError {
    #[error("expected 15 fields joined by '-' (12 pits, 2 stores, S or N), found {0}")]
    Count(usize),
    #[error("field {0} is {1}, not a number of seeds")]
    Seeds(usize, String),
    #[error("the side to move is {0}, not S or N")]
    Side(String),
    #[error(transparent)]
    Sum(#[from] WrongSeedCount),
}

/// Reads a position under Abapa rules; see [`Position::with_rules`].
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        parse(text).map_err(|cause| PositionError { text: quoted(text), cause })
    }
}

fn parse(text: &str) -> Result<Position, FieldError> {
    let fields: Vec<&str> = text.split('-').collect();
    if fields.len() != FIELDS {
        return Err(FieldError::Count(fields.len()));
    }
    let mut counts = [0; FIELDS - 1];
    for (index, (count, field)) in counts.iter_mut().zip(&fields).enumerate() {
        let seeds = field.parse().ok().filter(|_| !field.starts_with('+'));
        *count = seeds.ok_or_else(|| FieldError::Seeds(index + 1, quoted(field)))?;
    }
    let mover = match fields[FIELDS - 1] {
        "S" => Side::South,
        "N" => Side::North,
        other => return Err(FieldError::Side(quoted(other))),
    };
    let [pits @ .., south, north] = counts;
    Ok(Position::new(pits, [south, north], mover, Rules::Abapa)?)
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
