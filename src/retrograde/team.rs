//! The processes that build one layer together. Each is called a *rank*, as in MPI.

use super::strips::Strip;

/// MPICH 4.0 takes unsigned numbers for signed ones in `MPI_MIN`. Up to here, both agree.
pub(super) const MAX_REDUCED_BYTE: u8 = 127;

/// Every rank must make the same calls that combine values, in the same order.
pub(crate) trait Team: Sync {
    /// This process's number. Rank 0 is the leader, which writes the tables.
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// How many ranks share this machine's memory.
    fn size_here(&self) -> usize;

    /// Replaces each byte by the least that any rank has in its place. None may exceed
    /// [`MAX_REDUCED_BYTE`].
    fn min_bytes(&self, bytes: &mut [u8]);

    /// Every rank's `numbers`, in order of rank. All must give equally many.
    fn all_gather(&self, numbers: &[u64]) -> Vec<u64>;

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

    /// The sum of all ranks' numbers in each place.
    pub(super) fn sums<const N: usize>(&self, numbers: [u64; N]) -> [u64; N] {
        let all = self.all_gather(&numbers);
        std::array::from_fn(|place| all[place..].iter().step_by(N).sum())
    }

    /// The least of all ranks' numbers.
    pub(super) fn min(&self, number: u64) -> u64 {
        self.all_gather(&[number]).into_iter().fold(number, u64::min)
    }

    /// The leader's `number`.
    pub(super) fn broadcast(&self, number: u64) -> u64 {
        self.all_gather(&[number])[0]
    }

    /// Waits until every rank has come here.
    pub fn barrier(&self) {
        self.all_gather(&[0]);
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

    fn min_bytes(&self, _: &mut [u8]) {}

    fn all_gather(&self, numbers: &[u64]) -> Vec<u64> {
        numbers.to_vec()
    }

    fn gather(&self, numbers: Vec<u64>) -> Vec<u64> {
        numbers
    }
}
