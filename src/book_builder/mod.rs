//! Grows, joins and proves opening books. books/README.md gives the method.

mod appraise;
mod error;
mod frontier;
mod graph;
mod grow;
mod merge;
mod prove;

pub(crate) use grow::Grower;
pub(crate) use merge::merge;
pub(crate) use prove::prove;
