//! A move beside the best that could have been played: how bad it is, and a player's counts of that.

use std::{
    cmp::{self, Reverse},
    iter,
};

use serde::{Serialize, Serializer};
use strum::{Display, EnumString};

use crate::game::{Certainty, Game, Move, Position, Source, Value, ValuedMove};

/// Expected scores that are within so many thousandths are level, and seeds decide between them.
const LEVEL: u32 = 20;
/// From this expected score on, for either side, a game counts as decided.
const DECIDED: f64 = 0.85;
/// A move that leaves a game decided is marked only if it gives away so many seeds of lead.
const MANY_SEEDS: f64 = 8.0;
/// The expected score that a move gives up to be a mistake.
const MISTAKE: f64 = 0.15;
/// The fewest seeds on the board in the opening, and in the middle game.
const OPENING_SEEDS: u8 = 40;
const MIDDLEGAME_SEEDS: u8 = 21;

/// A move that was played, and the best one. Values are for the side that played it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewedMove {
    moves: Vec<ValuedMove>,
    /// Indices of `moves`.
    played: usize,
    best: usize,
    pub(super) is_imposed: bool,
}

impl ReviewedMove {
    /// Compares `chosen` with the rest of `moves`, which has every legal move of `game`.
    pub(crate) fn judge(game: &Game, chosen: Move, mut moves: Vec<ValuedMove>) -> Option<Self> {
        moves.sort_by_key(|valued| Reverse(valued.value.rank()));
        let played = moves.iter().position(|valued| valued.first() == chosen)?;
        let mut after = game.clone();
        let winner = after.play(chosen).ok().and_then(|()| after.outcome()?.winner());
        // No move betters one that wins outright, however many seeds it might have led to.
        let better = better_than(&moves, played).filter(|_| winner != Some(chosen.side()));
        Some(Self { moves, played, best: better.unwrap_or(played), is_imposed: false })
    }

    /// Gives the move that led to this position the value of the best reply. The position had a
    /// whole search to itself, so only what is proven of `earlier` is better founded.
    pub(super) fn carry_back(&self, earlier: &mut ValuedMove) {
        let (own, best) = (earlier.value, self.best());
        let position = best.value.among(self.moves.iter().map(|valued| Some(valued.value)));
        // Another reply's proven draw says nothing of the chances of one that plays for more.
        let later = -if position.result().is_some() { position } else { best.value.among([None]) };
        if own.certainty() == Certainty::Exact || later.proven().meet(own.proven()).is_none() {
            return;
        }
        let value = later.narrowed(own.proven());
        let source = match (own.source(), later.source()) {
            (Source::Tables, _) => Source::Tables,
            (_, Source::Book) => Source::Book,
            _ if value.certainty() == Certainty::Exact => Source::Proof,
            _ => Source::Search,
        };
        let pv = iter::once(earlier.first()).chain(best.pv.iter().copied()).collect();
        *earlier = ValuedMove { value: value.with_source(source), pv, depth: best.depth + 1 };
    }

    /// The legal moves, with estimates that agree with the move that led here, or `None` if they do
    /// already. `earlier` can differ only by a proof. That says what the position is worth but not
    /// by which move, so the best one is expected to reach it, and is proven no more than before.
    pub(super) fn moves_after(&self, earlier: Value) -> Option<Vec<ValuedMove>> {
        let (due, best) = (-earlier, self.best().value);
        let expecting = |own: Value, hundredths, chances| {
            Value::estimate(hundredths, chances).within(own.proven()).with_source(own.source())
        };
        let new_best =
            Some(expecting(best, due.hundredths(), due.chances())).filter(|it| *it != best)?;
        let mut moves = self.moves.clone();
        for ValuedMove { value, .. } in &mut moves {
            let worse = cmp::min_by_key(due.chances(), value.chances(), |chances| chances.points());
            *value = expecting(*value, value.hundredths().min(due.hundredths()), worse);
        }
        moves[self.best].value = new_best;
        Some(moves)
    }

    /// Whether a match's opening dictated the move. Then it has a value, but costs its player
    /// nothing, gets no mark, and is left out of all counts.
    pub const fn is_imposed(&self) -> bool {
        self.is_imposed
    }

    /// Every legal move, by its chances and then by its lead.
    pub fn moves(&self) -> &[ValuedMove] {
        &self.moves
    }

    /// The value of the move that was played.
    pub fn played(&self) -> Value {
        self.moves[self.played].value
    }

    /// The best move, which is the one played if no other is better. Another never has worse
    /// chances, and where the chances are level it has the greater lead.
    pub fn best(&self) -> &ValuedMove {
        &self.moves[self.best]
    }

    /// The value that its player could have had.
    fn attainable(&self) -> Value {
        if self.is_imposed { self.played() } else { self.best().value }
    }

    /// The expected score that it gave up, from 0 to 1.
    pub fn lost_score(&self) -> f64 {
        lost_score(self.played(), self.attainable())
    }

    /// The seeds of final lead that it gave up.
    pub fn lost_seeds(&self) -> f64 {
        f64::from((self.attainable().hundredths() - self.played().hundredths()).max(0)) / 100.0
    }

    /// `None` for a move that is good enough.
    pub fn judgement(&self) -> Option<Judgement> {
        Judgement::of(self.played(), self.attainable())
    }

    /// Whether no move was better.
    pub fn was_best(&self) -> bool {
        self.best == self.played
    }
}

