//! The processes that build one layer together. Each is called a *rank*, as in MPI.

#[cfg(feature = "mpi")]
pub(crate) use over_mpi::MpiWorld;

/// MPICH 4.0 takes unsigned numbers for signed ones in `MPI_MIN`. Up to here, both agree.
pub(super) const MAX_REDUCED_BYTE: u8 = 127;

/// Every rank must make the same calls that exchange values, in the same order.
pub(crate) trait Team: Sync {
    /// This process's number. Rank 0 is the leader, which writes the tables.
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// How many ranks share this machine's memory.
    fn ranks_on_machine(&self) -> usize;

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
pub(crate) struct SingleProcess;

impl Team for SingleProcess {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn ranks_on_machine(&self) -> usize {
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

#[cfg(feature = "mpi")]
mod over_mpi {
    use std::{env, mem::ManuallyDrop};

    use mpi::{
        Threading,
        collective::SystemOperation,
        datatype::PartitionMut,
        topology::SimpleCommunicator,
        traits::{Communicator, CommunicatorCollectives, Root},
    };

    use super::{MAX_REDUCED_BYTE, Team};

    /// The bytes in one message. They stay in the cache while they are combined.
    const PIECE_BYTES: usize = 1 << 20;

    /// The processes that `mpirun` has started.
    pub(crate) struct MpiWorld {
        rank: usize,
        size: usize,
        ranks_on_machine: usize,
    }

    impl MpiWorld {
        /// Whether `mpirun` or Slurm has started this process. A lone one has no need to start MPI.
        pub fn is_launched() -> bool {
            ["PMIX_RANK", "PMI_RANK"].into_iter().any(|name| env::var_os(name).is_some())
        }

        /// Runs `work` as one rank. After an error it doesn't wait for the others, which may be waiting
        /// for it: `mpirun` ends them when this process exits.
        pub fn join<T, E>(work: impl FnOnce(&dyn Team) -> Result<T, E>) -> Result<T, E> {
            let (universe, _) =
                mpi::initialize_with_threading(Threading::Serialized).expect("MPI is started once");
            let universe = ManuallyDrop::new(universe);
            let (rank, size) = (world().rank() as usize, world().size() as usize);
            let ranks_on_machine = world().split_shared(0).size() as usize;
            let done = work(&Self { rank, size, ranks_on_machine })?;
            drop(ManuallyDrop::into_inner(universe));
            Ok(done)
        }
    }

    fn world() -> SimpleCommunicator {
        SimpleCommunicator::world()
    }

    impl Team for MpiWorld {
        fn rank(&self) -> usize {
            self.rank
        }

        fn size(&self) -> usize {
            self.size
        }

        fn ranks_on_machine(&self) -> usize {
            self.ranks_on_machine
        }

        fn min_bytes(&self, bytes: &mut [u8]) {
            let mut mine = Vec::new();
            for piece in bytes.chunks_mut(PIECE_BYTES).filter(|_| self.size > 1) {
                piece.as_ref().clone_into(&mut mine);
                debug_assert!(mine.iter().all(|&byte| byte <= MAX_REDUCED_BYTE));
                world().all_reduce_into(&mine[..], piece, SystemOperation::min());
            }
        }

        fn all_gather(&self, numbers: &[u64]) -> Vec<u64> {
            let mut all = vec![0; self.size * numbers.len()];
            world().all_gather_into(numbers, &mut all[..]);
            all
        }

        fn gather(&self, numbers: Vec<u64>) -> Vec<u64> {
            let (world, mut counts) = (world(), vec![0; self.size]);
            world.all_gather_into(&(numbers.len() as i32), &mut counts[..]);
            let leader = world.process_at_rank(0);
            if self.rank > 0 {
                leader.gather_varcount_into(&numbers[..]);
                return Vec::new();
            }
            let starts: Vec<i32> = (0..self.size).map(|rank| counts[..rank].iter().sum()).collect();
            let mut all = vec![0; counts.iter().sum::<i32>() as usize];
            leader.gather_varcount_into_root(
                &numbers[..],
                &mut PartitionMut::new(&mut all[..], counts, starts),
            );
            all
        }
    }
}
