//! Games on a graph with cycles, where the first node to recur decides.
//!
//! The attacker wants a certain lead and the defender wants to deny it, so each node is won by one of
//! them. The builder and the root solver both reduce their questions to such a game.

mod graph;
mod search;

pub(crate) use graph::{Graph, Node, Player};
pub(crate) use search::PathSearch;
