//! The benchmark's way in to the table, whose types are private.

use super::{Bound, Depth, Doubts, Entry, Key, Ply, Score, Table};

/// Visits scattered keys as a search does.
pub struct TableExercise {
    table: Table,
    key: u64,
}

impl TableExercise {
    /// Panics if the machine lacks the memory.
    pub fn new(megabytes: usize) -> Self {
        let mut table = Table::new(megabytes).expect("memory for the benchmark");
        table.clear();
        Self { table, key: 0 }
    }

    /// Probes and then stores so many new keys, and returns the number of hits.
    pub fn run(&mut self, keys: u64) -> u64 {
        let shared = self.table.share();
        let (score, eval, doubts) = (Score::DRAW, Score::DRAW, Doubts::default());
        let entry = Entry { score, eval, doubts, bound: Bound::Exact, depth: Depth(3), best: None };
        let mut hits = 0;
        for _ in 0..keys {
            self.key = self.key.wrapping_add(0x9E37_79B9_7F4A_7C15);
            hits += u64::from(shared.probe(Key(self.key), Ply::ROOT).is_some());
            shared.store(Key(self.key), Ply::ROOT, entry);
        }
        hits
    }
}
