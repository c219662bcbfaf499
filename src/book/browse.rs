//! Questions to a book: its moves in a position, which one to play, and a suite of level openings.

use std::{cell::LazyCell, cmp::Reverse, collections::hash_map};

use rand::{Rng, seq::IndexedRandom};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Book, Entry};
use crate::{
    endgame::Root,
    game::{Ending, Game, GameResult, Move, Position, Rules, Value, ValuedMove},
    notation::as_text,
};

/// What a book says of one position. Its JSON is that of `bonduc book show`.
#[derive(Clone, Debug, Serialize)]
pub struct BookPage {
    #[serde(serialize_with = "as_text")]
    position: Position,
    #[serde(serialize_with = "as_text")]
    rules: Rules,
    book_positions: usize,
    leaf_nodes: u64,
    moves: Vec<BookMove>,
}

/// A move that the book has a value for.
#[derive(Clone, Debug, Serialize)]
pub struct BookMove {
    #[serde(flatten)]
    valued: ValuedMove,
    positions: usize,
    practical: Option<f64>,
}

impl BookPage {
    /// Best first, and among equals the best in practice. There are none if the position is not
    /// in the book, and a legal move may be missing.
    pub fn moves(&self) -> &[BookMove] {
        &self.moves
    }
}

impl BookMove {
    /// The move, its value, and the book's main line from it.
    pub const fn valued(&self) -> &ValuedMove {
        &self.valued
    }

    /// How many of the book's positions lie behind it.
    pub const fn positions(&self) -> usize {
        self.positions
    }

    /// What sparring expects it to score against a weaker player, where a loss counts 0, a draw 0.8
    /// and a win 1. Only moves of equal value have this, which decides among them.
    pub const fn practical(&self) -> Option<f64> {
        self.practical
    }
}

impl Book {
    /// The book's moves in the game's last position.
    pub fn look_up(&self, game: &Game) -> BookPage {
        let (position, mut contains) = (game.position(), self.membership());
        let moves = self.moves(game).into_iter().map(|valued| {
            let behind = |next| reachable(next, &mut contains).len();
            let positions = position.play(valued.first()).map_or(0, behind);
            let points = self.entry(position).and_then(|it| it.practical_points(valued.first()));
            BookMove { valued, positions, practical: points.map(|it| f64::from(it) / 1000.0) }
        });
        let (rules, book_positions, leaf_nodes) = (self.rules(), self.len(), self.leaf_nodes());
        BookPage { position, rules, book_positions, leaf_nodes, moves: moves.collect() }
    }

    /// The moves of [`look_up`](Self::look_up), without the slow count of what lies behind them.
    ///
    /// ```
    /// use bonduc::{Book, Game, Position, Rules};
    ///
    /// let moves = Book::built_in().moves(&Game::new(Position::start(Rules::Abapa)));
    /// assert_eq!(moves[0].first().letter(), 'F');
    /// ```
    pub fn moves(&self, game: &Game) -> Vec<ValuedMove> {
        let with_line = |(chosen, value)| ValuedMove::new(value, self.line(game, chosen));
        self.values(game).into_iter().map(with_line).collect()
    }

    /// The same without their lines.
    pub(crate) fn values(&self, game: &Game) -> Vec<(Move, Value)> {
        let mut moves = self.entry_for(game).map_or_else(Vec::new, |it| it.preferred_moves());
        for (chosen, value) in &mut moves {
            *value = self.shown(game.position(), *chosen, *value);
        }
        // That may change the order of proven wins or losses. The first stays, as it is the one played.
        let is_same = |a: &(Move, Value), b: &(Move, Value)| {
            is_won_or_lost(a.1) && a.1.chances() == b.1.chances()
        };
        for same in moves.get_mut(1..).unwrap_or_default().chunk_by_mut(is_same) {
            same.sort_by_key(|(_, value)| Reverse(value.hundredths()));
        }
        moves
    }

    /// The preferred move, or one that gives up at most `variety` thousandths of a point in value, four
    /// times that in practice, and never a proven win. Its value is proven only as far as the
    /// position's is.
    pub(crate) fn choose(
        &self,
        game: &Game,
        variety: u32,
        random: &mut impl Rng,
    ) -> Option<ValuedMove> {
        let entry = self.entry_for(game)?;
        let (best, preferred) = (entry.value(), entry.preferred_moves()[0]);
        let in_practice = |&(chosen, value): &(Move, Value)| {
            entry.practical_points(chosen).unwrap_or(value.chances().points())
        };
        let mut moves = entry.moves_within(variety);
        let least = in_practice(&preferred).saturating_sub(4 * variety);
        moves.retain(|it| *it != preferred && in_practice(it) >= least);
        moves.push(preferred);
        let is_free = variety > 0 && best.result() != Some(GameResult::Win);
        let (chosen, value) = if is_free { *moves.choose(random)? } else { preferred };
        // A move that has no value yet may hold.
        if value.result() == Some(GameResult::Loss) && best.result().is_none() {
            return None;
        }

        // The book knows nothing of this game's history.
        let mut next = game.clone();
        next.play(chosen).ok()?;
        if next.outcome().is_some_and(|outcome| outcome.ending() == Ending::Repetition) {
            return None;
        }
        let value = if best.result().is_some() { value } else { value.among([None]) };
        Some(ValuedMove::new(self.shown(game.position(), chosen, value), self.line(game, chosen)))
    }

