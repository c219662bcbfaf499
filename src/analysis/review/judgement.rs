//! One move of a game, beside the best that could have been played.

use serde::Serialize;

use crate::game::{Move, Value, ValuedMove};

/// How bad a move is, by how much of the expected score it gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Judgement {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Judgement {
    pub(super) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn of(lost_score: f64) -> Option<Self> {
        match lost_score {
            0.3.. => Some(Self::Blunder),
            0.15.. => Some(Self::Mistake),
            0.07.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// As it is written after a move.
    pub const fn mark(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "Inaccuracy",
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
        }
    }
}

/// A move that was played, and the best one. Values are for the side that played it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewedMove {
    played: Value,
    best: ValuedMove,
}

impl ReviewedMove {
    /// `moves` has every legal move, best first.
    pub(super) fn new(chosen: Move, moves: &[ValuedMove]) -> Option<Self> {
        let own = moves.iter().find(|valued| valued.first() == chosen)?;
        let best = if moves[0].value.rank() > own.value.rank() { &moves[0] } else { own };
        Some(Self { played: own.value, best: best.clone() })
    }

    /// The value of the move that was played.
    pub const fn played(&self) -> Value {
        self.played
    }

    /// The best move, which is the one played if no other is better.
    pub const fn best(&self) -> &ValuedMove {
        &self.best
    }

    /// The expected score that it gave up, from 0 to 1.
    pub fn lost_score(&self) -> f64 {
        let [best, played] = [self.best.value, self.played].map(|value| value.chances().points());
        f64::from(best.saturating_sub(played)) / 1000.0
    }

    /// The seeds of final lead that it gave up.
    pub fn lost_seeds(&self) -> f64 {
        f64::from((self.best.value.hundredths() - self.played.hundredths()).max(0)) / 100.0
    }

    /// `None` for a move that is good enough.
    pub fn judgement(&self) -> Option<Judgement> {
        Judgement::of(self.lost_score())
    }

    /// Whether no move was better.
    pub fn was_best(&self) -> bool {
        self.best.value == self.played
    }
}
