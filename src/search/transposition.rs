//! The transposition table, which also caches the network's answers.
//!
//! An entry is one atomic word, so threads share it with no lock and can't read half of one. Its advice
//! lies beside it, and a race may pair it with another entry. That only affects which moves are
//! searched, and how deeply.

use std::{
    hint::select_unpredictable,
    ops::DerefMut,
    sync::atomic::{AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed},
};

use super::score::{Depth, Ply, Score, Window};
use crate::{
    eval::{Advice, Policy},
    game::{Key, Pit},
    prefetch::prefetch,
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
    pub advice: Advice,
    pub bound: Bound,
    pub depth: Depth,
    pub best: Option<Pit>,
}

impl Entry {
    /// The network's score, moved to within the bound.
    pub fn guess(self) -> Score {
        let loose = select_unpredictable(self.eval < self.score, Bound::Upper, Bound::Lower);
        select_unpredictable(self.bound == loose, self.eval, self.score)
    }

    /// Whether this answers a search of `depth` in a null window.
    pub fn cuts_off(self, depth: Depth, window: Window) -> bool {
        let needed = Bound::of(self.score, window);
        self.depth >= depth && (self.bound == needed || self.bound == Bound::Exact)
    }
}

const SLOTS: usize = 4;
/// A table this large for its searches keeps what the next few moves can use.
const NODES_PER_BUCKET: u64 = 2;
const LEAST_BUCKETS: u64 = 1 << 8;

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket {
    words: [AtomicU64; SLOTS],
    policies: [AtomicU32; SLOTS],
    /// The rest of the advice: a byte each for the sharpness and the certainty.
    traits: [AtomicU16; SLOTS],
    /// WebAssembly writes to it to fetch the bucket. It also fills what would be padding.
    spare: AtomicU64,
}

/// A table size that the machine can't give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the machine can't give {0} MB for the hash table")]
pub(crate) struct OutOfMemory(pub usize);

/// The table's memory. A search uses it through [`share`](Self::share).
pub(crate) struct TranspositionTable {
    /// From the heap, or straight from the system.
    memory: Box<dyn DerefMut<Target = [u8]> + Send + Sync>,
    megabytes: usize,
    /// How many buckets, from the first on, the searches since the last clearing have asked for.
    in_use: usize,
    age: u8,
    dirty: DirtyList,
}

impl TranspositionTable {
    /// `allocate` gives so many bytes, if it can. They are not touched before
    /// [`clear`](Self::clear), so that the table that this replaces can be dropped first.
    pub fn new<M: DerefMut<Target = [u8]> + Send + Sync + 'static>(
        megabytes: usize,
        allocate: impl FnOnce(usize) -> Option<M>,
    ) -> Result<Self, OutOfMemory> {
        // A bucket to spare, since the memory need not start on a cache line.
        let bytes = megabytes.checked_mul(1 << 20).map(|bytes| bytes + size_of::<Bucket>());
        let memory = Box::new(bytes.and_then(allocate).ok_or(OutOfMemory(megabytes))?);
        let dirty = DirtyList::new(bucket_count(megabytes));
        Ok(Self { memory, megabytes, in_use: 0, age: 0, dirty })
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
        match self.dirty.take() {
            Some(written) => written.for_each(|index| buckets[index] = Bucket::default()),
            None => buckets.fill_with(Bucket::default),
        }
        (self.in_use, self.age) = (0, 0);
    }

    /// Ages the entries and lends the table to the threads of a search of about so many `nodes`. A
    /// short search gets only a part, which stays in the processor's cache. That part never shrinks,
    /// since a change of its size loses the entries.
    pub(super) fn share(&mut self, nodes: u64) -> SharedTable<'_> {
        self.grow_older();
        self.lend((nodes / NODES_PER_BUCKET).next_power_of_two())
    }

    /// Makes the present entries the first to be replaced.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) % PackedEntry::AGES;
    }

    pub(super) fn share_unaged(&mut self) -> SharedTable<'_> {
        self.lend(u64::MAX)
    }

    fn lend(&mut self, wanted: u64) -> SharedTable<'_> {
        let all = as_buckets(&mut self.memory, self.megabytes);
        self.in_use = self.in_use.max(wanted.max(LEAST_BUCKETS).min(all.len() as u64) as usize);
        SharedTable {
            buckets: &all[..self.in_use],
            all_buckets: all.len(),
            dirty: &self.dirty,
            age: self.age,
        }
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

/// The table as the threads of one search see it.
#[derive(Clone, Copy)]
pub(super) struct SharedTable<'a> {
    /// The part in use.
    buckets: &'a [Bucket],
    all_buckets: usize,
    dirty: &'a DirtyList,
    age: u8,
}

/// A place for one entry. A node keeps its own, and so looks through its bucket only once.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot(usize);

impl Slot {
    const BITS: u32 = SLOTS.ilog2();

    const fn new(bucket: usize, place: usize) -> Self {
        Self(bucket << Self::BITS | place)
    }

    const fn bucket(self) -> usize {
        self.0 >> Self::BITS
    }

