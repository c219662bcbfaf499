//! Large blocks of memory, straight from the system.

use std::io;

use memmap2::MmapMut;

use super::free_memory;
use crate::search::{OutOfMemory, TableExercise, TranspositionTable};

/// Memory that is not touched until it is used, in huge pages where the system has them.
pub(crate) fn zeroed_pages(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Only a hint: the memory works without them, more slowly.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

pub(crate) fn transposition_table(megabytes: usize) -> Result<TranspositionTable, OutOfMemory> {
    TranspositionTable::new(megabytes, |bytes| {
        // The system may promise memory that it lacks, and kill the engine when that is touched.
        let fits = free_memory().is_none_or(|free| free >= bytes as u64);
        fits.then(|| zeroed_pages(bytes).ok())?
    })
}

impl TableExercise {
    /// Panics if the machine lacks the memory.
    pub fn new(megabytes: usize) -> Self {
        Self::on(transposition_table(megabytes).expect("memory for the benchmark"))
    }
}
