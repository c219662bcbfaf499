//! Grows a book in rounds: add leaves, search the other moves of their parents, back the values up.

use std::{
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{
    appraise::{Appraiser, SIGHTS_IN_A_SEARCH},
    error::GrowthError,
    graph::Graph,
};
use crate::{
    book::{Book, BookError, Entry},
    control::Control,
    endgame::Tables,
    game::{Game, Position},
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
    last_save: Mutex<Instant>,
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
        let last_save = Mutex::new(Instant::now());
        Ok(Self { path, graph, endgames, nodes, earlier_nodes, last_save, _lock })
    }

    pub fn positions(&self) -> usize {
        self.graph.len()
    }

    /// Adds positions on or below `line`, on rayon's current pool, until the book has `wanted` or
    /// those lines are all proven. The result doesn't depend on the number of threads.
    pub fn grow(&self, line: &Game, wanted: usize, control: &Control) -> Result<(), GrowthError> {
        let had = self.positions();
        // A book of an earlier format, or one that was merged or cut short, has work left to do.
        let unseen = self.graph.entries_that(|entry| entry.outlook.is_none());
        let backlog = self.graph.unfinished().len();
        // Progress counts in first sights. A new leaf takes about two searches.
        let work = unseen.len() + SIGHTS_IN_A_SEARCH * (backlog + 2 * wanted.saturating_sub(had));
        let done = AtomicUsize::new(0);
        let count = |step| control.report(done.fetch_add(step, Relaxed) as f64 / work as f64);

        self.appraise(&unseen, control, |appraiser, &entry| {
            count(1);
            appraiser.with_first_sight(entry)
        })?;
        self.appraise(&self.graph.unfinished(), control, |appraiser, &entry| {
            count(SIGHTS_IN_A_SEARCH);
            appraiser.completed(entry)
        })?;
        self.graph.back_up();
        while self.positions() < wanted && !control.is_stopped() {
            let leaves = self.next_leaves(line, wanted - self.positions());
            if leaves.is_empty() {
                break;
            }
            self.appraise(&leaves, control, |appraiser, &position| {
                count(2 * SIGHTS_IN_A_SEARCH);
                appraiser.leaf(position)
            })?;
            let unfinished = self.graph.unfinished();
            self.appraise(&unfinished, control, |appraiser, &entry| appraiser.completed(entry))?;
            self.graph.back_up();
        }
        if self.positions() > had || unseen.len() + backlog > 0 {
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

    /// Puts the entry that `search` makes of each job into the book.
    fn appraise<Job: Sync>(
        &self,
        jobs: &[Job],
        control: &Control,
        search: impl Fn(&mut Appraiser<'_>, &Job) -> Entry + Sync,
    ) -> Result<(), GrowthError> {
        let (nodes, endgames) = (self.nodes, self.endgames);
        let built_in_endgames = &Tables::built_in(endgames.rules());
        let megabytes = (nodes >> 15).clamp(1, 256) as usize;
        let jobs = jobs.par_iter().with_max_len(1).filter(|_| !control.is_stopped());
        jobs.try_for_each_init(
            || transposition_table(megabytes),
            |tt, job| {
                let tt = tt.as_mut().map_err(|error| *error)?;
                tt.clear();
                let mut appraiser = Appraiser { nodes, endgames, built_in_endgames, control, tt };
                let entry = search(&mut appraiser, job);
                // No move is searched twice, so none may be left with what fewer tables gave.
                endgames.ensure_sound()?;
                // A search that was cut short would pass for one of all the nodes.
                if !control.is_stopped() {
                    self.graph.entries.insert(entry.position, entry);
                }
                Ok(self.save_if_due()?)
            },
        )
    }

    fn save_if_due(&self) -> Result<(), BookError> {
        if let Ok(mut last_save) = self.last_save.try_lock()
            && last_save.elapsed() >= SAVE_INTERVAL
        {
            self.graph.write(self.path)?;
            *last_save = Instant::now();
        }
        Ok(())
    }
}