    const fn place(self) -> usize {
        self.0 % (1 << Self::BITS)
    }
}

impl SharedTable<'_> {
    /// The key's high bits pick the bucket, and its low bits are kept in the word.
    fn index(&self, key: Key) -> usize {
        let buckets = self.buckets.len();
        // A product of 128 bits is slow where a word has 32.
        if cfg!(target_pointer_width = "32") {
            (((key.0 >> 32) * buckets as u64) >> 32) as usize
        } else {
            ((u128::from(key.0) * buckets as u128) >> 64) as usize
        }
    }

    /// Starts to fetch a bucket, so that a probe soon after need not wait for memory.
    #[inline]
    pub fn prefetch(&self, key: Key) {
        if cfg!(target_family = "wasm") {
            // It has no such instruction. A write also fetches the line, and holds up less than a read.
            self.buckets[self.index(key)].spare.store(0, Relaxed);
        } else {
            prefetch(self.buckets.as_ptr().wrapping_add(self.index(key)));
        }
    }

    /// The slot that has this key, or else the one that its entry should replace.
    #[inline(always)]
    pub fn slot(&self, key: Key) -> Slot {
        let bucket = self.index(key);
        let words = self.buckets[bucket].words.each_ref().map(|it| PackedEntry(it.load(Relaxed)));
        // Working through all the slots is faster than a mispredicted loop.
        let places = words.into_iter().enumerate();
        let matches = places.clone().map(|(at, word)| u32::from(word.has_bits_of(key)) << at);
        let found = matches.sum::<u32>().trailing_zeros() as usize;
        if found < SLOTS {
            return Slot::new(bucket, found);
        }
        // Slots fill in order.
        if words[SLOTS - 1].is_empty() {
            return Slot::new(bucket, words.iter().map(|word| usize::from(!word.is_empty())).sum());
        }
        let mut least = i32::MAX;
        for (at, word) in places {
            least = least.min(word.worth(self.age) << Slot::BITS | at as i32);
        }
        Slot::new(bucket, least as usize % (1 << Slot::BITS))
    }

    /// The entry in a slot, unless that is empty or another key has taken it.
    #[inline(always)]
    pub fn read(&self, slot: Slot, key: Key, ply: Ply) -> Option<Entry> {
        let Bucket { words, policies, traits, .. } = &self.buckets[slot.bucket()];
        let word = PackedEntry(words[slot.place()].load(Relaxed));
        word.is_for(key).then(|| {
            let policy = Policy(policies[slot.place()].load(Relaxed));
            let [sharpness, certainty] = traits[slot.place()].load(Relaxed).to_le_bytes();
            word.entry(Advice { policy, sharpness, certainty }, ply)
        })
    }

    #[inline(always)]
    pub fn write(&self, slot: Slot, key: Key, ply: Ply, entry: Entry) {
        let Bucket { words, policies, traits, .. } = &self.buckets[slot.bucket()];
        // A bucket becomes dirty with its first entry.
        if self.dirty.has_room() && PackedEntry(words[0].load(Relaxed)).is_empty() {
            self.dirty.add(slot.bucket());
        }
        let Advice { policy, sharpness, certainty } = entry.advice;
        policies[slot.place()].store(policy.0, Relaxed);
        traits[slot.place()].store(u16::from_le_bytes([sharpness, certainty]), Relaxed);
        words[slot.place()].store(PackedEntry::new(key, entry, ply, self.age).0, Relaxed);
    }

    /// Thousandths of the table that this search has written, from a sample.
    pub fn fullness(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1000);
        let sample = sample.map(|word| PackedEntry(word.load(Relaxed)));
        let written = sample.filter(|word| !word.is_empty() && word.staleness(self.age) == 0);
        (written.count() as u64 * self.buckets.len() as u64 / self.all_buckets as u64) as u32
    }
}

/// An entry in one word. From the low end: score (16 bits), eval (12), depth (10), best pit (3),
/// bound (2), age (3) and key (18).
#[derive(Clone, Copy)]
struct PackedEntry(u64);

impl PackedEntry {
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

    fn entry(self, advice: Advice, ply: Ply) -> Entry {
        let bound = match self.0 >> Self::BOUND_SHIFT & 3 {
            1 => Bound::Upper,
            2 => Bound::Lower,
            _ => Bound::Exact,
        };
        let score = Score::from_stored(self.0 as i16, ply);
        // Shifted up and back down, to extend the sign of its 12 bits.
        let eval = Score::estimate((self.0 as i32) << 4 >> (4 + Self::EVAL_SHIFT));
        Entry { score, eval, advice, bound, depth: self.depth(), best: self.best() }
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

    fn has_bits_of(self, key: Key) -> bool {
        (self.0 ^ key.0 << Self::KEY_SHIFT) >> Self::KEY_SHIFT == 0
    }

    fn is_for(self, key: Key) -> bool {
        self.has_bits_of(key) && !self.is_empty()
    }

    /// Searches since this was written.
    fn staleness(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> Self::AGE_SHIFT) as u8) % Self::AGES)
    }

    /// A full bucket replaces the entry that is worth least: a shallow or an old one.
    fn worth(self, age: u8) -> i32 {
        self.depth().0 - 4 * Depth::PLY.0 * self.staleness(age)
    }
}

