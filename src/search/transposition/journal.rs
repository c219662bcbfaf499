//! Which buckets have been written, so that clearing after a short search costs next to nothing.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Beyond this share of the buckets, wiping them all in order is as fast as finding each.
const SHARE: usize = 8;
const MOST_BUCKETS: usize = 1 << 18;

/// On cache lines of its own, since threads write its length.
#[repr(align(128))]
pub(super) struct Journal {
    buckets: Box<[AtomicUsize]>,
    /// Past the room in `buckets`, any bucket may have been written.
    len: AtomicUsize,
}

impl Journal {
    /// For a table of so many buckets, whose contents are unknown.
    pub fn new(buckets: usize) -> Self {
        let room = (buckets / SHARE).min(MOST_BUCKETS);
        Self { buckets: (0..room).map(|_| AtomicUsize::new(0)).collect(), len: (room + 1).into() }
    }

    #[inline]
    pub fn add(&self, bucket: usize) {
        if self.len.load(Relaxed) <= self.buckets.len()
            && let Some(slot) = self.buckets.get(self.len.fetch_add(1, Relaxed))
        {
            slot.store(bucket, Relaxed);
        }
    }

    /// Starts afresh. Gives the buckets that were written, or `None` if they were too many.
    pub fn take(&mut self) -> Option<impl Iterator<Item = usize>> {
        let written = self.buckets.get(..std::mem::take(self.len.get_mut()))?;
        Some(written.iter().map(|bucket| bucket.load(Relaxed)))
    }
}
