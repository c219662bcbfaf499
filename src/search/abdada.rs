//! ABDADA, the way in which threads share a tree: each marks the nodes that it is searching, and the
//! others defer those moves and start on their siblings.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{params, units::Depth};
use crate::game::Key;

const SLOTS: usize = 1 << 10;

/// It only changes the order of moves, so a lost or stale mark does no harm.
pub(super) struct Abdada(Vec<AtomicU64>);

impl Abdada {
    pub fn new(threads: usize) -> Self {
        let slots = if threads > 1 { SLOTS } else { 0 };
        Self((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    /// `None` on one thread, and for a search too small to be worth sharing out.
    #[inline]
    fn slot(&self, key: Key, depth: Depth) -> Option<&AtomicU64> {
        self.0.get(key.0 as usize % SLOTS).filter(|_| depth >= params::abdada_depth())
    }

    #[inline]
    pub fn is_busy(&self, key: Key, depth: Depth) -> bool {
        self.slot(key, depth).is_some_and(|slot| slot.load(Relaxed) == key.0)
    }

    /// Marks the node until the result is dropped.
    #[inline]
    pub fn enter(&self, key: Key, depth: Depth) -> Option<Mark<'_>> {
        self.slot(key, depth).inspect(|slot| slot.store(key.0, Relaxed)).map(Mark)
    }
}

pub(super) struct Mark<'a>(&'a AtomicU64);

impl Drop for Mark<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_busy_while_a_thread_is_in_it() {
        let (abdada, deep) = (Abdada::new(2), Depth::from_plies(20));
        let mark = abdada.enter(Key(7), deep);
        assert!(abdada.is_busy(Key(7), deep) && !abdada.is_busy(Key(7 + SLOTS as u64), deep));
        drop(mark);
        assert!(!abdada.is_busy(Key(7), deep));
        assert!(Abdada::new(1).enter(Key(7), deep).is_none());
    }
}
