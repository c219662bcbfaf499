//! Grows a book in rounds: choose new leaves, search them on all threads, back the values up.

use std::{
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{error::GrowthError, graph::Graph, prove::with_proofs};
use crate::{
    book::{Book, BookError, Entry},
    control::Control,
    endgame::Tables,
    eval::Network,
    game::{Game, GameResult, Position, ROW_PITS, Value},
    proof::is_belief,
    search::{Info, Limits, Search, SearchOptions, TranspositionTable},
    system::{Lock, transposition_table},
};

/// A round adds at most this share of the book, since its choices don't see each other's results.
const ROUND_SHARE: usize = 16;
const MIN_ROUND: usize = 8;
const MAX_ROUND: usize = 512;
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// A book's file, held against other processes while it grows.
pub(crate) struct Grower<'a> {
    path: &'a Path,
    graph: Graph,
    endgames: &'a Tables,
    /// For each new leaf.
    nodes: u64,
    /// The fewest nodes that a leaf had before, unless the book is new.
    pub earlier_nodes: Option<u64>,
    _lock: Lock,
}

impl<'a> Grower<'a> {
    /// Goes on with the book at `path`, or starts one. It follows the tables' rules.
    pub fn open(path: &'a Path, endgames: &'a Tables, nodes: u64) -> Result<Self, BookError> {
        let (_lock, mut graph) = (Lock::beside(path)?, Graph::new(endgames.rules()));
        let book = path.exists().then(|| Book::open(path)).transpose()?;
        book.iter().try_for_each(|book| graph.absorb(book))?;
        graph.leaf_nodes = graph.leaf_nodes.min(nodes);
        let earlier_nodes = book.map(|book| book.leaf_nodes());
        Ok(Self { path, graph, endgames, nodes, earlier_nodes, _lock })
    }

    pub fn positions(&self) -> usize {
        self.graph.len()
    }

    /// Adds positions on or below `line`, on rayon's current pool, until the book has `wanted` or
    /// those lines are all proven. The result doesn't depend on the number of threads.
    pub fn grow(&self, line: &Game, wanted: usize, control: &Control) -> Result<(), GrowthError> {
        let (had, last_save) = (self.positions(), Mutex::new(Instant::now()));
        let after_leaf = || {
            control.report((self.positions() - had) as f64 / (wanted - had) as f64);
            if let Ok(mut last_save) = last_save.try_lock()
                && last_save.elapsed() >= SAVE_INTERVAL
            {
                self.graph.write(self.path)?;
                *last_save = Instant::now();
            }
            Ok(())
        };
        while self.positions() < wanted && !control.is_stopped() {
            let leaves = self.next_leaves(line, wanted - self.positions());
            if leaves.is_empty() {
                break;
            }
            self.add_leaves(&leaves, control, after_leaf)?;
            self.graph.back_up();
        }
        if self.positions() > had {
            self.graph.write(self.path)?;
        }
        Ok(control.check()?)
    }

    fn next_leaves(&self, line: &Game, most: usize) -> Vec<Position> {
        let is_missing = |position: &Position| self.graph.entry(*position).is_none();
        let missing: Vec<_> =
            line.positions().iter().copied().filter(is_missing).take(most).collect();
        let size = (self.positions() / ROUND_SHARE).clamp(MIN_ROUND, MAX_ROUND);
        if missing.is_empty() { self.graph.frontier(line, size.min(most)) } else { missing }
    }

    fn add_leaves(
        &self,
        leaves: &[Position],
        control: &Control,
        after_leaf: impl Fn() -> Result<(), GrowthError> + Sync,
    ) -> Result<(), GrowthError> {
        let megabytes = (self.nodes >> 15).clamp(1, 256) as usize;
        let leaves = leaves.par_iter().with_max_len(1).filter(|_| !control.is_stopped());
        leaves.try_for_each_init(
            || transposition_table(megabytes),
            |tt, &position| {
                let leaf = self.leaf(position, tt.as_mut().map_err(|error| *error)?, control);
                // No leaf is searched twice, so none may be left with what fewer tables gave.
                self.endgames.ensure_sound()?;
                // A search that was cut short would pass for one of all the nodes.
                if !control.is_stopped() {
                    self.graph.entries.insert(position, leaf);
                }
                after_leaf()
            },
        )
    }

    fn leaf(&self, position: Position, tt: &mut TranspositionTable, control: &Control) -> Entry {
        tt.clear();
        let mut search = |multi_pv| {
            let search = Search {
                game: &Game::new(position),
                limits: &Limits::nodes(self.nodes),
                options: &SearchOptions { multi_pv, ..SearchOptions::DEFAULT },
                control,
                network: &Network::built_in(),
                endgames: self.endgames,
            };
            search.run(tt, None)
        };
        let mut lines = search(1);
        // To keep the proof of a draw or a loss, the book needs a value for every move.
        let is_no_win = |best: Value| {
            (is_belief(best) || best.result().is_some())
                && best.chances().likeliest() < GameResult::Win
        };
        if lines.iter().map(Info::value).any(is_no_win) {
            lines = search(ROW_PITS);
        }
        let value = |chosen| lines.iter().find(|info| info.line[0] == chosen).map(Info::value);
        with_proofs(
            Entry::new(position, |chosen, _| value(chosen)),
            self.endgames,
            self.nodes / 4,
            control,
        )
    }
}
