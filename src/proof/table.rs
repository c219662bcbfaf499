//! The prover's hash table. It keeps whole keys, so it never mistakes one goal for another.

use std::{
    sync::atomic::{
        AtomicU32, AtomicU64,
        Ordering::{Acquire, Relaxed, Release},
        fence,
    },
    thread,
};

use super::goal::{Cost, GoalKey, PROVEN};
use crate::{
    game::Pit,
    prefetch::{prefer_huge_pages, prefetch},
};

const SLOTS: usize = 5;
/// Small enough that an easy proof starts at once, and stays in the processor's cache.
const FIRST_BUCKETS: usize = 1 << 10;
/// A smaller table is not worth the time that a huge page takes to clear.
const HUGE_PAGE_BUCKETS: usize = 1 << 14;

/// What is known of a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub cost: Cost,
    /// The move that was being worked on. At the claimant's turn, the one that proved it.
    pub choice: Option<Pit>,
    /// The binary logarithm of the nodes that it has taken, up to 31. A full table drops the least first.
    pub effort: u8,
}

/// A key and its entry: the key's board, and then from the low bits up its half seeds (7), the
/// choice (3), the effort (5) and the cost's leading bits (17). An empty slot is all zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slot(pub u64, pub u32);

impl Slot {
    fn new(key: GoalKey, Entry { cost, choice, effort }: Entry) -> Self {
        let choice = choice.map_or(7, |pit| pit.index() as u32);
        let cost = (cost.to_bits() + (1 << 13)) >> 14;
        Self(key.board, u32::from(key.halves) | choice << 7 | u32::from(effort) << 10 | cost << 15)
    }

    pub const fn key(self) -> GoalKey {
        GoalKey { board: self.0, halves: self.1 as u8 & 127 }
    }

    pub const fn entry(self) -> Entry {
        Entry {
            cost: Cost::from_bits(self.1 >> 15 << 14),
            choice: Pit::new((self.1 >> 7 & 7) as usize),
            effort: (self.1 >> 10 & 31) as u8,
        }
    }

    /// The slot with the lowest priority is replaced first.
    fn priority(self) -> (bool, u8) {
        (self.0 != 0, self.entry().effort)
    }
}

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket {
    boards: [AtomicU64; SLOTS],
    entries: [AtomicU32; SLOTS],
    /// A sequence lock. It is odd while a thread writes, and each write changes it.
    version: AtomicU32,
}

impl Bucket {
    /// A slot is two words, which no thread may see half written.
    #[inline]
    fn locked<T>(&self, work: impl FnOnce() -> T) -> T {
        loop {
            let version = self.version.fetch_or(1, Acquire);
            if version & 1 == 0 {
                fence(Release);
                let result = work();
                self.version.store(version.wrapping_add(2), Release);
                return result;
            }
            thread::yield_now();
        }
    }

    /// Reading takes no lock. It is done again if a write came between.
    #[inline]
    fn entry_of(&self, key: GoalKey) -> Option<Entry> {
        loop {
            let version = self.version.load(Acquire);
            let slot = self.place_of(key).map(|place| self.get(place));
            fence(Acquire);
            if self.version.load(Relaxed) == version & !1 {
                return slot.map(Slot::entry);
            }
            thread::yield_now();
        }
    }

    #[inline]
    fn get(&self, place: usize) -> Slot {
        Slot(self.boards[place].load(Relaxed), self.entries[place].load(Relaxed))
    }

    #[inline]
    fn set(&self, place: usize, Slot(board, entry): Slot) {
        self.boards[place].store(board, Relaxed);
        self.entries[place].store(entry, Relaxed);
    }

    #[inline]
    fn place_of(&self, key: GoalKey) -> Option<usize> {
        (0..SLOTS).find(|&place| self.get(place).key() == key)
    }

    fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        std::array::from_fn::<_, SLOTS, _>(|i| self.get(i)).into_iter().filter(|slot| slot.0 != 0)
    }
}

/// It grows with the work, up to its limit. Threads share it.
pub(super) struct ProofTable {
    buckets: Vec<Bucket>,
}

impl ProofTable {
    /// With up to so many megabytes, or with less if the machine refuses them.
    pub fn new(megabytes: usize) -> Self {
        let mut buckets = Vec::new();
        let mut limit = megabytes.saturating_mul(1 << 20) / size_of::<Bucket>();
        while buckets.try_reserve_exact(limit).is_err() {
            limit /= 2;
        }
        buckets.resize_with(FIRST_BUCKETS, Bucket::default);
        Self { buckets }
    }

    /// Makes room for the entries of so many nodes, as far as the limit allows.
    pub fn grow_to_hold(&mut self, nodes: u64) {
        let (old, limit) = (self.buckets.len(), self.buckets.capacity());
        // Under three nodes in four make an entry, and at three to a bucket few overflow.
        let wanted = usize::try_from(nodes / 4).unwrap_or(limit);
        if wanted <= old || old == limit {
            return;
        }
        if wanted >= HUGE_PAGE_BUCKETS {
            prefer_huge_pages(&mut self.buckets);
        }
        self.buckets.resize_with(wanted.max(2 * old).min(limit), Bucket::default);
        // No entry moves down, so from the top each lands in a bucket that is done.
        for index in (0..old).rev() {
            std::mem::take(&mut self.buckets[index]).slots().for_each(|slot| self.put(slot));
        }
    }

    #[inline]
    fn bucket(&self, key: GoalKey) -> &Bucket {
        &self.buckets[((u128::from(key.hash()) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub fn prefetch(&self, key: GoalKey) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn probe(&self, key: GoalKey) -> Option<Entry> {
        self.bucket(key).entry_of(key)
    }

    #[inline]
    pub fn store(&self, key: GoalKey, entry: Entry) {
        self.put(Slot::new(key, entry));
    }

    /// A proof is never written over by another thread's estimate.
    #[inline]
    pub fn put(&self, slot: Slot) {
        let bucket = self.bucket(slot.key());
        bucket.locked(|| match bucket.place_of(slot.key()) {
            Some(place) if bucket.get(place).entry().cost == PROVEN => {}
            Some(place) => bucket.set(place, slot),
            None => {
                let least = (0..SLOTS).min_by_key(|&place| bucket.get(place).priority());
                bucket.set(least.unwrap_or(0), slot);
            }
        });
    }

    pub fn forget(&self, key: GoalKey) {
        let bucket = self.bucket(key);
        bucket.locked(|| bucket.place_of(key).map(|place| bucket.set(place, Slot::default())));
    }

    /// All that it holds. No thread may be at work.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.buckets.iter().flat_map(Bucket::slots)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proof::goal::HOPELESS;

    const fn key(board: u64) -> GoalKey {
        GoalKey { board, halves: 96 }
    }

    #[test]
    fn entries_survive_growth_and_a_proof_stays() {
        let mut table = ProofTable::new(1);
        let entry = |board: u64| Entry {
            cost: [PROVEN, 1.0, 1536.0, HOPELESS][board as usize % 4],
            choice: Pit::new(board as usize % 7),
            effort: (board % 32) as u8,
        };
        (1..500).for_each(|board| table.store(key(board), entry(board)));
        table.grow_to_hold(u64::MAX);
        assert_eq!(table.buckets.len() * size_of::<Bucket>(), 1 << 20);
        table.store(key(4), entry(5));
        assert!((1..500).all(|board| table.probe(key(board)) == Some(entry(board))));
        assert_eq!(table.probe(GoalKey { halves: 95, ..key(4) }), None);
    }
}
