//! Grows a book in rounds: add leaves, search the other moves of their parents, back the values up.

use std::{
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use super::{graph::Graph, searcher::Searcher};
use crate::{
    book::{Book, Effort, Entry},
    control::{Control, INTERRUPTED},
    endgame::Tables,
    game::{Game, Position},
    system::Lock,
};

/// A round adds at most this share of the book, since its choices don't see each other's results.
const ROUND_SHARE: usize = 16;
const MIN_ROUND: usize = 8;
const MAX_ROUND: usize = 512;
pub(super) const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// A book's file, held against other processes while it grows.
pub(crate) struct Grower<'a> {
    graph: Graph<'a>,
    tables: &'a Tables,
    /// For each new leaf.
    nodes: u64,
    has_changed: AtomicBool,
    last_save: Mutex<Instant>,
}

impl<'a> Grower<'a> {
    /// Goes on with the book at `path`, or starts one. It follows the tables' rules.
    pub fn open(path: &'a Path, tables: &'a Tables, nodes: u64) -> Result<Self> {
        let lock = Lock::beside(path)?;
        let book = path.exists().then(|| Book::open(path)).transpose()?;
        let mut graph = Graph::new(path, lock, tables.rules(), book.as_slice())?;
        graph.leaf_nodes = graph.leaf_nodes.min(nodes);
        Ok(Self {
            graph,
            tables,
            nodes,
            has_changed: false.into(),
            last_save: Mutex::new(Instant::now()),
        })
    }

    pub fn positions(&self) -> usize {
        self.graph.len()
    }

    /// Adds positions on or below `line`, on rayon's current pool, until the book has `wanted` or
    /// those lines are all proven. The result doesn't depend on the number of threads.
    pub fn grow(&self, line: &Game, wanted: usize, control: &Control) -> Result<()> {
        // A book that was merged or cut short has work left to do.
        let unfinished = self.unfinished();
        // Progress counts in searches. A new leaf takes about two.
        let count = control.counter(unfinished.len() + 2 * wanted.saturating_sub(self.positions()));

        self.add(&unfinished, control, |searcher, &entry| {
            count(1);
            searcher.completed(entry)
        })?;
        self.graph.back_up();
        while self.positions() < wanted && !control.is_stopped() {
            let leaves = self.next_leaves(line, wanted);
            if leaves.is_empty() {
                break;
            }
            self.add(&leaves, control, |searcher, &position| match self.graph.entry(position) {
                Some(searched_too_briefly) => searcher.completed(searched_too_briefly),
                None => {
                    count(2);
                    searcher.leaf(position)
                }
            })?;
            self.add(&self.unfinished(), control, |searcher, &entry| searcher.completed(entry))?;
            self.graph.back_up();
        }
        if self.has_changed.load(Relaxed) {
            self.graph.save()?;
        }
        ensure!(!control.is_stopped(), INTERRUPTED);
        Ok(())
    }

    /// The entries whose other moves need a search, since the book has grown past their best move or
    /// proved that it doesn't win. That move may now turn out to be a mistake.
    fn unfinished(&self) -> Vec<Entry> {
        let lacks_a_search = |entry: &Entry| {
            let effort = entry.effort().min(Effort::of(self.nodes));
            entry.position.legal_moves().any(|chosen| !entry.is_searched(chosen, effort))
                && entry.value().result().is_none()
        };
        let is_grown_past = |entry: &Entry| {
            entry.position.successors().any(|(_, next)| self.graph.contains(next))
                || entry.valued_moves().all(|(_, value)| value.result().is_some())
        };
        // Collected first, since a look-up during the iteration could deadlock.
        let lacking = Vec::from_iter(self.graph.entries().filter(lacks_a_search));
        lacking.into_iter().filter(is_grown_past).collect()
    }

    fn next_leaves(&self, line: &Game, wanted: usize) -> Vec<Position> {
        let most = wanted - self.positions();
        let missing = line.positions().iter().copied().filter(|&at| !self.graph.contains(at));
        let missing = Vec::from_iter(missing.take(most));
        let size = (self.positions() / ROUND_SHARE).clamp(MIN_ROUND, MAX_ROUND).min(most);
        if missing.is_empty() {
            self.graph.frontier(line, Effort::of(self.nodes), size)
        } else {
            missing
        }
    }

    /// Puts the entry that `search` makes of each job into the book.
    fn add<Job: Sync>(
        &self,
        jobs: &[Job],
        control: &Control,
        search: impl Fn(&mut Searcher<'_>, &Job) -> Entry + Sync,
    ) -> Result<()> {
        Searcher::run(jobs, self.nodes, self.tables, control, |searcher, job| {
            let entry = search(searcher, job);
            // A value is kept for good, so none may come of damaged tables.
            self.tables.ensure_sound()?;
            // A search that was cut short would pass for one of all the nodes.
            if !control.is_stopped() {
                self.graph.insert(entry);
                self.has_changed.store(true, Relaxed);
            }
            self.save_if_due()
        })
        .map(drop)
    }

    fn save_if_due(&self) -> Result<()> {
        if let Ok(mut last_save) = self.last_save.try_lock()
            && last_save.elapsed() >= SAVE_INTERVAL
        {
            self.graph.save()?;
            *last_save = Instant::now();
        }
        Ok(())
    }
}
