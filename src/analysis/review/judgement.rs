//! How bad a move is.

use serde::Serialize;

use crate::game::Value;

/// From this expected score on, for either side, a game counts as decided.
const DECIDED: f64 = 0.85;
/// A move that leaves a game decided is marked only if it gives away so many seeds of lead.
pub(super) const MANY_SEEDS: f64 = 8.0;
/// The expected score that a move gives up to be a mistake.
pub(super) const MISTAKE: f64 = 0.15;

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

    /// That of a move with the value `played`, where `best` could be had.
    pub(super) fn of(played: Value, best: Value) -> Option<Self> {
        if played.score() >= DECIDED || (-best).score() >= DECIDED {
            return (best.lead() - played.lead() >= MANY_SEEDS).then_some(Self::Inaccuracy);
        }
        match lost_score(played, best) {
            0.3.. => Some(Self::Blunder),
            MISTAKE.. => Some(Self::Mistake),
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

pub(super) fn lost_score(played: Value, best: Value) -> f64 {
    f64::from(best.chances().points().saturating_sub(played.chances().points())) / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Wdl;

    fn judged(played: (u32, i32), best: (u32, i32)) -> Option<Judgement> {
        let [played, best] = [played, best].map(|(win, seeds)| {
            Value::estimate(100 * seeds, Wdl { win, draw: 0, loss: 1000 - win })
        });
        Judgement::of(played, best)
    }

    #[test]
    fn an_open_game_is_judged_by_its_chances() {
        let marks = [450, 420, 340, 190].map(|win| judged((win, 0), (500, 0)).map(Judgement::mark));
        assert_eq!(marks, [None, Some("?!"), Some("?"), Some("??")]);
    }

    #[test]
    fn a_decided_game_is_judged_by_many_seeds_alone() {
        assert_eq!(judged((880, 5), (990, 12)), None);
        assert_eq!(judged((10, -12), (120, -5)), None);
        assert_eq!(judged((980, 4), (990, 12)), Some(Judgement::Inaccuracy));
        assert_eq!(judged((600, 4), (990, 5)), Some(Judgement::Blunder));
    }
}
