//! The nodes that threads are searching, so that others can start on their siblings instead.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{params, units::Depth};
use crate::game::Key;

const SLOTS: usize = 1 << 10;

/// It only changes the order of moves, so a lost or stale mark does no harm.
pub(super) struct Busy(Vec<AtomicU64>);

impl Busy {
    pub fn new(threads: usize) -> Self {
        let slots = if threads > 1 { SLOTS } else { 0 };
        Self((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    /// `None` on one thread, and for a search too small to be worth sharing out.
    #[inline]
    fn slot(&self, key: Key, depth: Depth) -> Option<&AtomicU64> {
        self.0.get(key.0 as usize % SLOTS).filter(|_| depth >= params::SHARED_DEPTH)
    }

    #[inline]
    pub fn has(&self, key: Key, depth: Depth) -> bool {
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
        let (busy, deep) = (Busy::new(2), Depth::from_plies(20));
        let mark = busy.enter(Key(7), deep);
        assert!(busy.has(Key(7), deep) && !busy.has(Key(7 + SLOTS as u64), deep));
        drop(mark);
        assert!(!busy.has(Key(7), deep));
        assert!(Busy::new(1).enter(Key(7), deep).is_none());
    }
}
