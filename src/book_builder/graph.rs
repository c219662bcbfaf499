//! A book in memory, which many threads may add to at once.

use std::path::Path;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{
    book::{Book, BookError, Entry},
    endgame::Root,
    game::{Game, Position, Rules, Value},
    system::write_stored,
};

/// Values and outlooks settle in a few passes, unless they go round a cycle.
const MAX_PASSES: usize = 32;

pub(super) struct Graph {
    pub rules: Rules,
    /// The fewest nodes that any leaf was given.
    pub leaf_nodes: u64,
    pub entries: DashMap<Position, Entry, FxBuildHasher>,
}

impl Graph {
    pub fn new(rules: Rules) -> Self {
        Self { rules, leaf_nodes: u64::MAX, entries: DashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, position: Position) -> Option<Entry> {
        self.entries.get(&position).map(|entry| *entry)
    }

    pub fn entries_that(&self, are_wanted: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        self.entries.iter().map(|entry| *entry).filter(are_wanted).collect()
    }

    /// The entries whose other moves need a search: the book has grown past their one move, or
    /// proved that it doesn't win. Its value must not stand alone, since it may be a mistake.
    pub fn unfinished(&self) -> Vec<Entry> {
        let is_open = |entry: &Entry| {
            entry.unvalued_moves().next().is_some() && entry.value().result().is_none()
        };
        let is_passed = |entry: &Entry| {
            entry.position.successors().any(|(_, next)| self.entries.contains_key(&next))
        };
        let is_dead_end =
            |entry: &Entry| entry.ranked_moves().iter().all(|it| it.1.result().is_some());
        let open = self.entries_that(is_open).into_iter();
        open.filter(|entry| is_passed(entry) || is_dead_end(entry)).collect()
    }

    /// Adds a book. Of a position that is here already, it takes only proofs and what is missing.
    pub fn absorb(&mut self, book: &Book) -> Result<(), BookError> {
        book.check_rules(self.rules)?;
        for theirs in book.entries() {
            let ours = self.entry(theirs.position).unwrap_or(theirs);
            let merged = ours.revalued(|chosen, _| {
                let is_new_proof = theirs.is_proven(chosen) && !ours.is_proven(chosen);
                ours.value_of(chosen).filter(|_| !is_new_proof).or(theirs.value_of(chosen))
            });
            self.entries
                .insert(merged.position, merged.with_outlook(ours.outlook.or(theirs.outlook)));
        }
        self.leaf_nodes = self.leaf_nodes.min(book.leaf_nodes());
        self.back_up();
        Ok(())
    }

    /// Gives each move that stays in the book, or ends the game, the value of the position that it leads to.
    pub fn back_up(&self) {
        let order = self.nearest_first();
        for _ in 0..MAX_PASSES {
            let changed = order.iter().rev().filter(|&&position| self.refresh(position));
            if changed.count() == 0 {
                break;
            }
        }
    }

    /// Returns whether a value or the outlook changed. A proof is never given up for an estimate.
    fn refresh(&self, position: Position) -> bool {
        let Some(old) = self.entry(position) else { return false };
        let new = old.revalued(|chosen, next| {
            let ended = || Some(Value::of_outcome(Game::new(next).outcome()?, chosen.side()));
            let below = self.entry(next).map(|next| -next.value()).or_else(ended);
            // The next position's proof knows nothing of this one, which may recur in it.
            let is_new_proof = |below: Value| {
                below.result().is_some()
                    && below.result() != old.value_of(chosen).and_then(Value::result)
            };
            let may_repeat = || Root::of(&Game::new(position)).may_repeat_after(chosen.pit());
            below
                .map(
                    |below| {
                        if is_new_proof(below) && may_repeat() { below.unproven() } else { below }
                    },
                )
                .filter(|below| below.result().is_some() || !old.is_proven(chosen))
                .or(old.value_of(chosen))
        });
        let look_up = |next| self.entry(next);
        let promise = || new.promise(new.preferred_moves(look_up)[0], look_up);
        let new = new.with_outlook(old.outlook.map(|outlook| outlook.followed_by(promise())));
        self.entries.insert(position, new) != Some(new)
    }

    fn nearest_first(&self) -> Vec<Position> {
        let mut order = vec![Position::start(self.rules)];
        let mut seen: FxHashSet<Position> = order.iter().copied().collect();
        let mut done = 0;
        while let Some(&position) = order.get(done) {
            let successors = position.successors().map(|(_, next)| next);
            order.extend(successors.filter(|at| self.entries.contains_key(at) && seen.insert(*at)));
            done += 1;
        }
        order
    }

    pub fn write(&self, path: &Path) -> Result<(), BookError> {
        let entries = self.entries.iter().map(|entry| *entry);
        write_stored(path, Book::FORMAT, |file| {
            Book::write_body(self.rules, self.leaf_nodes, entries, file)
        })
    }
}
