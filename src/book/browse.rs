//! Questions to a book: what to play, and what lies behind each move.

use rand::{Rng, seq::IndexedRandom};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Book, Entry, calibration::calibrated};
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
}

impl BookPage {
    /// Best first, and among equals the hardest to answer. There are none if the position is not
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
}

impl Book {
    /// The book's moves in the game's last position.
    pub fn look_up(&self, game: &Game) -> BookPage {
        let position = game.position();
        let moves = self.moves(game).into_iter().map(|valued| {
            let positions =
                position.play(valued.first()).map_or(0, |next| self.positions_from(next));
            BookMove { valued, positions }
        });
        let (rules, book_positions, leaf_nodes) = (self.rules(), self.len(), self.leaf_nodes());
        BookPage { position, rules, book_positions, leaf_nodes, moves: moves.collect() }
    }

    /// The moves of [`look_up`](Self::look_up), without the slow count of what lies behind them.
    pub(crate) fn moves(&self, game: &Game) -> Vec<ValuedMove> {
        let entry = self.entry_for(game);
        let moves = entry.iter().flat_map(|entry| self.preferred(entry));
        moves.map(|(chosen, value)| self.valued_move(game, chosen, value)).collect()
    }

    /// The preferred move, or one that gives up at most `variety` thousandths of a point, in value
    /// and in outlook, and never a proven win. Its value is proven only as far as the position's is.
    pub(crate) fn choose(
        &self,
        game: &Game,
        variety: u32,
        random: &mut impl Rng,
    ) -> Option<ValuedMove> {
        let entry = self.entry_for(game)?;
        let (best, mut moves) = (entry.value(), self.preferred(&entry));
        let least_points = best.chances().points().saturating_sub(variety);
        let promise = |valued| entry.promise(valued, |next| self.entry(next));
        let (preferred, least_promise) = (moves[0].0, promise(moves[0]).saturating_sub(variety));
        moves.retain(|&valued @ (it, value)| {
            it == preferred
                || value.chances().points() >= least_points && promise(valued) >= least_promise
        });
        moves.retain(|(_, value)| {
            best.result().is_some() || value.result() != Some(GameResult::Loss)
        });
        let is_free = variety > 0 && best.result() != Some(GameResult::Win);
        let (chosen, value) = *if is_free { moves.choose(random) } else { moves.first() }?;

        // The book knows nothing of this game's history.
        let mut next = game.clone();
        next.play(chosen).ok()?;
        if next.outcome().is_some_and(|outcome| outcome.ending() == Ending::Repetition) {
            return None;
        }
        let value = if best.result().is_some() { value } else { value.among([None]) };
        Some(self.valued_move(game, chosen, value))
    }

    fn preferred(&self, entry: &Entry) -> Vec<(Move, Value)> {
        entry.preferred_moves(|next| self.entry(next))
    }

    /// The book's proofs are for a position with no history, so they stand only where that can't matter.
    fn entry_for(&self, game: &Game) -> Option<Entry> {
        let (entry, root) =
            (self.entry(game.position()).filter(|_| game.outcome().is_none())?, Root::of(game));
        Some(
            entry
                .doubting(|chosen| !root.earlier.is_empty() && root.may_repeat_after(chosen.pit())),
        )
    }

    /// Its line is `first`, then the best moves for as long as the book and the game last.
    fn valued_move(&self, game: &Game, first: Move, value: Value) -> ValuedMove {
        let (mut end, mut next) = (game.clone(), Some(first));
        while next.is_some_and(|chosen| end.play(chosen).is_ok()) {
            next = self.entry(end.position()).map(|entry| self.preferred(&entry)[0].0);
        }
        ValuedMove::new(calibrated(value), end.moves()[game.moves().len()..].to_vec())
    }

    /// The book's positions that can be reached from `start`, itself included.
    fn positions_from(&self, start: Position) -> usize {
        let (mut found, mut open) = (FxHashSet::default(), vec![start]);
        while let Some(position) = open.pop() {
            if self.entry(position).is_some() && found.insert(position) {
                open.extend(position.successors().map(|(_, next)| next));
            }
        }
        found.len()
    }
}
