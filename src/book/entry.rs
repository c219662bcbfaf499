//! A position with the values of its moves, and which of them the book prefers.

use std::cmp::Reverse;

use super::record::{Effort, Outlook, PackedValue, Record};
use crate::game::{Move, Position, Rules, Value};

// These are in thousandths of a point.
/// A move within this of the best is its equal in value.
const EQUAL_VALUE: u32 = 5;
const EQUAL_OUTLOOK: u32 = 8;
/// A reply within this of the best reply holds the position.
const HOLDS: u32 = 100;
/// This far from level, the game is decided and only a move's value counts.
const DECIDED: u32 = 400;

/// A position and its moves' values. In a book at least one move has a value: in a leaf, the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub position: Position,
    pub(super) record: Record,
}

impl Entry {
    /// One with no values yet.
    pub fn new(position: Position) -> Self {
        Self { position, record: Record::new(position) }
    }

    /// `None` unless the record is of a position where the game goes on, with a move to play.
    pub(super) fn decode(record: Record, rules: Rules) -> Option<Self> {
        let entry = Self { position: record.key.position(rules)?, record };
        let is_playable = entry.valued_moves().next().is_some();
        (is_playable && !entry.position.board().is_decided()).then_some(entry)
    }

    pub fn value_of(&self, chosen: Move) -> Option<Value> {
        self.packed(chosen).unpack(self.position.rules())
    }

    /// The effort of the move's own search. It stays when a value from further down the line comes in.
    pub fn effort_of(&self, chosen: Move) -> Effort {
        let effort = self.record.efforts[chosen.pit().index()];
        if self.has_value(chosen) { effort } else { Effort::NONE }
    }

    fn has_value(&self, chosen: Move) -> bool {
        self.packed(chosen).is_some()
    }

    fn is_proven(&self, chosen: Move) -> bool {
        self.packed(chosen).is_proven()
    }

    fn packed(&self, chosen: Move) -> PackedValue {
        self.record.values[chosen.pit().index()]
    }

    pub fn set(&mut self, chosen: Move, value: Value, effort: Effort) {
        self.set_value(chosen, value);
        self.record.efforts[chosen.pit().index()] = effort;
    }

    pub fn set_value(&mut self, chosen: Move, value: Value) {
        self.record.values[chosen.pit().index()] = PackedValue::new(value);
    }

    pub fn outlook(&self) -> Option<Outlook> {
        Some(self.record.outlook).filter(|&outlook| outlook != Outlook::NONE)
    }

    pub const fn with_outlook(mut self, outlook: Outlook) -> Self {
        self.record.outlook = outlook;
        self
    }

    /// The same, with the proofs of the moves that `is_in_doubt` turned into estimates.
    pub(super) fn without_proofs(mut self, is_in_doubt: impl Fn(Move) -> bool) -> Self {
        for (chosen, value) in self.valued_moves() {
            if value.result().is_some() && is_in_doubt(chosen) {
                self.set_value(chosen, value.unproven());
            }
        }
        self
    }

    /// In the order of the pits.
    pub fn valued_moves(self) -> impl Iterator<Item = (Move, Value)> {
        self.position.legal_moves().filter_map(move |it| Some((it, self.value_of(it)?)))
    }

    /// The moves that have a value, best first.
    pub fn ranked_moves(&self) -> Vec<(Move, Value)> {
        let mut moves: Vec<_> = self.valued_moves().collect();
        moves.sort_by_key(|&(_, value)| Reverse(value.rank()));
        moves
    }

    /// The position's own value.
    pub fn value(&self) -> Value {
        let values = || self.position.legal_moves().map(|chosen| self.value_of(chosen));
        let best = values().flatten().max_by_key(|value| value.rank());
        best.expect("an entry has a move with a value").among(values())
    }

    /// The effort behind the position's own value: the longest search of a move that is not proven,
    /// or of any move if all are.
    pub fn effort(&self) -> Effort {
        let valued = self.position.legal_moves().filter(|&chosen| self.has_value(chosen));
        let efforts = valued.map(|chosen| (!self.is_proven(chosen), self.effort_of(chosen)));
        efforts.max().map_or(Effort::NONE, |(_, effort)| effort)
    }

    /// Whether the move is proven, or has a value from a search of at least `effort`.
    pub fn is_searched(&self, chosen: Move, effort: Effort) -> bool {
        self.is_proven(chosen) || self.has_value(chosen) && self.effort_of(chosen) >= effort
    }

