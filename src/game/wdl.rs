//! Results from one player's side, and their chances.

use std::{cmp::Ordering, fmt, ops::Neg};

use serde::{Deserialize, Serialize};

use super::{Lead, Rules, Span};

/// How a game ends for one of its players. The better result is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    /// Fewer than 24 seeds.
    Loss,
    /// Exactly 24 seeds.
    Draw,
    /// More than 24 seeds.
    Win,
}

impl GameResult {
    pub(crate) fn of(final_lead: Lead) -> Self {
        match final_lead.0.cmp(&0) {
            Ordering::Less => Self::Loss,
            Ordering::Equal => Self::Draw,
            Ordering::Greater => Self::Win,
        }
    }

    /// The final leads that give this result.
    pub(crate) fn leads(self, rules: Rules) -> Span {
        let wins = Span { low: Lead::step(rules), ..Span::ANY };
        match self {
            Self::Loss => -wins,
            Self::Draw => Span::exactly(Lead(0)),
            Self::Win => wins,
        }
    }
}

/// `win`, `draw` or `loss`.
impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

/// The chances of a win, a draw and a loss, in thousandths that add up to 1000.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wdl {
    /// The chance that the mover wins.
    pub win: u32,
    /// The chance of a draw.
    pub draw: u32,
    /// The chance that the mover loses.
    pub loss: u32,
}

impl Wdl {
    pub(crate) const fn certain(result: GameResult) -> Self {
        match result {
            GameResult::Loss => Self { win: 0, draw: 0, loss: 1000 },
            GameResult::Draw => Self { win: 0, draw: 1000, loss: 0 },
            GameResult::Win => Self { win: 1000, draw: 0, loss: 0 },
        }
    }

    pub(crate) fn likeliest(self) -> GameResult {
        let chances = [
            (self.loss, GameResult::Loss),
            (self.draw, GameResult::Draw),
            (self.win, GameResult::Win),
        ];
        chances.into_iter().fold(chances[0], Ord::max).1
    }

    /// The expected score in thousandths, a draw counting half.
    pub(crate) const fn points(self) -> u32 {
        self.win + self.draw / 2
    }

    /// How far that is from level.
    pub(crate) const fn tilt(self) -> u32 {
        self.points().abs_diff(500)
    }

    /// The same expected score, with any chance of a draw above `most` shared out evenly.
    pub(crate) const fn with_draws_up_to(self, most: u32) -> Self {
        let half = self.draw.saturating_sub(most) / 2;
        Self { win: self.win + half, draw: self.draw - 2 * half, loss: self.loss + half }
    }

    /// Takes a thousandth off a certainty, which is kept for proven results.
    pub(crate) const fn short_of_certain(self) -> Self {
        match self {
            Self { win: 1000, .. } => Self { win: 999, draw: 1, loss: 0 },
            Self { draw: 1000, .. } => Self { win: 1, draw: 998, loss: 1 },
            Self { loss: 1000, .. } => Self { win: 0, draw: 1, loss: 999 },
            _ => self,
        }
    }
}

/// The same chances for the other side.
impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        Self { win: self.loss, loss: self.win, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capping_the_draws_keeps_the_expected_score() {
        let wdl = Wdl { win: 10, draw: 990, loss: 0 };
        assert_eq!(wdl.with_draws_up_to(940), Wdl { win: 35, draw: 940, loss: 25 });
        assert_eq!(wdl.with_draws_up_to(1000), wdl);
    }
}
