//! The opening book: a graph of positions with values for their moves. books/README.md describes it.

mod browse;
mod entry;
mod file;
mod frontier;
mod graph;
mod grow;
mod value;

pub(crate) use browse::TooFewOpenings;
pub(crate) use entry::Entry;
pub(crate) use file::Book;
pub(crate) use graph::Graph;
pub(crate) use grow::Grower;
pub(crate) use value::Value;

/// A book file that can't be used. It displays as the path and what is wrong.
pub type BookError = crate::storage::FileError;
