//! The processes that build one layer together. Each is called a *rank*, as in MPI.
//!
//! A team of one makes no call to MPI. Without the feature `mpi`, there is no other kind.

#[cfg(feature = "mpi")]
use mpi::{
    collective::SystemOperation,
    datatype::PartitionMut,
    topology::SimpleCommunicator as Mpi,
    traits::{Communicator, CommunicatorCollectives, Root},
};

/// MPICH 4.0 takes unsigned numbers for signed ones in `MPI_MIN`. Up to here, both agree.
pub(super) const MAX_REDUCED_BYTE: u8 = 127;

/// Every rank must make the same calls that exchange values, in the same order.
#[derive(Clone, Copy)]
pub(crate) struct Team {
    /// This process's number. Rank 0 is the leader, which writes the tables.
    pub rank: usize,
    pub size: usize,
    /// How many ranks share this machine's memory.
    pub ranks_on_machine: usize,
}

impl Team {
    pub const SINGLE: Self = Self { rank: 0, size: 1, ranks_on_machine: 1 };

    /// Runs `work` as one of the ranks that `mpirun` or Slurm has started, or else alone. After an error
    /// it doesn't wait for the others, which may be waiting for it: `mpirun` ends them.
    pub fn join<E>(work: impl FnOnce(Self) -> Result<(), E>) -> Result<(), E> {
        #[cfg(feature = "mpi")]
        if ["PMIX_RANK", "PMI_RANK"].into_iter().any(|name| std::env::var_os(name).is_some()) {
            let started = mpi::initialize_with_threading(mpi::Threading::Serialized);
            let (universe, _) = started.expect("MPI is started once");
            let (universe, world) = (std::mem::ManuallyDrop::new(universe), Mpi::world());
            let [rank, size, ranks_on_machine] =
                [world.rank(), world.size(), world.split_shared(0).size()].map(|it| it as usize);
            work(Self { rank, size, ranks_on_machine })?;
            drop(std::mem::ManuallyDrop::into_inner(universe));
            return Ok(());
        }
        work(Self::SINGLE)
    }

    pub fn is_leader(self) -> bool {
        self.rank == 0
    }

    /// The sum of all ranks' numbers in each place.
    pub(super) fn sums<const N: usize>(self, numbers: [u64; N]) -> [u64; N] {
        let all = self.all_gather(&numbers);
        std::array::from_fn(|place| all[place..].iter().step_by(N).sum())
    }

    /// The least of all ranks' numbers.
    pub(super) fn min(self, number: u64) -> u64 {
        self.all_gather(&[number]).into_iter().fold(number, u64::min)
    }

    /// The leader's `number`.
    pub(super) fn broadcast(self, number: u64) -> u64 {
        self.all_gather(&[number])[0]
    }

    /// Waits until every rank has come here.
    pub fn barrier(self) {
        self.all_gather(&[0]);
    }

    /// Replaces each byte by the least that any rank has in its place. None may exceed
    /// [`MAX_REDUCED_BYTE`].
    #[cfg_attr(not(feature = "mpi"), expect(unused_variables))]
    pub(super) fn min_bytes(self, bytes: &mut [u8]) {
        // A megabyte at a time, which stays in the cache while it is combined.
        #[cfg(feature = "mpi")]
        if self.size > 1 {
            let mut mine = Vec::new();
            for piece in bytes.chunks_mut(1 << 20) {
                piece.as_ref().clone_into(&mut mine);
                debug_assert!(mine.iter().all(|&byte| byte <= MAX_REDUCED_BYTE));
                Mpi::world().all_reduce_into(&mine[..], piece, SystemOperation::min());
            }
        }
    }

    /// All ranks' numbers for the leader, and none for the others.
    pub(super) fn gather(self, numbers: Vec<u64>) -> Vec<u64> {
        #[cfg(feature = "mpi")]
        if self.size > 1 {
            let counts = self.all_gather(&[numbers.len() as u64]);
            let counts: Vec<_> = counts.into_iter().map(|count| count as i32).collect();
            let world = Mpi::world();
            let leader = world.process_at_rank(0);
            if !self.is_leader() {
                leader.gather_varcount_into(&numbers[..]);
                return Vec::new();
            }
            let starts: Vec<i32> = (0..self.size).map(|rank| counts[..rank].iter().sum()).collect();
            let mut all = vec![0; counts.iter().sum::<i32>() as usize];
            let parts = &mut PartitionMut::new(&mut all[..], counts, starts);
            leader.gather_varcount_into_root(&numbers[..], parts);
            return all;
        }
        numbers
    }

    /// Every rank's `numbers`, in order of rank. All must give equally many.
    fn all_gather(self, numbers: &[u64]) -> Vec<u64> {
        #[cfg(feature = "mpi")]
        if self.size > 1 {
            let mut all = vec![0; self.size * numbers.len()];
            Mpi::world().all_gather_into(numbers, &mut all[..]);
            return all;
        }
        numbers.to_vec()
    }
}
