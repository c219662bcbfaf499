//! The result that a record states, beside the one that our rules give.

use std::{cmp::Ordering, fmt};

use super::{record::Record, tags::Tags};
use crate::game::{Ending, Game, Outcome, Side};

/// The `Winner` tag of a draw.
pub(super) const NO_WINNER: &str = "-";

/// A result as the tags state it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RecordedResult {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// South's and North's seeds.
    pub score: Option<[f64; 2]>,
}

impl RecordedResult {
    pub(super) fn of(tags: &Tags) -> Option<Self> {
        let score = tags.get("Result").and_then(scores);
        let winner = match tags.get("Winner") {
            Some("South") => Some(Side::South),
            Some("North") => Some(Side::North),
            Some(NO_WINNER) => None,
            _ => winner(score?),
        };
        Some(Self { winner, score })
    }

    fn agrees_with(self, outcome: Outcome) -> bool {
        let totals = [Side::South, Side::North].map(|side| f64::from(outcome.total(side)));
        self.winner == outcome.winner() && self.score.is_none_or(|score| score == totals)
    }
}

impl fmt::Display for RecordedResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "a win for {winner}")?,
            None => f.write_str("a draw")?,
        }
        self.score.map_or(Ok(()), |[south, north]| write!(f, " ({south}-{north})"))
    }
}

/// The two numbers of `25-23`, `1-0` or `1/2-1/2`.
pub(super) fn scores(result: &str) -> Option<[f64; 2]> {
    let score = |text: &str| match text {
        "1/2" | "½" => Some(0.5),
        _ => text.parse().ok().filter(|score: &f64| score.is_finite()),
    };
    let (south, north) = result.split_once(['-', '–'])?;
    Some([score(south)?, score(north)?])
}

pub(super) fn winner([south, north]: [f64; 2]) -> Option<Side> {
    match south.total_cmp(&north) {
        Ordering::Greater => Some(Side::South),
        Ordering::Less => Some(Side::North),
        Ordering::Equal => None,
    }
}

impl Record {
    pub(crate) fn recorded_result(&self) -> Option<RecordedResult> {
        RecordedResult::of(&self.tags)
    }

    /// If our rules end the game with another result than the recorded one: both, and why.
    pub(crate) fn dispute(&self) -> Option<String> {
        let (game, recorded) = (self.game(), self.recorded_result()?);
        let (plies, ours) = game.first_end().filter(|&(_, ours)| !recorded.agrees_with(ours))?;
        let sides = [Side::South, Side::North];
        let end = game.positions()[plies];
        let with_rows = sides.map(|side| f64::from(end.store(side) + end.row(side).seeds()));
        let starved = sides.into_iter().find(|&side| end.row(side).is_empty());
        let went_on = plies < game.moves().len();
        let why = match (ours.ending(), starved) {
            (Ending::Repetition, Some(side)) if went_on => &format!(
                "the board recurred while {side}'s row was empty, and some sites, such as \
                 PlayStrategy, play on there"
            ),
            (Ending::Repetition, _) if went_on => "play went on after the board first recurred",
            _ if went_on => "play went on after a store had passed 24",
            _ if recorded.score == Some(with_rows) => {
                "the record adds each row to its store, where our rules do not"
            }
            _ => {
                "the moves do not give the recorded result, so it is wrong or was decided off the board"
            }
        };
        let ending = ours.ending().cause();
        Some(format!(
            "the record gives {recorded}, but by our rules the game ended {ours} by {ending} after \
             move {plies}: {why}"
        ))
    }
}

/// If moves follow the game's end: the index of the first, and a remark on it.
pub(crate) fn played_on(game: &Game) -> Option<(usize, String)> {
    let (plies, outcome) = game.first_end().filter(|&(plies, _)| plies < game.moves().len())?;
    let ending = outcome.ending().cause();
    Some((
        plies,
        format!("play goes on, though the game ended {outcome} by {ending} after move {plies}"),
    ))
}
