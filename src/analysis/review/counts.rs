//! A player's moves, counted: over one game or many, and by phase of the game.

use serde::{Serialize, Serializer};

use super::{Judgement, ReviewedMove};
use crate::game::Position;

/// The fewest seeds on the board in the opening, and in the middle game.
const OPENING_SEEDS: u8 = 40;
const MIDDLEGAME_SEEDS: u8 = 21;

/// Reviewed moves, counted. As JSON it has these fields, `lost_seeds` and `accuracy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MoveCounts {
    /// The moves that were reviewed.
    pub moves: usize,
    /// Those than which none was better.
    pub best_moves: usize,
    /// Those marked `?!`.
    pub inaccuracies: usize,
    /// Those marked `?`.
    pub mistakes: usize,
    /// Those marked `??`.
    pub blunders: usize,
    #[serde(rename = "lost_seeds", serialize_with = "in_seeds")]
    lost_hundredths: u64,
    accuracy: Mean,
}

/// A player's reviewed moves in all, and by the seeds that were on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayCounts {
    /// Every move.
    #[serde(flatten)]
    pub all: MoveCounts,
    /// With 40 seeds or more.
    pub opening: MoveCounts,
    /// With 21 to 39.
    pub middlegame: MoveCounts,
    /// With 20 or fewer.
    pub endgame: MoveCounts,
}

impl MoveCounts {
    /// The seeds of final lead that the moves gave up in all.
    pub fn lost_seeds(&self) -> f64 {
        self.lost_hundredths as f64 / 100.0
    }

    /// From 0 to 1: the mean over the moves that weren't forced, or `None` if there is none. A move
    /// scores 1, halved for each 15% of expected score or each 8 seeds that it gives up.
    pub fn accuracy(&self) -> Option<f64> {
        self.accuracy.get()
    }

    fn add(&mut self, reviewed: &ReviewedMove) {
        self.moves += 1;
        self.best_moves += usize::from(reviewed.was_best());
        match reviewed.judgement() {
            Some(Judgement::Inaccuracy) => self.inaccuracies += 1,
            Some(Judgement::Mistake) => self.mistakes += 1,
            Some(Judgement::Blunder) => self.blunders += 1,
            None => {}
        }
        self.lost_hundredths += (100.0 * reviewed.lost_seeds()).round() as u64;
        if let Some(accuracy) = reviewed.accuracy() {
            self.accuracy.sum += accuracy;
            self.accuracy.count += 1;
        }
    }
}

impl PlayCounts {
    /// Counts a move that was played in the position `before`.
    pub(super) fn add(&mut self, before: Position, reviewed: &ReviewedMove) {
        self.all.add(reviewed);
        match before.board().seeds() {
            OPENING_SEEDS.. => self.opening.add(reviewed),
            MIDDLEGAME_SEEDS.. => self.middlegame.add(reviewed),
            _ => self.endgame.add(reviewed),
        }
    }
}

fn in_seeds<S: Serializer>(&hundredths: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(hundredths as f64 / 100.0)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "Option<f64>")]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    /// To three places.
    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| (1000.0 * self.sum / self.count as f64).round() / 1000.0)
    }
}

impl From<Mean> for Option<f64> {
    fn from(mean: Mean) -> Self {
        mean.get()
    }
}
