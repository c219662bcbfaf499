//! Games on a graph with cycles, where the first node to recur decides.
//!
//! One player wants a certain lead and the other wants to deny it, so each node is won by one of
//! them. The builder and the root solver both reduce their questions to such a game.

mod components;
mod graph;
mod search;

pub(super) use components::solve_every_node;
pub(super) use graph::{Graph, Node, Player};
pub(super) use search::PathSearch;