    /// The same position with each move's surer value: a proof, or else that of the longer search.
    /// On a tie, ours stays.
    pub fn merged(mut self, other: &Self) -> Self {
        if self.outlook().is_none() || other.effort() > self.effort() {
            self = other.outlook().map_or(self, |outlook| self.with_outlook(outlook));
        }
        for (chosen, value) in other.valued_moves() {
            let sureness = |entry: &Self| {
                entry.value_of(chosen).map(|it| (it.result().is_some(), entry.effort_of(chosen)))
            };
            if sureness(other) > sureness(&self) {
                self.set(chosen, value, other.effort_of(chosen));
            }
        }
        self.with_short_searches_capped()
    }

    /// The longest search has weighed all the moves, so no estimate from a shorter one may rank
    /// above its choice.
    pub fn with_short_searches_capped(mut self) -> Self {
        let effort = self.effort();
        let is_short = |chosen| self.has_value(chosen) && !self.is_searched(chosen, effort);
        if !self.position.legal_moves().any(is_short) {
            return self;
        }
        let (short, long): (Vec<_>, Vec<_>) =
            self.ranked_moves().into_iter().partition(|it| is_short(it.0));
        for (chosen, _) in short.into_iter().filter(|(_, value)| value.rank() >= long[0].1.rank()) {
            self.set_value(chosen, just_below(long[0].1));
        }
        self
    }

    /// The moves that have a value, best first. `look_up` gives the book's other entries.
    ///
    /// Between perfect players a level game is drawn whatever they choose, so the best of equal moves
    /// is the hardest to answer: the one with the best outlook, and then the fewest replies that hold.
    pub fn preferred_moves(
        &self,
        look_up: impl Fn(Position) -> Option<Self>,
    ) -> Vec<(Move, Value)> {
        let mut moves = self.ranked_moves();
        let (best, effort) = (moves[0].1, self.effort());
        if best.chances().tilt() >= DECIDED {
            return moves;
        }
        // A proven draw is not given up for an estimate.
        let is_equal = |&(chosen, value): &(Move, Value)| {
            is_within(EQUAL_VALUE, value, best)
                && value.result() >= best.result()
                && self.is_searched(chosen, effort)
        };
        let equals = moves.iter().take_while(|valued| is_equal(valued)).count();
        let outlook = |chosen| self.outlook_of(chosen, &look_up).unwrap_or(0);
        let best_outlook = moves[..equals].iter().map(|it| outlook(it.0)).max().unwrap_or(0);
        moves[..equals].sort_by_cached_key(|&(chosen, _)| {
            let replies = self.after(chosen, &look_up).and_then(|next| next.moves_that_hold());
            let behind = best_outlook - outlook(chosen);
            (behind.saturating_sub(EQUAL_OUTLOOK), replies.unwrap_or(usize::MAX), behind)
        });
        moves
    }

    /// What a move can expect to score in practice: its outlook, or else its value.
    pub fn practical_points(
        &self,
        (chosen, value): (Move, Value),
        look_up: impl Fn(Position) -> Option<Self>,
    ) -> u32 {
        self.outlook_of(chosen, look_up).unwrap_or(value.chances().points())
    }

    fn outlook_of(&self, chosen: Move, look_up: impl Fn(Position) -> Option<Self>) -> Option<u32> {
        self.after(chosen, look_up)?.outlook().map(Outlook::for_last_mover)
    }

    /// The entry that a move leads to, unless it is from a shorter search than the move.
    fn after(&self, chosen: Move, look_up: impl Fn(Position) -> Option<Self>) -> Option<Self> {
        let next = look_up(self.position.play(chosen).ok()?)?;
        (next.effort() >= self.effort_of(chosen)).then_some(next)
    }

    /// How many moves hold the position, counting those not yet searched. `None` if all of them do.
    fn moves_that_hold(&self) -> Option<usize> {
        let (best, effort, moves) = (self.value(), self.effort(), self.position.legal_moves());
        let fails = |&(chosen, value): &(Move, Value)| {
            self.is_searched(chosen, effort) && !is_within(HOLDS, value, best)
        };
        let failures = self.valued_moves().filter(fails).count();
        (failures > 0).then(|| moves.count() - failures)
    }
}

/// An estimate that is less by an eighth of a seed, the least that a book tells apart.
pub(crate) fn just_below(value: Value) -> Value {
    Value::estimate(value.hundredths() - 13, value.chances())
}

