//! What `internals` still names. It goes with that module.

use super::{
    score::{Depth, Ply, Score},
    transposition::{Bound, Entry, TranspositionTable},
};
use crate::{eval::Policy, game::Key};

/// Visits scattered keys as a search does.
pub struct TableExercise {
    table: TranspositionTable,
    key: u64,
}

impl TableExercise {
    pub(crate) fn on(mut table: TranspositionTable) -> Self {
        table.clear();
        Self { table, key: 0 }
    }

    /// Probes and then stores so many new keys, and returns the number of hits.
    pub fn run(&mut self, keys: u64) -> u64 {
        let shared = self.table.share();
        let (score, eval, policy) = (Score::DRAW, Score::DRAW, Policy::default());
        let entry = Entry { score, eval, policy, bound: Bound::Exact, depth: Depth(3), best: None };
        let mut hits = 0;
        for _ in 0..keys {
            self.key = self.key.wrapping_add(0x9E37_79B9_7F4A_7C15);
            hits += u64::from(shared.probe(Key(self.key), Ply::ROOT).is_some());
            shared.store(Key(self.key), Ply::ROOT, entry);
        }
        hits
    }
}
