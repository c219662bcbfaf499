//! Grows, merges, proves and spars with opening books, and writes repertoires. books/README.md gives
//! the method.

mod frontier;
mod graph;
mod grow;
mod prospects;
mod prove;
mod repertoire;
mod searcher;
mod settle;
mod spar;

pub(crate) use graph::merge;
pub(crate) use grow::Grower;
pub(crate) use prove::{Proved, prove};
pub(crate) use repertoire::Repertoire;
pub(crate) use spar::Sparring;
