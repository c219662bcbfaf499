//! Grows, merges and proves opening books, and writes repertoires. books/README.md gives the method.

mod frontier;
mod graph;
mod grow;
mod prove;
mod repertoire;
mod searcher;

pub(crate) use graph::merge;
pub(crate) use grow::Grower;
pub(crate) use prove::prove;
pub(crate) use repertoire::Repertoire;
