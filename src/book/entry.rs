//! A position with the values of its moves, and which of them the book prefers.

use std::cmp::Reverse;

use super::record::{Effort, PackedScore, PackedValue, Record};
use crate::game::{GameResult, Move, Position, ROW_PITS, Rules, Span, Value, Wdl};

// These are in thousandths of a point.
/// A move within this of the best is its equal in value.
const EQUAL_VALUE: u32 = 5;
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

    /// What sparring expects the move to score, in thousandths of a point.
    pub fn practical_points(&self, chosen: Move) -> Option<u32> {
        self.record.practical[chosen.pit().index()].points()
    }

    /// The same with these practical scores, and no others.
    pub fn with_practical_points(mut self, scores: impl IntoIterator<Item = (Move, u32)>) -> Self {
        self.record.practical = [PackedScore::NONE; ROW_PITS];
        for (chosen, points) in scores {
            self.record.practical[chosen.pit().index()] = PackedScore::new(points);
        }
        self
    }

    /// The same, with the proofs of the moves that `is_in_doubt` turned into estimates.
    pub(super) fn without_proofs(mut self, is_in_doubt: impl Fn(Move) -> bool) -> Self {
        for (chosen, value) in self.valued_moves() {
            if value.proven() != Span::ANY && is_in_doubt(chosen) {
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
    /// On a tie, ours stays. So do our practical scores, if we have any.
    pub fn merged(mut self, other: &Self) -> Self {
        if self.record.practical == [PackedScore::NONE; ROW_PITS] {
            self.record.practical = other.record.practical;
        }
        for (chosen, theirs) in other.valued_moves() {
            let sureness = |entry: &Self| {
                entry.value_of(chosen).map(|it| (it.result().is_some(), entry.effort_of(chosen)))
            };
            let ours = self.value_of(chosen).unwrap_or(theirs);
            let (value, source) =
                if sureness(other) > sureness(&self) { (theirs, *other) } else { (ours, self) };
            let proven = ours.proven().meet(theirs.proven()).unwrap_or(value.proven());
            self.set(chosen, bounded(value, proven), source.effort_of(chosen));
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
        for (chosen, value) in short.into_iter().filter(|it| it.1.rank() >= long[0].1.rank()) {
            self.set_value(chosen, bounded(just_below(long[0].1), value.proven()));
        }
        self
    }

    /// Whether the game is all but decided, so that only a move's value counts.
    pub fn is_decided(&self) -> bool {
        self.value().chances().tilt() >= DECIDED
    }

    /// The moves that give up at most `margin` thousandths of a point, best first. They include the
    /// best, and else none from a short search, and no proven loss.
    pub fn moves_within(&self, margin: u32) -> Vec<(Move, Value)> {
        let mut moves = self.ranked_moves();
        let (best, effort) = (moves[0], self.effort());
        moves.retain(|&(chosen, value)| {
            chosen == best.0
                || self.is_searched(chosen, effort)
                    && value.chances().points() + margin >= best.1.chances().points()
                    && value.result() != Some(GameResult::Loss)
        });
        moves
    }

    /// The moves that are as good as any between perfect players.
    pub fn equal_moves(&self) -> Vec<(Move, Value)> {
        let mut moves = self.moves_within(EQUAL_VALUE);
        moves.truncate(if self.is_decided() { 1 } else { ROW_PITS });
        moves
    }

    /// The moves that have a value, best first, and the equal ones by what they score in practice.
    pub fn preferred_moves(&self) -> Vec<(Move, Value)> {
        let (mut moves, equals) = (self.ranked_moves(), self.equal_moves());
        moves.sort_by_key(|valued| {
            Reverse(self.practical_points(valued.0).filter(|_| equals.contains(valued)))
        });
        moves
    }
}

/// The estimate with `proven` as its bounds. Where they allow, it keeps its expected score, so that
/// proving at least a draw doesn't make one level move look better than another.
pub(crate) fn bounded(value: Value, proven: Span) -> Value {
    if proven == Span::ANY {
        return value.unproven();
    }
    let Wdl { win, draw, loss } = value.chances();
    let even = win.min(loss);
    let chances = Wdl { win: win - even, draw: draw + 2 * even, loss: loss - even };
    Value::estimate(value.hundredths(), chances).within(proven)
}

/// An estimate that is less by an eighth of a seed, the least that a book tells apart.
pub(crate) fn just_below(value: Value) -> Value {
    Value::estimate(value.hundredths() - 13, value.chances())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Lead;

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

    /// The first moves have these values, and these practical scores.
    fn order(points: &[u32], practical: &[u32]) -> String {
        let start = Position::start(Rules::Abapa);
        let scores = start.legal_moves().zip(practical.iter().copied());
        let moves = entry(start, points).with_practical_points(scores).preferred_moves();
        moves.iter().map(|(chosen, _)| chosen.letter()).collect()
    }

    #[test]
    fn among_equal_moves_the_best_in_practice_comes_first() {
        assert_eq!(order(&[502, 501, 500], &[560, 520, 600]), "CAB");
        assert_eq!(order(&[500, 501, 502], &[400]), "ACB");
    }

    #[test]
    fn no_real_edge_is_given_up_for_it() {
        assert_eq!(order(&[520, 500], &[500, 900]), "AB");
        assert_eq!(order(&[990, 989], &[500, 900]), "AB");
    }

    #[test]
    fn no_margin_lets_in_a_proven_loss() {
        let start = Position::start(Rules::Abapa);
        let mut entry = entry(start, &[40, 30, 20]);
        entry.set_value(start.legal_moves().nth(1).unwrap(), Value::exact(Lead(-2)));
        assert_eq!(String::from_iter(entry.moves_within(100).iter().map(|it| it.0.letter())), "AC");
    }

    #[test]
    fn a_shorter_search_adds_moves_below_the_best_and_replaces_none() {
        let start = Position::start(Rules::Abapa);
        let (long, short) = (entry(start, &[500]), searched(start, 10, &[100, 900, 300]));
        let short = short.with_practical_points(start.legal_moves().zip([500, 900]));
        for merged in [long.merged(&short), short.merged(&long)] {
            let moves = merged.preferred_moves().into_iter();
            let moves = moves.map(|(chosen, value)| (chosen.letter(), value.chances().points()));
            assert_eq!(moves.collect::<Vec<_>>(), [('A', 500), ('B', 500), ('C', 300)]);
            assert_eq!((merged.value(), merged.effort()), (long.value(), long.effort()));
        }
    }

    #[test]
    fn a_merge_joins_what_each_book_has_proven() {
        let start = Position::start(Rules::Abapa);
        let (first, no_loss) =
            (start.legal_moves().next().unwrap(), Span { low: Lead(0), ..Span::ANY });
        let [floor, ceiling] = [no_loss, -no_loss].map(|proven| {
            let mut entry = entry(start, &[500]);
            entry.set_value(first, bounded(entry.value(), proven));
            entry
        });
        assert_eq!(floor.value().chances().points(), 501);
        assert_eq!(
            floor.merged(&ceiling).value_of(first).unwrap().result(),
            Some(GameResult::Draw)
        );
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
