//! One move of a game, beside the best that could have been played.

use std::{cmp::Reverse, iter};

use super::judgement::{Judgement, MANY_SEEDS, MISTAKE, lost_score};
use crate::{
    book::calibrated,
    game::{Certainty, Move, Source, Value, ValuedMove},
};

/// Expected scores that are within so many thousandths are level, and seeds decide between them.
const LEVEL: u32 = 20;

/// A move that was played, and the best one. Values are for the side that played it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewedMove {
    moves: Vec<ValuedMove>,
    /// Indices of `moves`.
    played: usize,
    best: usize,
}

impl ReviewedMove {
    /// `moves` has every legal move, and `reply` is the game's next move.
    pub(crate) fn new(
        chosen: Move,
        mut moves: Vec<ValuedMove>,
        reply: Option<&Self>,
    ) -> Option<Self> {
        let has_book =
            |moves: &[ValuedMove]| moves.iter().any(|it| it.value.source() == Source::Book);
        let leaves_book = has_book(&moves) && reply.is_some_and(|reply| !has_book(&reply.moves));
        let own = moves.iter_mut().find(|valued| valued.first() == chosen)?;
        if let Some(later) = reply.and_then(|reply| reply.in_hindsight(own)) {
            // Its rivals are on the book's scale.
            let value = if leaves_book { calibrated(later.value) } else { later.value };
            *own = ValuedMove { value, ..later };
        }
        moves.sort_by_key(|valued| Reverse(valued.value.rank()));
        let played = moves.iter().position(|valued| valued.first() == chosen)?;
        let best = better_than(&moves, played).unwrap_or(played);
        Some(Self { moves, played, best })
    }

    /// The move that led here, valued by this position, which had a whole search to itself. `None`
    /// if its own value is the better founded.
    fn in_hindsight(&self, earlier: &ValuedMove) -> Option<ValuedMove> {
        let (own, best) = (earlier.value, self.best());
        if own.source() == Source::Book || own.certainty() == Certainty::Exact {
            return None;
        }
        let later = -best.value.among(self.moves.iter().map(|valued| Some(valued.value)));
        Some(ValuedMove {
            value: later.within(later.proven().meet(own.proven())?),
            pv: iter::once(earlier.first()).chain(best.pv.iter().copied()).collect(),
            depth: best.depth + 1,
        })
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

    /// The expected score that it gave up, from 0 to 1.
    pub fn lost_score(&self) -> f64 {
        lost_score(self.played(), self.best().value)
    }

    /// The seeds of final lead that it gave up.
    pub fn lost_seeds(&self) -> f64 {
        f64::from((self.best().value.hundredths() - self.played().hundredths()).max(0)) / 100.0
    }

    /// `None` for a move that is good enough.
    pub fn judgement(&self) -> Option<Judgement> {
        Judgement::of(self.played(), self.best().value)
    }

    /// Whether no move was better.
    pub fn was_best(&self) -> bool {
        self.best == self.played
    }

    /// 1 for the best move, and halved for each mistake's worth of chances or seeds that it gave up.
    /// `None` for a forced move, which says nothing of its player.
    pub(super) fn accuracy(&self) -> Option<f64> {
        let halvings = (self.lost_score() / MISTAKE).max(self.lost_seeds() / MANY_SEEDS);
        (self.moves.len() > 1).then(|| (-halvings).exp2())
    }
}

/// The index of the best of those `moves` that are better than the one with the index `played`.
fn better_than(moves: &[ValuedMove], played: usize) -> Option<usize> {
    let (own, points) = (moves[played].value, |value: Value| value.chances().points());
    let is_better = |&(_, other): &(usize, Value)| {
        // The book has looked far deeper than a review's search, so only a proof overrules it.
        let is_heard = own.source() != Source::Book
            || other.source() == Source::Book
            || other.result().is_some();
        let gain = points(other).checked_sub(points(own));
        is_heard && gain.is_some_and(|gain| gain > LEVEL || other.hundredths() > own.hundredths())
    };
    let better = moves.iter().map(ValuedMove::value).enumerate().filter(is_better);
    let most = better.clone().map(|(_, value)| points(value)).max()?;
    let level = better.filter(|&(_, value)| points(value) + LEVEL >= most);
    level.min_by_key(|(_, value)| Reverse(value.hundredths())).map(|(index, _)| index)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Lead, Wdl};

    fn valued(letter: char, win: u32, seeds: i32) -> ValuedMove {
        let value = Value::estimate(100 * seeds, Wdl { win, draw: 0, loss: 1000 - win });
        ValuedMove::new(value, vec![Move::from_letter(letter).unwrap()])
    }

    /// The first of `moves` is the one played.
    fn reviewed(moves: &[ValuedMove], reply: Option<&ReviewedMove>) -> ReviewedMove {
        ReviewedMove::new(moves[0].first(), moves.to_vec(), reply).unwrap()
    }

    #[test]
    fn seeds_decide_between_level_chances() {
        let best = |moves: &[_]| reviewed(moves, None).best().first().letter();
        assert_eq!(best(&[valued('A', 980, 12), valued('B', 990, 4)]), 'A');
        assert_eq!(best(&[valued('A', 980, 4), valued('B', 980, 12)]), 'B');
        assert_eq!(best(&[valued('A', 980, 4), valued('B', 970, 12)]), 'A');
        assert_eq!(best(&[valued('A', 400, 0), valued('B', 700, 1), valued('C', 690, 3)]), 'C');
    }

    #[test]
    fn a_refutation_that_the_next_position_finds_counts_against_the_move() {
        let moves = [valued('A', 600, 1), valued('B', 500, 0)];
        assert!(reviewed(&moves, None).was_best());
        let reply = reviewed(&[valued('a', 300, -1), valued('b', 950, 6)], None);
        let seen = reviewed(&moves, Some(&reply));
        assert_eq!((seen.played().lead(), seen.judgement()), (-6.0, Some(Judgement::Blunder)));
        assert_eq!(seen.moves()[1].pv().iter().map(|m| m.letter()).collect::<String>(), "Ab");
    }

    #[test]
    fn a_book_move_yields_only_to_the_book_or_a_proof() {
        let mut from_book = valued('A', 500, 0);
        from_book.value = from_book.value.with_source(Source::Book);
        let mut rival = valued('B', 700, 2);
        assert!(reviewed(&[from_book.clone(), rival.clone()], None).was_best());
        rival.value = Value::exact(Lead(2));
        assert!(!reviewed(&[from_book, rival], None).was_best());
    }
}
