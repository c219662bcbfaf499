//! A [`Team`] of the processes that `mpirun` has started.

use std::{env, mem::ManuallyDrop};

use mpi::{
    Threading,
    collective::SystemOperation,
    datatype::PartitionMut,
    topology::SimpleCommunicator,
    traits::{Communicator, CommunicatorCollectives, Root},
};

use super::team::{MAX_REDUCED_BYTE, Team};

/// The bytes in one message. They stay in the cache while they are combined.
const PIECE_BYTES: usize = 1 << 20;

pub(crate) struct World {
    rank: usize,
    size: usize,
    size_here: usize,
}

impl World {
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
        let size_here = world().split_shared(0).size() as usize;
        let done = work(&Self { rank, size, size_here })?;
        drop(ManuallyDrop::into_inner(universe));
        Ok(done)
    }
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

impl Team for World {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn size_here(&self) -> usize {
        self.size_here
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