fn is_within(margin: u32, value: Value, best: Value) -> bool {
    value.chances().points() + margin >= best.chances().points()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{GameResult, Lead, Wdl};

    /// The first moves have these expected scores from a search of `nodes`, and the rest none.
    fn searched(position: Position, nodes: u64, points: &[u32]) -> Entry {
        let mut entry = Entry::new(position);
        for (chosen, &win) in position.legal_moves().zip(points) {
            let value = Value::estimate(0, Wdl { win, draw: 0, loss: 1000 - win });
            entry.set(chosen, value, Effort::of(nodes));
        }
        entry
    }

    fn entry(position: Position, points: &[u32]) -> Entry {
        searched(position, 1000, points)
    }

    fn order(points: &[u32], replies: &[&[u32]]) -> String {
        let start = Position::start(Rules::Abapa);
        let below: Vec<_> = start
            .successors()
            .zip(replies)
            .map(|((_, next), points)| entry(next, points))
            .collect();
        let look_up = |position| below.iter().find(|it| it.position == position).copied();
        let moves = entry(start, points).preferred_moves(look_up);
        moves.iter().map(|(chosen, _)| chosen.letter()).collect()
    }

    const ONE_WAY: &[u32] = &[500, 100, 100, 100, 100, 100];
    const TWO_WAYS: &[u32] = &[500, 450, 100, 100, 100, 100];

    #[test]
    fn among_equal_moves_the_fewest_ways_to_hold_come_first() {
        assert_eq!(order(&[502, 501, 500], &[TWO_WAYS, &[500], ONE_WAY]), "CAB");
    }

    #[test]
    fn no_clearly_better_outlook_is_given_up_for_it() {
        let start = Position::start(Rules::Abapa);
        let replies = [(ONE_WAY, 600), (ONE_WAY, 404), (TWO_WAYS, 400)];
        let look_up = |position| {
            let (points, shallow) = replies[start.successors().position(|it| it.1 == position)?];
            Some(entry(position, points).with_outlook(Outlook::new(shallow)))
        };
        let moves = entry(start, &[500; 3]).preferred_moves(look_up);
        assert_eq!(moves.iter().map(|it| it.0.letter()).collect::<String>(), "BCA");
    }

    #[test]
    fn no_real_edge_is_given_up_for_it() {
        assert_eq!(order(&[520, 500], &[TWO_WAYS, ONE_WAY]), "AB");
        assert_eq!(order(&[990, 989], &[TWO_WAYS, ONE_WAY]), "AB");
    }

    #[test]
    fn no_proven_draw_is_given_up_for_it() {
        let start = Position::start(Rules::Abapa);
        let estimated = entry(start, &[500, 499]);
        let mut proven = estimated;
        proven.set_value(start.legal_moves().next().unwrap(), Value::exact(Lead(0)));
        let after_b = start.successors().nth(1).unwrap().1;
        let look_up = |position| (position == after_b).then(|| entry(position, ONE_WAY));
        let first = |entry: Entry| entry.preferred_moves(look_up)[0].0.letter();
        assert_eq!((first(estimated), first(proven)), ('B', 'A'));
    }

    #[test]
    fn a_shorter_search_adds_moves_below_the_best_and_replaces_none() {
        let start = Position::start(Rules::Abapa);
        let (long, short) = (entry(start, &[500]), searched(start, 10, &[100, 900, 300]));
        let after_b = start.successors().nth(1).unwrap().1;
        let look_up = |position| (position == after_b).then(|| entry(position, ONE_WAY));
        for merged in [long.merged(&short), short.merged(&long)] {
            let moves = merged.preferred_moves(look_up).into_iter();
            let moves = moves.map(|(chosen, value)| (chosen.letter(), value.chances().points()));
            assert_eq!(moves.collect::<Vec<_>>(), [('A', 500), ('B', 500), ('C', 300)]);
            assert_eq!((merged.value(), merged.effort()), (long.value(), long.effort()));
        }
    }

    #[test]
    fn a_proof_from_a_shorter_search_replaces_an_estimate() {
        let start = Position::start(Rules::Abapa);
        let (long, mut short) = (entry(start, &[500]), searched(start, 10, &[100]));
        short.set_value(start.legal_moves().next().unwrap(), Value::exact(Lead(2)));
        assert_eq!(long.merged(&short).value().result(), Some(GameResult::Win));
        assert_eq!(short.merged(&long).value().result(), Some(GameResult::Win));
    }
}
