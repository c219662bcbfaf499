//! How hard a puzzle is, measured by how often the skill levels fail it.

use std::fmt;

use serde::Serialize;

use crate::{
    control::Control,
    endgame::Tables,
    engine::{Engine, SkillLevel},
    game::{Game, Move},
};

const MEDIUM_FROM: f64 = 4.0;
const HARD_FROM: f64 = 6.5;

/// The [difficulty](super::Puzzle::difficulty) of a puzzle in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// Below 4.
    Easy,
    /// From 4.
    Medium,
    /// From 6.5.
    Hard,
}

impl Grade {
    pub(crate) const ALL: &[Self] = &[Self::Easy, Self::Medium, Self::Hard];

    pub(super) fn of(difficulty: f64) -> Self {
        match difficulty {
            ..MEDIUM_FROM => Self::Easy,
            ..HARD_FROM => Self::Medium,
            _ => Self::Hard,
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }
}

/// `easy`, `medium` or `hard`.
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How many of the weakened levels can be expected to miss one of the solution's only moves, to a
/// tenth. Like a person, they have no tables.
pub(super) fn difficulty(
    engine: &mut Engine,
    solution: &Game,
    accepted: &[Vec<Move>],
    control: &Control,
) -> f64 {
    let rules = solution.start().rules();
    let tables = engine.tables(rules);
    engine.set_tables(Tables::empty(rules));
    let chance_to_solve = |level| -> f64 {
        let turns = (0..).step_by(2).zip(accepted).filter(|(_, moves)| moves.len() == 1);
        turns
            .map(|(ply, only)| engine.chance_to_play(level, &solution.after(ply), only[0], control))
            .product()
    };
    let failures: f64 =
        SkillLevel::weakened().map(chance_to_solve).map(|chance| 1.0 - chance).sum();
    engine.set_tables(tables);
    (10.0 * failures).round() / 10.0
}
