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
    /// The move that last won from each node.
    killers: FxHashMap<Node, Node>,
    node_keys: Vec<u128>,
    random: ChaCha8Rng,
    depth: usize,
}

impl PathSearch {
    pub fn new() -> Self {
        let random = ChaCha8Rng::seed_from_u64(0);
        Self {
            known: FxHashMap::default(),
            killers: FxHashMap::default(),
            node_keys: Vec::new(),
            random,
            depth: 0,
        }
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
        if let Some(next) = only_move(graph, node) {
            return self.visit(graph, node, |search, graph| search.winner(graph, next, give_up));
        }
        let region = graph.open_region(&[node]);
        let key = self.key(graph, &region);
        if let Some(&winner) = self.known.get(&key) {
            return Some(winner);
        }
        if give_up(region.len(), self.depth) {
            return None;
        }
        let winner = self
            .visit(graph, node, |search, graph| search.best_move(graph, node, &region, give_up))?;
        self.known.insert(key, winner);
        Some(winner)
    }

    /// Runs `search` with `node` in the history, where a return to it ends the game.
    fn visit<T>(
        &mut self,
        graph: &mut Graph,
        node: Node,
        search: impl FnOnce(&mut Self, &mut Graph) -> T,
    ) -> T {
        let mark = graph.mark();
        graph.decide([(node, graph.winner_on_repeat(node))]);
        self.depth += 1;
        let found = search(self, graph);
        self.depth -= 1;
        graph.undo(mark);
        found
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
        let killer = self.killers.get(&node).copied();
        moves.sort_by_key(|&next| {
            (graph.is_open(next), Some(next) != killer, graph.winner_on_repeat(next) != mover)
        });
        for next in moves {
            if self.winner(graph, next, give_up)? == mover {
                self.killers.insert(node, next);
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

/// The successor of an open node, if all its other moves lose. Those need no bookkeeping.
fn only_move(graph: &Graph, node: Node) -> Option<Node> {
    let mut open = graph.successors(node).iter().filter(|&&next| graph.is_open(next));
    open.next().copied().filter(|_| open.next().is_none())
}