    /// The book's proofs are for a position with no history, so they stand only where that can't matter.
    fn entry_for(&self, game: &Game) -> Option<Entry> {
        let entry = self.entry(game.position()).filter(|_| game.outcome().is_none())?;
        let root = Root::of(game);
        let repeating = LazyCell::new(|| root.moves_that_may_repeat());
        let may_repeat = |it: Move| !root.earlier.is_empty() && repeating.contains(it.pit());
        Some(entry.without_proofs(may_repeat))
    }

    /// `first`, then the best moves for as long as the book and the game last.
    fn line(&self, game: &Game, first: Move) -> Vec<Move> {
        let (mut end, mut next) = (game.clone(), Some(first));
        while next.is_some_and(|chosen| end.play(chosen).is_ok()) {
            next = self.entry(end.position()).map(|entry| entry.preferred_moves()[0].0);
        }
        end.moves()[game.moves().len()..].to_vec()
    }

    /// A move's stored value, as users get it.
    fn shown(&self, position: Position, chosen: Move, value: Value) -> Value {
        let value = self.with_best_lead(position, chosen, value, &mut FxHashMap::default());
        // A book's value rests on a line of searches, so it counts as that of one very deep search.
        let (depth, seeds_to_tables) = (32, 24);
        value.calibrated(depth, seeds_to_tables)
    }

    /// A proven win outranks any estimate, so its lead is the one that backs up, even where another
    /// move takes more seeds. This gives a won or lost move the lead that the most seeds at each turn
    /// come to. `known` has that for the positions that were met before, in hundredths.
    fn with_best_lead(
        &self,
        position: Position,
        chosen: Move,
        value: Value,
        known: &mut FxHashMap<Position, i32>,
    ) -> Value {
        let next = position.play(chosen).ok().filter(|_| is_won_or_lost(value));
        let next = next.and_then(|at| self.entry(at)).filter(|it| it.value().result().is_some());
        let Some(next) = next else { return value };
        if let hash_map::Entry::Vacant(place) = known.entry(next.position) {
            // A line that comes back here ends with the stored lead.
            place.insert(-value.hundredths());
            let lead = |(reply, value)| self.with_best_lead(next.position, reply, value, known);
            let most = next.valued_moves().map(lead).map(Value::hundredths).max();
            known.extend(most.map(|most| (next.position, most)));
        }
        let estimate = Value::estimate(-known[&next.position], value.chances());
        estimate.within(value.proven()).with_source(value.source())
    }

    /// The `count` most level lines of the first ply that has so many, or else those of the ply that
    /// has the most. They lead to different positions, each within `margin` thousandths of a point of
    /// level, and none is the start of another.
    pub(crate) fn openings(&self, count: usize, margin: u32) -> Vec<Vec<Move>> {
        let tilt = |value: &Value| value.chances().tilt();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        let mut ply = vec![(Position::start(self.rules()), Vec::new())];
        while !ply.is_empty() && found.len() < count {
            let entries = ply.iter().filter_map(|(at, line)| Some((self.entry(*at)?, line)));
            let successors = entries.flat_map(|(entry, line)| {
                entry.position.successors().filter_map(move |(chosen, next)| {
                    Some(((next, [line, &[chosen][..]].concat()), entry.value_of(chosen)?))
                })
            });
            let values: Vec<Value>;
            (ply, values) = successors.filter(|((position, _), _)| seen.insert(*position)).unzip();

            let is_even = |value: &Value| value.result().is_none() && tilt(value) <= margin;
            let mut even: Vec<_> =
                values.iter().zip(&ply).filter(|(value, _)| is_even(value)).collect();
            if even.len() > found.len() {
                even.sort_by_key(|(value, _)| tilt(value));
                found = even.iter().take(count).map(|(_, (_, line))| line.clone()).collect();
            }
        }
        found
    }
}

/// For certain, or all but: as by a proof that the game's history has put in doubt.
const fn is_won_or_lost(value: Value) -> bool {
    value.chances().tilt() >= 499
}

/// The positions that moves lead to from `start`, itself included, by way of those that a book
/// `contains`. The nearest come first.
///
/// petgraph's search needs four traits for a graph that is not stored, which take more code than this.
pub(crate) fn reachable(
    start: Position,
    mut contains: impl FnMut(Position) -> bool,
) -> Vec<Position> {
    let mut found = Vec::from_iter(contains(start).then_some(start));
    let (mut seen, mut expanded) = (FxHashSet::from_iter([start]), 0);
    while let Some(&position) = found.get(expanded) {
        let successors = position.successors().map(|(_, next)| next);
        found.extend(successors.filter(|&next| contains(next) && seen.insert(next)));
        expanded += 1;
    }
    found
}
