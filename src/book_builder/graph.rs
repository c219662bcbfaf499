//! A book in memory: merging other books into it, backing its values up, and saving it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{
    book::{Book, Entry, Tally, bounded, reachable},
    endgame::Root,
    game::{Game, Move, Position, Rules, Span, Value},
    system::{Lock, write_stored},
};

/// Values settle in a few passes, unless they go round a cycle.
const MAX_PASSES: usize = 32;
/// Trimming keeps all of so many plies...
const UNTRIMMED_PLIES: usize = 6;
/// ...and after them, what is nearer level than this, in thousandths of a point.
const DECIDED: u32 = 450;

/// Merges `books` into `out`, which may exist. Returns its number of positions.
pub(crate) fn merge(books: &[PathBuf], out: &Path, trim: bool) -> Result<usize> {
    let lock = Lock::beside(out)?;
    let paths = books.iter().map(PathBuf::as_path).chain(out.exists().then_some(out));
    let books = paths.map(Book::open).collect::<Result<Vec<_>, _>>()?;
    let graph = Graph::new(out, lock, books[0].rules(), &books)?;
    if trim {
        graph.trim();
    }
    graph.save()?;
    Ok(graph.len())
}

/// The book that is being made for one file, which other processes are kept from. Many threads may
/// add to it at once.
pub(super) struct Graph<'a> {
    path: &'a Path,
    lock: Lock,
    pub rules: Rules,
    /// The fewest nodes that any leaf was given.
    pub leaf_nodes: u64,
    entries: DashMap<Position, Entry, FxBuildHasher>,
    /// By the position where the games left the book.
    pub tallies: FxHashMap<Position, Tally>,
}

impl<'a> Graph<'a> {
    /// It starts with all that `books` have.
    pub fn new(path: &'a Path, lock: Lock, rules: Rules, books: &[Book]) -> Result<Self> {
        let leaf_nodes = books.iter().map(Book::leaf_nodes).min().unwrap_or(u64::MAX);
        let (entries, tallies) = Default::default();
        let mut graph = Self { path, lock, rules, leaf_nodes, entries, tallies };
        for book in books {
            book.check_rules(rules)?;
            for new in book.entries() {
                graph.insert(graph.entry(new.position).map_or(new, |old| old.merged(&new)));
            }
            // Two books may have the same games, so they are not added up.
            for (position, new) in book.tallies() {
                let old = graph.tallies.entry(position).or_default();
                *old = if new.games() > old.games() { new } else { *old };
            }
        }
        graph.back_up();
        Ok(graph)
    }

    pub fn save(&self) -> Result<()> {
        self.lock.check()?;
        let tallies = self.tallies.iter().map(|(&position, &tally)| (position, tally));
        let body = Book::body(self.rules, self.leaf_nodes, self.entries(), tallies);
        Ok(write_stored(self.path, Book::FORMAT, |file| file.write_all(&body))?)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn contains(&self, position: Position) -> bool {
        self.entries.contains_key(&position)
    }

    pub fn entry(&self, position: Position) -> Option<Entry> {
        self.entries.get(&position).map(|entry| *entry)
    }

    /// Inserting while this is under way would deadlock.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.entries.iter().map(|entry| *entry)
    }

    pub fn insert(&self, entry: Entry) {
        self.entries.insert(entry.position, entry);
    }

    /// Carries values from the ends of the lines towards the start.
    pub fn back_up(&self) {
        let order = reachable(Position::start(self.rules), |position| self.contains(position));
        for _ in 0..MAX_PASSES {
            let mut has_changed = false;
            for old in order.iter().rev().filter_map(|&position| self.entry(position)) {
                let new = self.backed_up(old);
                has_changed |= new != old;
                self.insert(new);
            }
            if !has_changed {
                break;
            }
        }
    }

    fn backed_up(&self, mut entry: Entry) -> Entry {
        for (chosen, next) in entry.position.successors() {
            let ended = || Some(Value::of_outcome(Game::new(next).outcome()?, chosen.side()));
            if let Some(next) = self.entry(next) {
                take_value(&mut entry, chosen, &next);
            } else if let Some(value) = ended() {
                entry.set_value(chosen, value);
            }
        }
        entry.with_short_searches_capped()
    }

