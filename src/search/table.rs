//! The transposition table. An entry is one atomic word, so threads share it with no lock and
//! can't read half of one. The doubts beside it only guide the search, so they may be another's.

pub mod exercise;

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;

use super::{
    params,
    score::{Score, Window},
    units::{Depth, Ply},
};
use crate::{
    eval::Doubts,
    game::{Key, Pit},
    storage::{free_memory, prefetch, zeroed_pages},
};

/// How a stored score relates to the true one. Zero marks an empty slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    pub fn of(score: Score, window: Window) -> Self {
        if score >= window.beta {
            Self::Lower
        } else if score > window.alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }
}

/// What an earlier search of a node found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: Score,
    /// The network's score, kept so that it is worked out only once.
    pub eval: Score,
    pub doubts: Doubts,
    pub bound: Bound,
    pub depth: Depth,
    pub best: Option<Pit>,
}

impl Entry {
    /// The network's score, moved to within the bound.
    pub fn guess(self) -> Score {
        match self.bound {
            Bound::Upper => self.eval.min(self.score),
            Bound::Lower => self.eval.max(self.score),
            Bound::Exact => self.score,
        }
    }

    /// Whether this answers a search of `depth` in a null window.
    pub fn settles(self, depth: Depth, window: Window) -> bool {
        let needed = Bound::of(self.score, window);
        let is_deep_enough = self.depth > Depth::ZERO && self.depth >= depth - params::TABLE_SLACK;
        is_deep_enough && (self.bound == needed || self.bound == Bound::Exact)
    }
}

/// From the low end: score (16 bits), eval (12), depth (10), best pit (3), bound (2), age (3) and
/// key (18).
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    const AGES: u8 = 8;
    const EVAL_SHIFT: u32 = 16;
    const DEPTH_SHIFT: u32 = 28;
    const BEST_SHIFT: u32 = 38;
    const BOUND_SHIFT: u32 = 41;
    const AGE_SHIFT: u32 = 43;
    const KEY_SHIFT: u32 = 46;

    fn new(key: Key, entry: Entry, ply: Ply, age: u8) -> Self {
        let bits = |score: Score| u64::from(score.stored(ply).cast_unsigned());
        Self(
            bits(entry.score)
                | (bits(entry.eval) & 0xFFF) << Self::EVAL_SHIFT
                | (entry.depth.0.clamp(0, 0x3FF) as u64) << Self::DEPTH_SHIFT
                | entry.best.map_or(7, |pit| pit.index() as u64) << Self::BEST_SHIFT
                | (entry.bound as u64) << Self::BOUND_SHIFT
                | u64::from(age) << Self::AGE_SHIFT
                | key.0 << Self::KEY_SHIFT,
        )
    }

    fn entry(self, doubts: Doubts, ply: Ply) -> Entry {
        let bound = match self.0 >> Self::BOUND_SHIFT & 3 {
            1 => Bound::Upper,
            2 => Bound::Lower,
            _ => Bound::Exact,
        };
        let score = Score::from_stored(self.0 as i16, ply);
        let eval = Score::estimate((self.0 as i32) << 4 >> (4 + Self::EVAL_SHIFT));
        Entry { score, eval, doubts, bound, depth: self.depth(), best: self.best() }
    }

    fn depth(self) -> Depth {
        Depth((self.0 >> Self::DEPTH_SHIFT & 0x3FF) as i32)
    }

    fn best(self) -> Option<Pit> {
        Pit::new((self.0 >> Self::BEST_SHIFT & 7) as usize)
    }

    fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn is_for(self, key: Key) -> bool {
        (self.0 ^ key.0 << Self::KEY_SHIFT) >> Self::KEY_SHIFT == 0 && !self.is_empty()
    }

    /// Searches since this was written.
    fn staleness(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> Self::AGE_SHIFT) as u8) % Self::AGES)
    }

    /// The least valuable word of a bucket is replaced: an empty one, else a shallow or old one.
    fn value(self, age: u8) -> i32 {
        if self.is_empty() {
            i32::MIN
        } else {
            self.depth().0 - 4 * Depth::PLY.0 * self.staleness(age)
        }
    }
}

