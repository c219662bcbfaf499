//! Proven bounds as people read them: each side's seeds, and the result.

use std::{cmp::Ordering, fmt};

use serde::{Serialize, Serializer};

use super::Problem;
use crate::game::{Side, Span, Total};

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Proven {
    south_at_least: Seeds,
    north_at_least: Seeds,
    /// `None` while it is open.
    pub result: Option<Winner>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    South,
    North,
    Draw,
}

impl Proven {
    /// `bounds` are on the mover's final lead.
    pub fn new(problem: &Problem, bounds: Span) -> Self {
        let [worst, best] = [bounds.low, bounds.high].map(|lead| {
            match problem.total(lead, Side::South).cmp(&problem.total(lead, Side::North)) {
                Ordering::Greater => Winner::South,
                Ordering::Less => Winner::North,
                Ordering::Equal => Winner::Draw,
            }
        });
        Self {
            south_at_least: Seeds(problem.least_total(bounds, Side::South)),
            north_at_least: Seeds(problem.least_total(bounds, Side::North)),
            result: (worst == best).then_some(worst),
        }
    }

    pub const fn result_in_words(self) -> &'static str {
        match self.result {
            Some(Winner::South) => "South wins",
            Some(Winner::North) => "North wins",
            Some(Winner::Draw) => "a draw",
            None => "the result is open",
        }
    }
}

impl fmt::Display for Proven {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (south, north) = (self.south_at_least.0, self.north_at_least.0);
        write!(f, "South at least {south}, North at least {north}: {}", self.result_in_words())
    }
}

/// In JSON a whole number, unless it ends in a half.
#[derive(Clone, Copy)]
pub(super) struct Seeds(pub Total);

impl Serialize for Seeds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.halves() % 2 {
            0 => serializer.serialize_u8(self.0.halves() / 2),
            _ => serializer.serialize_f64(self.0.into()),
        }
    }
}