    /// Ends each line where the game is all but decided, since a search can finish it from there.
    fn trim(&self) {
        let start = Position::start(self.rules);
        let mut early = FxHashSet::from_iter([start]);
        for _ in 0..UNTRIMMED_PLIES {
            let next = early.iter().flat_map(|it| it.successors()).map(|(_, next)| next);
            early.extend(Vec::from_iter(next.filter(|&next| self.contains(next))));
        }
        let is_open = |entry: Entry| entry.value().chances().tilt() < DECIDED;
        let is_kept = |at| early.contains(&at) || self.entry(at).is_some_and(is_open);
        let kept = FxHashSet::from_iter(reachable(start, is_kept));
        self.entries.retain(|position, _| kept.contains(position));
    }
}

/// Gives a move the value of the position that it leads to, if that is at least as sure as its own:
/// a proof, or an estimate from a search at least as long.
fn take_value(entry: &mut Entry, chosen: Move, next: &Entry) {
    let (old, new) = (entry.value_of(chosen), -next.value());
    let known = old.map_or(Span::ANY, Value::proven);
    let is_usable = |&both: &Span| both == known || is_free_of_history(entry.position, chosen);
    let proven = known.meet(new.proven()).filter(is_usable).unwrap_or(known);
    let Some(old) = old else {
        // However sure this one move is, the position's others were weighed by its own search alone.
        return entry.set(chosen, bounded(new, proven), next.effort().min(entry.effort()));
    };
    let is_proof = new.result().is_some() && proven == new.proven();
    let is_surer = is_proof || old.result().is_none() && next.effort() >= entry.effort_of(chosen);
    entry.set_value(chosen, bounded(if is_surer { new } else { old }, proven));
}

/// Whether a proof of the next position holds of the move. It knows nothing of this position, which
/// may recur in it.
pub(super) fn is_free_of_history(position: Position, chosen: Move) -> bool {
    !Root::of(&Game::new(position)).may_repeat_after(chosen.pit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        book::Effort,
        game::{Lead, Wdl},
    };

    /// Its move F captures, so no board from before it can recur.
    const POSITION: &str = "4-4-4-4-4-1-1-4-4-4-4-4-3-3-S";

    fn estimate(points: u32) -> Value {
        Value::estimate(0, Wdl { win: points, draw: 0, loss: 1000 - points })
    }

    /// The position after a search of `nodes` found `value` for one of its moves.
    fn leaf(position: Position, letter: char, value: Value, nodes: u64) -> (Entry, Move) {
        let chosen = position.legal_moves().find(|it| it.letter() == letter).unwrap();
        let mut entry = Entry::new(position);
        entry.set(chosen, value, Effort::of(nodes));
        (entry, chosen)
    }

    /// The expected score of a move that had 700 from 1,000 nodes, once the reply has `value`.
    fn points_after_reply(value: Value, nodes: u64) -> u32 {
        let (mut entry, chosen) = leaf(POSITION.parse().unwrap(), 'F', estimate(700), 1000);
        let (next, _) = leaf(entry.position.play(chosen).unwrap(), 'b', value, nodes);
        take_value(&mut entry, chosen, &next);
        entry.value_of(chosen).unwrap().chances().points()
    }

    #[test]
    fn only_a_proof_or_a_search_as_long_replaces_a_value() {
        assert_eq!(points_after_reply(estimate(900), 990), 700);
        assert_eq!(points_after_reply(estimate(900), 1000), 100);
        assert_eq!(points_after_reply(Value::exact(Lead(2)), 1), 0);
        assert!((1..=500).contains(&points_after_reply(Value::exact(Lead(0)), 1)));
    }

    #[test]
    fn one_move_into_a_longer_search_does_not_make_a_position_surer() {
        let (mut entry, _) = leaf(POSITION.parse().unwrap(), 'A', estimate(500), 10);
        let (other, after) = entry.position.successors().last().unwrap();
        take_value(&mut entry, other, &leaf(after, 'b', estimate(900), 1000).0);
        assert_eq!(entry.value_of(other).unwrap().chances().points(), 100);
        assert_eq!(entry.effort(), Effort::of(10));
    }
}