const SLOTS: usize = 5;

/// One cache line.
#[repr(align(64))]
struct Bucket {
    words: [AtomicU64; SLOTS],
    doubts: [AtomicU32; SLOTS],
}

/// A table size that the machine can't give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the machine can't give {0} MB for the hash table")]
pub(crate) struct OutOfMemory(pub usize);

pub(crate) struct Table {
    memory: MmapMut,
    age: u8,
    is_clear: bool,
}

impl Table {
    /// Reserves the memory. It is not touched before [`clear`](Self::clear), so that the table it
    /// replaces can be dropped first.
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let bytes = megabytes.max(1).checked_mul(1 << 20).ok_or(OutOfMemory(megabytes))?;
        // The system may promise memory that it lacks, and kill the engine when that is touched.
        if free_memory().is_some_and(|free| free < bytes as u64) {
            return Err(OutOfMemory(megabytes));
        }
        let memory = zeroed_pages(bytes).map_err(|_| OutOfMemory(megabytes))?;
        Ok(Self { memory, age: 0, is_clear: false })
    }

    pub fn megabytes(&self) -> usize {
        self.memory.len() >> 20
    }

    /// Also faults every page in, which a short search has no time for.
    pub fn clear(&mut self) {
        if !self.is_clear {
            self.memory.fill(0);
            (self.age, self.is_clear) = (0, true);
        }
    }

    /// Ages the entries and lends the table to one search's threads.
    #[expect(unsafe_code, reason = "no safe cast gives atomics")]
    pub(super) fn share(&mut self) -> SharedTable<'_> {
        (self.age, self.is_clear) = ((self.age + 1) % Word::AGES, false);
        // SAFETY: any bytes are valid atomic words, and the exclusive borrow keeps out other access.
        let (_, buckets, _) = unsafe { self.memory.align_to_mut::<Bucket>() };
        SharedTable { buckets, age: self.age }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SharedTable<'a> {
    buckets: &'a [Bucket],
    age: u8,
}

impl SharedTable<'_> {
    /// The key's high bits pick the bucket, and its low bits are kept in the word.
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[((u128::from(key.0) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts to fetch a bucket, so that a probe soon after need not wait for memory.
    #[inline]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn probe(&self, key: Key, ply: Ply) -> Option<Entry> {
        let Bucket { words, doubts } = self.bucket(key);
        let mut slots = words.iter().map(|word| Word(word.load(Relaxed))).zip(doubts);
        let (word, doubts) = slots.find(|(word, _)| word.is_for(key))?;
        Some(word.entry(Doubts(doubts.load(Relaxed)), ply))
    }

    #[inline]
    pub fn store(&self, key: Key, ply: Ply, mut entry: Entry) {
        let Bucket { words, doubts } = self.bucket(key);
        let (mut target, mut least) = (0, i32::MAX);
        for (slot, word) in words.iter().map(|word| Word(word.load(Relaxed))).enumerate() {
            if word.is_for(key) {
                entry.best = entry.best.or(word.best());
                target = slot;
                break;
            }
            if word.value(self.age) < least {
                (target, least) = (slot, word.value(self.age));
            }
        }
        doubts[target].store(entry.doubts.0, Relaxed);
        words[target].store(Word::new(key, entry, ply, self.age).0, Relaxed);
    }

    /// Thousandths of the table that this search has written, from a sample.
    pub fn fullness(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1000);
        let sample = sample.map(|word| Word(word.load(Relaxed)));
        sample.filter(|word| !word.is_empty() && word.staleness(self.age) == 0).count() as u32
    }
}

#[cfg(test)]
mod tests;
