//! The processes that build one layer together. Each is called a *rank*, as in MPI.

use super::strips::Strip;

/// Every rank must make the same calls that combine values, in the same order.
pub(crate) trait Team: Sync {
    /// This process's number. Rank 0 is the leader, which writes the tables.
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// How many ranks share this machine's memory.
    fn size_here(&self) -> usize;

    /// Replaces each byte by the least that any rank has in its place.
    fn least_bytes(&self, bytes: &mut [u8]);

    fn least(&self, number: u64) -> u64;

    /// Replaces each number by the sum of all ranks'.
    fn add_up(&self, numbers: &mut [u64]);

    /// All ranks' numbers for the leader, and none for the others.
    fn gather(&self, numbers: Vec<u64>) -> Vec<u64>;
}

impl dyn Team + '_ {
    pub fn is_leader(&self) -> bool {
        self.rank() == 0
    }

    /// Whether this rank keeps `strip`.
    pub(super) fn owns(&self, strip: Strip) -> bool {
        strip.number % self.size() == self.rank()
    }

    pub(super) fn sums<const N: usize>(&self, mut numbers: [u64; N]) -> [u64; N] {
        self.add_up(&mut numbers);
        numbers
    }

    /// The leader's `number`. It also makes each rank wait for all the others.
    pub fn leaders(&self, number: u64) -> u64 {
        self.sums([if self.is_leader() { number } else { 0 }])[0]
    }
}

/// A team of one.
pub(crate) struct Alone;

impl Team for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn size_here(&self) -> usize {
        1
    }

    fn least_bytes(&self, _: &mut [u8]) {}

    fn least(&self, number: u64) -> u64 {
        number
    }

    fn add_up(&self, _: &mut [u64]) {}

    fn gather(&self, numbers: Vec<u64>) -> Vec<u64> {
        numbers
    }
}
