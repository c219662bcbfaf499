//! The table's memory, and its buckets.

use std::{
    ops::DerefMut,
    sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
};

use super::{
    entry::{Entry, Word},
    journal::Journal,
};
use crate::{eval::Policy, game::Key, prefetch::prefetch, search::units::Ply};

const SLOTS: usize = 5;

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket {
    words: [AtomicU64; SLOTS],
    policies: [AtomicU32; SLOTS],
    _spare: u32,
}

/// A table size that the machine can't give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the machine can't give {0} MB for the hash table")]
pub(crate) struct OutOfMemory(pub usize);

/// Bytes from the heap or from the system.
pub(crate) trait Memory: DerefMut<Target = [u8]> + Send + Sync {}

impl<T: DerefMut<Target = [u8]> + Send + Sync> Memory for T {}

pub(crate) struct TranspositionTable {
    memory: Box<dyn Memory>,
    megabytes: usize,
    age: u8,
    journal: Journal,
}

impl TranspositionTable {
    /// `allocate` gives so many bytes, if it can. They are not touched before
    /// [`clear`](Self::clear), so that the table that this replaces can be dropped first.
    pub fn new<M: Memory + 'static>(
        megabytes: usize,
        allocate: impl FnOnce(usize) -> Option<M>,
    ) -> Result<Self, OutOfMemory> {
        // A bucket to spare, since the memory need not start on a cache line.
        let bytes = megabytes.checked_mul(1 << 20).map(|bytes| bytes + size_of::<Bucket>());
        let memory = Box::new(bytes.and_then(allocate).ok_or(OutOfMemory(megabytes))?);
        Ok(Self { memory, megabytes, age: 0, journal: Journal::new(bucket_count(megabytes)) })
    }

    pub fn on_heap(megabytes: usize) -> Result<Self, OutOfMemory> {
        Self::new(megabytes, |bytes| bytemuck::try_zeroed_vec::<u8>(bytes).ok())
    }

    pub fn megabytes(&self) -> usize {
        self.megabytes
    }

    /// The first time, it also faults every page in, which a short search has no time for.
    pub fn clear(&mut self) {
        let buckets = as_buckets(&mut self.memory, self.megabytes);
        match self.journal.take() {
            Some(written) => written.for_each(|index| buckets[index] = Bucket::default()),
            None => buckets.fill_with(Bucket::default),
        }
        self.age = 0;
    }

    /// Ages the entries and lends the table to one search's threads.
    pub(in crate::search) fn share(&mut self) -> SharedTranspositions<'_> {
        self.age = (self.age + 1) % Word::AGES;
        let buckets = as_buckets(&mut self.memory, self.megabytes);
        SharedTranspositions { buckets, journal: &self.journal, age: self.age }
    }
}

const fn bucket_count(megabytes: usize) -> usize {
    (megabytes << 20) / size_of::<Bucket>()
}

#[expect(unsafe_code, reason = "no safe cast gives atomics")]
fn as_buckets(memory: &mut [u8], megabytes: usize) -> &mut [Bucket] {
    // SAFETY: any bytes are valid atomic words, and a bucket has no padding to spoil them.
    let (_, buckets, _) = unsafe { memory.align_to_mut::<Bucket>() };
    &mut buckets[..bucket_count(megabytes)]
}

#[derive(Clone, Copy)]
pub(in crate::search) struct SharedTranspositions<'a> {
    buckets: &'a [Bucket],
    journal: &'a Journal,
    age: u8,
}

impl SharedTranspositions<'_> {
    /// The key's high bits pick the bucket, and its low bits are kept in the word.
    fn index(&self, key: Key) -> usize {
        ((u128::from(key.0) * self.buckets.len() as u128) >> 64) as usize
    }

    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[self.index(key)]
    }

    /// Starts to fetch a bucket, so that a probe soon after need not wait for memory.
    #[inline]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn probe(&self, key: Key, ply: Ply) -> Option<Entry> {
        let Bucket { words, policies, .. } = self.bucket(key);
        let mut slots = words.iter().map(|word| Word(word.load(Relaxed))).zip(policies);
        let (word, policy) = slots.find(|(word, _)| word.is_for(key))?;
        Some(word.entry(Policy(policy.load(Relaxed)), ply))
    }

    #[inline]
    pub fn store(&self, key: Key, ply: Ply, mut entry: Entry) {
        let Bucket { words, policies, .. } = self.bucket(key);
        let (mut target, mut least) = (0, i32::MAX);
        for (slot, word) in words.iter().map(|word| Word(word.load(Relaxed))).enumerate() {
            if word.is_for(key) {
                entry.best = entry.best.or(word.best());
                target = slot;
                break;
            }
            // Slots fill in order, so the rest are empty too.
            if word.is_empty() {
                target = slot;
                break;
            }
            if word.value(self.age) < least {
                (target, least) = (slot, word.value(self.age));
            }
        }
        // The bucket's first entry.
        if Word(words[0].load(Relaxed)).is_empty() {
            self.journal.add(self.index(key));
        }
        policies[target].store(entry.policy.0, Relaxed);
        words[target].store(Word::new(key, entry, ply, self.age).0, Relaxed);
    }

    /// Thousandths of the table that this search has written, from a sample.
    pub fn fullness(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1000);
        let sample = sample.map(|word| Word(word.load(Relaxed)));
        sample.filter(|word| !word.is_empty() && word.staleness(self.age) == 0).count() as u32
    }
}