/// The buckets that have been written, so that clearing after a short search is quick. It is on cache
/// lines of its own, since threads write its length.
#[repr(align(128))]
struct DirtyList {
    buckets: Box<[AtomicUsize]>,
    /// Once this exceeds the length of `buckets`, the list has overflowed and the whole table is dirty.
    len: AtomicUsize,
}

impl DirtyList {
    /// Beyond this share of the buckets, wiping them all in order is as fast as finding each.
    const SHARE: usize = 8;
    const MOST_BUCKETS: usize = 1 << 18;

    /// For a table of so many buckets, whose contents are unknown.
    fn new(buckets: usize) -> Self {
        let room = (buckets / Self::SHARE).min(Self::MOST_BUCKETS);
        Self { buckets: (0..room).map(|_| AtomicUsize::new(0)).collect(), len: (room + 1).into() }
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.len.load(Relaxed) <= self.buckets.len()
    }

    fn add(&self, bucket: usize) {
        if let Some(place) = self.buckets.get(self.len.fetch_add(1, Relaxed)) {
            place.store(bucket, Relaxed);
        }
    }

    /// Starts afresh. Gives the buckets that were written, or `None` if they were too many.
    fn take(&mut self) -> Option<impl Iterator<Item = usize>> {
        let written = self.buckets.get(..std::mem::take(self.len.get_mut()))?;
        Some(written.iter().map(|bucket| bucket.load(Relaxed)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl SharedTable<'_> {
        fn probe(&self, key: Key, ply: Ply) -> Option<Entry> {
            self.read(self.slot(key), key, ply)
        }

        fn store(&self, key: Key, ply: Ply, entry: Entry) {
            self.write(self.slot(key), key, ply, entry);
        }
    }

    #[test]
    fn the_part_in_use_grows_with_the_searches_until_it_is_cleared() {
        let mut table = TranspositionTable::on_heap(1).unwrap();
        let sizes = [2000, 10, u64::MAX, 2000].map(|nodes| table.share(nodes).buckets.len());
        assert_eq!(sizes, [1024, 1024, 16_384, 16_384]);
        table.clear();
        assert_eq!(table.share(0).buckets.len(), 256);
    }

    fn entry(depth: i32) -> Entry {
        let best = Pit::new(depth as usize % 7);
        let (score, eval) = (Score::estimate(-7 * depth), Score::estimate(100 - 10 * depth));
        Entry {
            score,
            eval,
            advice: Advice { policy: Policy(depth as u32), sharpness: 64, certainty: 63 },
            bound: Bound::Lower,
            depth: Depth(depth),
            best,
        }
    }

    #[test]
    fn an_entry_comes_back_under_its_own_key_until_cleared() {
        let mut table = TranspositionTable::on_heap(1).unwrap();
        let shared = table.share(u64::MAX);
        shared.store(Key(5), Ply::ROOT, entry(200));
        assert_eq!(shared.probe(Key(5), Ply::ROOT), Some(entry(200)));
        assert_eq!(shared.probe(Key(0), Ply::ROOT), None);
        table.clear();
        assert_eq!(table.share(u64::MAX).probe(Key(5), Ply::ROOT), None);
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let mut table = TranspositionTable::on_heap(1).unwrap();
        let shared = table.share(u64::MAX);
        for depth in [9, 2, 8, 3, 7, 5] {
            shared.store(Key(depth as u64), Ply::ROOT, entry(depth));
        }
        let kept: Vec<u64> =
            (0..10).filter(|&n| shared.probe(Key(n), Ply::ROOT).is_some()).collect();
        assert_eq!(kept, [5, 7, 8, 9]);
    }

    #[test]
    fn threads_that_fight_over_a_bucket_never_read_a_torn_entry() {
        let mut table = TranspositionTable::on_heap(1).unwrap();
        let shared = table.share(u64::MAX);
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| {
                    for depth in (1..8).cycle().take(100_000) {
                        shared.store(Key(depth as u64), Ply::ROOT, entry(depth));
                        let found = shared.probe(Key(8 - depth as u64), Ply::ROOT);
                        let stored = entry(8 - depth);
                        let advice = stored.advice;
                        assert!(found.is_none_or(|found| Entry { advice, ..found } == stored));
                    }
                });
            }
        });
    }

    #[test]
    fn clearing_leaves_nothing_after_few_entries_or_many() {
        let mut table = TranspositionTable::on_heap(1).unwrap();
        table.clear();
        for count in [3, 2048, 2049, 100_000, 3] {
            let keys = || (1..=count).map(|n: u64| Key(n.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
            let shared = table.share(u64::MAX);
            keys().for_each(|key| shared.store(key, Ply::ROOT, entry(1)));
            assert!(keys().any(|key| shared.probe(key, Ply::ROOT).is_some()));
            table.clear();
            let shared = table.share(u64::MAX);
            assert!(keys().all(|key| shared.probe(key, Ply::ROOT).is_none()), "{count}");
        }
    }
}
