//! The search of a loop, with the path as its history.

use arrayvec::ArrayVec;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::{Graph, Node, Player};
use crate::game::ROW_PITS;

/// What searches of one graph have found. It stays true while the graph grows.
pub(crate) struct PathSearch {
    /// A decided successor of an open node is a losing move, so a node and the open nodes that it
    /// reaches make up the whole game from there. They are hashed to 128 bits.
    known: FxHashMap<u128, Player>,
    node_keys: Vec<u128>,
    random: ChaCha8Rng,
    depth: usize,
}

impl PathSearch {
    pub fn new() -> Self {
        let random = ChaCha8Rng::seed_from_u64(0);
        Self { known: FxHashMap::default(), node_keys: Vec::new(), random, depth: 0 }
    }

    /// The winner from `node`, or `None` once `give_up` says so. That is asked at each step, with
    /// the nodes that the step will look at and its depth. All the open nodes in reach must be expanded.
    pub fn winner(
        &mut self,
        graph: &mut Graph,
        node: Node,
        give_up: &mut impl FnMut(usize, usize) -> bool,
    ) -> Option<Player> {
        if let Some(winner) = graph.winner(node) {
            return Some(winner);
        }
        let region = graph.open_region(&[node]);
        let key = self.key(graph, &region);
        if let Some(&winner) = self.known.get(&key) {
            return Some(winner);
        }
        if give_up(region.len(), self.depth) {
            return None;
        }
        let mark = graph.mark();
        graph.decide([(node, graph.keeper(node))]);
        self.depth += 1;
        let winner = self.best_move(graph, node, &region, give_up);
        self.depth -= 1;
        graph.undo(mark);
        self.known.insert(key, winner?);
        winner
    }

    fn best_move(
        &mut self,
        graph: &mut Graph,
        node: Node,
        region: &[Node],
        give_up: &mut impl FnMut(usize, usize) -> bool,
    ) -> Option<Player> {
        let mover = graph.mover(node);
        let mut moves: ArrayVec<Node, ROW_PITS> = graph.successors(node).iter().copied().collect();
        if moves.iter().all(|&next| graph.winner(next) != Some(mover)) {
            graph.settle(region);
        }
        moves.sort_by_key(|&next| (graph.is_open(next), graph.keeper(next) != mover));
        for next in moves {
            if self.winner(graph, next, give_up)? == mover {
                return Some(mover);
            }
        }
        Some(!mover)
    }

    fn key(&mut self, graph: &Graph, region: &[Node]) -> u128 {
        self.node_keys.resize_with(graph.len(), || self.random.random());
        let start = self.node_keys[region[0].index()].rotate_left(1);
        region.iter().fold(start, |key, node| key ^ self.node_keys[node.index()])
    }
}
