//! The transposition table. An entry is one atomic word, so threads share it with no lock and
//! can't read half of one. The policy beside it only guides the search, so it may be another's.

mod entry;
pub mod exercise;
mod journal;
mod table;
#[cfg(test)]
mod tests;

pub(super) use entry::{Bound, Entry};
pub(super) use table::SharedTranspositions;
pub(crate) use table::{OutOfMemory, TranspositionTable};
