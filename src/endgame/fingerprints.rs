//! Reads a few bytes of a mapped file, sure that they are as they were, without asking the system.
//!
//! Another program may write to a table at any time. Asking the system whether it has takes ten
//! times as long as a probe. So it is asked once for a block, and a hash of each of the block's
//! cache lines is kept. From then on a line that fits its hash has not changed.

use std::{
    hash::Hasher,
    hint::black_box,
    iter,
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use arrayvec::ArrayVec;
use rustc_hash::FxHasher;

use crate::{format::BLOCK_BYTES, prefetch::prefetch};

type Line = [u8; LINE_BYTES];
const LINE_BYTES: usize = 64;
const BLOCK_LINES: usize = BLOCK_BYTES / LINE_BYTES;

/// A hash for each line of a file's contents, or zero. Only blocks that are used take memory.
#[derive(Default)]
pub(super) struct Fingerprints(OnceLock<Box<[AtomicU32]>>);

impl Fingerprints {
    /// Starts to fetch the hash that [`pair`](Self::pair) will need.
    #[inline]
    pub fn prefetch(&self, at: usize) {
        self.0.get().inspect(|known| prefetch(known.as_ptr().wrapping_add(at / LINE_BYTES)));
    }

    /// The two bytes at `at`. If their line is new or differs, `is_sound` must say that its block is
    /// right. There are none from the odd bytes after the last line.
    #[inline(always)]
    pub fn pair(&self, contents: &[u8], at: usize, is_sound: impl Fn() -> bool) -> Option<[u8; 2]> {
        let lines = contents.as_chunks().0;
        let known = self.0.get_or_init(|| bytemuck::zeroed_slice_box(lines.len()));
        let checked = |line: usize| {
            // A copy, so that the bytes that are hashed are the ones that are used.
            let (copy, block) = (black_box(*lines.get(line)?), line - line % BLOCK_LINES);
            let is_known = || hash(&copy) == known[line].load(Relaxed);
            (is_known() || learn(&lines[block..], &known[block..], &is_sound) && is_known())
                .then_some(copy)
        };
        match checked(at / LINE_BYTES)?[at % LINE_BYTES..] {
            [first, second, ..] => Some([first, second]),
            ref last => Some([last[0], checked(at / LINE_BYTES + 1)?[0]]),
        }
    }
}

#[cold]
fn learn(lines: &[Line], known: &[AtomicU32], is_sound: impl Fn() -> bool) -> bool {
    // Hashed before the question, so that its answer holds for them.
    let hashes: ArrayVec<_, BLOCK_LINES> = lines.iter().take(BLOCK_LINES).map(hash).collect();
    let is_sound = is_sound();
    if is_sound {
        iter::zip(known, hashes).for_each(|(known, hash)| known.store(hash, Relaxed));
    }
    is_sound
}

#[inline(always)]
fn hash(line: &Line) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(line);
    (hasher.finish() as u32).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_is_read_as_it_stands() {
        let contents = Vec::from_iter((0..BLOCK_BYTES + LINE_BYTES).map(|at| (at % 251) as u8));
        let prints = Fingerprints::default();
        for (at, pair) in contents.windows(2).enumerate() {
            assert_eq!(prints.pair(&contents, at, || true).unwrap(), pair);
        }
    }

    #[test]
    fn the_system_is_asked_for_a_new_block_or_a_changed_line_and_for_no_other() {
        let (mut contents, prints) = (vec![0; 2 * BLOCK_BYTES + 2], Fingerprints::default());
        let is_known = |contents: &[u8], at| prints.pair(contents, at, || false).is_some();
        assert!(!is_known(&contents, 0) && prints.pair(&contents, 100, || true).is_some());
        assert!(is_known(&contents, 0) && is_known(&contents, BLOCK_BYTES - 2));
        assert!(!is_known(&contents, BLOCK_BYTES - 1) && !is_known(&contents, 2 * BLOCK_BYTES));
        for bit in 0..8 * LINE_BYTES {
            contents[bit / 8] ^= 1 << (bit % 8);
            assert!(!is_known(&contents, 0) && is_known(&contents, LINE_BYTES));
            contents[bit / 8] = 0;
        }
    }
}