/// The index of the best of those `moves` that are better than the one with the index `played`.
fn better_than(moves: &[ValuedMove], played: usize) -> Option<usize> {
    let (own, points) = (moves[played].value, |value: Value| value.chances().points());
    let is_better = |&(_, other): &(usize, Value)| {
        let gain = points(other).checked_sub(points(own));
        gain.is_some_and(|gain| gain > LEVEL || other.hundredths() > own.hundredths())
    };
    let better = moves.iter().map(ValuedMove::value).enumerate().filter(is_better);
    let most = better.clone().map(|(_, value)| points(value)).max()?;
    let level = better.filter(|&(_, value)| points(value) + LEVEL >= most);
    level.min_by_key(|(_, value)| Reverse(value.hundredths())).map(|(index, _)| index)
}

/// How bad a move is, by how much of the expected score it gives up.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display, EnumString,
)]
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
    /// The judgement of a move that is worth `played`, where `best` could be had.
    fn of(played: Value, best: Value) -> Option<Self> {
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
}

fn lost_score(played: Value, best: Value) -> f64 {
    f64::from(best.chances().points().saturating_sub(played.chances().points())) / 1000.0
}

/// Reviewed moves, counted. As JSON it has these fields, `lost_seeds` and `accuracy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MoveCounts {
    /// The moves that were reviewed.
    pub moves: usize,
    /// Those that no other move betters.
    pub best_moves: usize,
    /// Those marked `?!`.
    pub inaccuracies: usize,
    /// Those marked `?`.
    pub mistakes: usize,
    /// Those marked `??`.
    pub blunders: usize,
    #[serde(rename = "lost_seeds", serialize_with = "in_seeds")]
    lost_hundredths: u64,
    #[serde(serialize_with = "as_mean")]
    accuracy: (f64, u32),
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
        mean(self.accuracy)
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
        // A forced move says nothing of its player.
        if reviewed.moves.len() > 1 {
            let halvings =
                (reviewed.lost_score() / MISTAKE).max(reviewed.lost_seeds() / MANY_SEEDS);
            self.accuracy = (self.accuracy.0 + (-halvings).exp2(), self.accuracy.1 + 1);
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

/// Of a sum and its count, to three places.
fn mean((sum, count): (f64, u32)) -> Option<f64> {
    (count > 0).then(|| (1000.0 * sum / f64::from(count)).round() / 1000.0)
}

fn as_mean<S: Serializer>(&sum: &(f64, u32), serializer: S) -> Result<S::Ok, S::Error> {
    mean(sum).serialize(serializer)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Lead, Rules, Wdl};

    fn valued(letter: char, win: u32, seeds: i32) -> ValuedMove {
        let value = Value::estimate(100 * seeds, Wdl { win, draw: 0, loss: 1000 - win });
        ValuedMove::new(value, vec![Move::from_letter(letter).unwrap()])
    }

    /// The first of `moves` is the one played.
    fn reviewed(moves: &[ValuedMove]) -> ReviewedMove {
        let start = Game::new(Position::start(Rules::Abapa));
        ReviewedMove::judge(&start, moves[0].first(), moves.to_vec()).unwrap()
    }

    #[test]
    fn seeds_decide_between_level_chances() {
        let best = |moves: &[_]| reviewed(moves).best().first().letter();
        assert_eq!(best(&[valued('A', 980, 12), valued('B', 990, 4)]), 'A');
        assert_eq!(best(&[valued('A', 980, 4), valued('B', 980, 12)]), 'B');
        assert_eq!(best(&[valued('A', 980, 4), valued('B', 970, 12)]), 'A');
        assert_eq!(best(&[valued('A', 400, 0), valued('B', 700, 1), valued('C', 690, 3)]), 'C');
    }

    #[test]
    fn a_refutation_that_the_next_position_finds_counts_against_the_move() {
        for source in [Source::Search, Source::Book] {
            let mut moves = [valued('A', 600, 1), valued('B', 500, 0)];
            moves[0].value = moves[0].value.with_source(source);
            assert!(reviewed(&moves).was_best());
            reviewed(&[valued('a', 300, -1), valued('b', 950, 6)]).carry_back(&mut moves[0]);
            let seen = reviewed(&moves);
            assert_eq!((seen.played().lead(), seen.judgement()), (-6.0, Some(Judgement::Blunder)));
            assert_eq!(moves[0].pv().iter().map(|m| m.letter()).collect::<String>(), "Ab");
        }
    }

    #[test]
    fn the_best_reply_is_expected_to_reach_a_proven_result_and_proves_nothing() {
        let replies = reviewed(&[valued('A', 700, 1), valued('B', 300, -1)]);
        let agreed = |earlier: Value| replies.moves_after(earlier).map(|moves| reviewed(&moves));
        assert_eq!(agreed(-replies.played()), None);
        for (lead, other) in [(4, (-1.0, 300)), (0, (-1.0, 300)), (-4, (-4.0, 0))] {
            let position = Value::exact(Lead(lead));
            let [best, second] = [0, 1].map(|at| agreed(-position).unwrap().moves[at].value);
            assert_eq!(best, position.unproven().with_source(Source::Search));
            assert_eq!((second.lead(), second.chances().points()), other);
        }
    }

    #[test]
    fn a_proven_draw_beside_the_best_reply_leaves_its_chances_alone() {
        let draw = ValuedMove { value: Value::exact(Lead(0)), ..valued('B', 0, 0) };
        let mut earlier = valued('a', 500, 0);
        reviewed(&[valued('A', 600, 1), draw]).carry_back(&mut earlier);
        assert_eq!(earlier.value, -valued('A', 600, 1).value);
    }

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
