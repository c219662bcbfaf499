//! Grows opening books and joins them. books/README.md gives the method.

mod frontier;
mod graph;
mod grow;
mod merge;

pub(crate) use grow::Grower;
pub(crate) use merge::merge;
