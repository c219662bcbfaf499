//! Games on a graph with cycles, where the first node to recur decides.
//!
//! The attacker wants a certain lead and the defender wants to deny it, so each node is won by one of
//! them. The table builder and the root solver both reduce their questions to such a game. [`Graph`]
//! finds the wins that need no search, and [`PathSearch`] the rest.

use std::{
    iter,
    ops::{Neg, Not},
};

use arrayvec::ArrayVec;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::game::ROW_PITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Player {
    /// Wins by reaching the target lead.
    Attacker,
    /// Wins by holding the attacker below it.
    Defender,
}

impl Player {
    pub fn winner(target_is_reached: bool) -> Self {
        if target_is_reached { Self::Attacker } else { Self::Defender }
    }

    /// Turns a lead of this player's into the attacker's, or back.
    pub fn orient<T: Neg<Output = T>>(self, lead: T) -> T {
        if self == Self::Attacker { lead } else { -lead }
    }
}

impl Not for Player {
    type Output = Self;

    fn not(self) -> Self {
        Self::winner(self == Self::Defender)
    }
}

/// Nodes are numbered from 0 in the order they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node(u32);

impl Node {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A link in the list of edges into one node. Memory limits what can be solved, and petgraph's edges
/// are twice the size. They also took 4% more instructions, on random graphs of 4,000 nodes.
#[derive(Clone, Copy)]
struct Edge {
    from: Node,
    next: u32,
}

const NO_EDGE: u32 = u32::MAX;

#[derive(Clone)]
struct Links {
    successors: ArrayVec<Node, ROW_PITS>,
    first_edge_in: u32,
}

#[derive(Clone, Copy)]
struct State {
    mover: Player,
    /// Wins if this node is the first to recur.
    winner_on_repeat: Player,
    winner: Option<Player>,
    is_expanded: bool,
    /// Scratch space, false between calls.
    is_marked: bool,
    /// Plies that the winner needs.
    distance: u16,
    reason: Reason,
}

/// Why a node has its winner.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    /// It was given from outside.
    Given,
    /// The mover loses whatever it plays.
    NoEscape,
    /// The mover wins by the successor with this index.
    Move(u8),
}

/// The nodes and moves that are known so far. A node is *open* until it has a winner, and is then won
/// whichever open nodes were visited before it.
#[derive(Default)]
pub(crate) struct Graph {
    states: Vec<State>,
    links: Vec<Links>,
    edges: Vec<Edge>,
    /// The nodes with a winner, in the order they got it.
    trail: Vec<Node>,
}

impl Graph {
    pub fn add(&mut self, mover: Player, winner_on_repeat: Player) -> Node {
        self.states.push(State {
            mover,
            winner_on_repeat,
            winner: None,
            is_expanded: false,
            is_marked: false,
            distance: 0,
            reason: Reason::Given,
        });
        self.links.push(Links { successors: ArrayVec::new(), first_edge_in: NO_EDGE });
        Node(self.states.len() as u32 - 1)
    }

    /// Gives an open node its moves. Those known to lose may be left out.
    pub fn expand(&mut self, node: Node, successors: ArrayVec<Node, ROW_PITS>) {
        for successor in &successors {
            let first = &mut self.links[successor.index()].first_edge_in;
            self.edges.push(Edge { from: node, next: *first });
            *first = self.edges.len() as u32 - 1;
        }
        self.links[node.index()].successors = successors;
        self.states[node.index()].is_expanded = true;
        let mark = self.mark();
        self.decide_by_successors(node);
        self.propagate(mark);
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        (0..self.len() as u32).map(Node)
    }

    pub fn mover(&self, node: Node) -> Player {
        self.states[node.index()].mover
    }

    pub fn winner_on_repeat(&self, node: Node) -> Player {
        self.states[node.index()].winner_on_repeat
    }

    pub fn winner(&self, node: Node) -> Option<Player> {
        self.states[node.index()].winner
    }

    pub fn distance(&self, node: Node) -> u16 {
        self.states[node.index()].distance
    }

    /// Whether a node has a winner that follows from its successors, so that play can go on by them.
    pub fn is_derived(&self, node: Node) -> bool {
        !self.is_open(node) && self.states[node.index()].reason != Reason::Given
    }

    /// The index of the successor by which the mover wins a derived node. Play that follows these
    /// can repeat only nodes whose repetition favours the winner.
    pub fn winning_move(&self, node: Node) -> Option<usize> {
        let state = self.states[node.index()];
        let (Some(_), Reason::Move(index)) = (state.winner, state.reason) else { return None };
        Some(index.into())
    }

    pub fn is_open(&self, node: Node) -> bool {
        self.winner(node).is_none()
    }

    pub fn is_expanded(&self, node: Node) -> bool {
        self.states[node.index()].is_expanded
    }

    pub fn successors(&self, node: Node) -> &[Node] {
        &self.links[node.index()].successors
    }

    pub fn predecessors(&self, node: Node) -> impl Iterator<Item = Node> {
        let edge = |at: u32| self.edges.get(at as usize);
        let first = edge(self.links[node.index()].first_edge_in);
        iter::successors(first, move |last| edge(last.next)).map(|edge| edge.from)
    }

    /// Gives open nodes their winners, all at once, and then passes the wins back.
    pub fn decide(&mut self, winners: impl IntoIterator<Item = (Node, Player)>) {
        let mark = self.mark();
        for (node, winner) in winners {
            self.set_winner(node, winner, 0, Reason::Given);
        }
        self.propagate(mark);
    }

    /// A point that [`undo`](Self::undo) can go back to, as long as no node is expanded meanwhile.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for node in self.trail.drain(mark..) {
            self.states[node.index()].winner = None;
        }
    }

    /// The open nodes that play can reach from `starts` through open nodes, nearest first.
    pub fn open_region(&mut self, starts: &[Node]) -> Vec<Node> {
        let (mut region, mut found, mut done) = (vec![Node(0); 256], 0, 0);
        let mut next = starts;
        loop {
            if region.len() < found + next.len() {
                region.resize(2 * found + next.len(), Node(0));
            }
            // Each node is written, and kept only if it is new: a branch on that is often mispredicted.
            for &node in next {
                let state = &mut self.states[node.index()];
                let is_new = state.winner.is_none() & !state.is_marked;
                state.is_marked |= is_new;
                region[found] = node;
                found += usize::from(is_new);
            }
            let Some(node) = region[..found].get(done) else { break };
            next = &self.links[node.index()].successors;
            done += 1;
        }
        region.truncate(found);
        region.iter().for_each(|node| self.states[node.index()].is_marked = false);
        region
    }

    /// For each node, whether it is one of `ends` or has a path to one.
    pub fn leading_to(&self, ends: &[Node]) -> Vec<bool> {
        let (mut leads_there, mut pending) = (vec![false; self.len()], ends.to_vec());
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut leads_there[node.index()], true) {
                pending.extend(self.predecessors(node));
            }
        }
        leads_there
    }

    /// Decides the havens in `region`, and what follows from them, until there are no more. A haven
    /// is a set of nodes whose repetitions all favour one player, and which that player can keep
    /// play inside. Some node must then recur, so that player wins.
    pub fn settle(&mut self, region: &[Node]) {
        loop {
            let mark = self.mark();
            self.mark_havens(region);
            for &node in region {
                if self.states[node.index()].is_marked {
                    let reason = self.way_into_haven(node).expect("it is in a haven");
                    self.set_winner(node, self.winner_on_repeat(node), 0, reason);
                }
            }
            self.trail[mark..].iter().for_each(|node| self.states[node.index()].is_marked = false);
            if self.mark() == mark {
                return;
            }
            self.propagate(mark);
        }
    }

    /// Marks every open node as a haven, then strikes out those from which play can be forced out.
    fn mark_havens(&mut self, region: &[Node]) {
        for node in region {
            let state = &mut self.states[node.index()];
            state.is_marked = state.is_expanded && state.winner.is_none();
        }
        let mut to_recheck = Vec::new();
        for &first in region.iter().rev() {
            let mut next = Some(first);
            while let Some(node) = next {
                if self.states[node.index()].is_marked && self.way_into_haven(node).is_none() {
                    self.states[node.index()].is_marked = false;
                    let is_marked = |node: &Node| self.states[node.index()].is_marked;
                    to_recheck.extend(self.predecessors(node).filter(is_marked));
                }
                next = to_recheck.pop();
            }
        }
    }

    /// How the player whom a repetition of `node` favours keeps the next move inside its haven, if it
    /// can. On its own turn one such move will do; on the other's, every move must stay or lose.
    fn way_into_haven(&self, node: Node) -> Option<Reason> {
        let winner_on_repeat = self.winner_on_repeat(node);
        let mut next = self.successors(node).iter().map(|next| self.states[next.index()]);
        let is_haven = |state: State| state.is_marked && state.winner_on_repeat == winner_on_repeat;
        if self.mover(node) == winner_on_repeat {
            next.position(is_haven).map(|index| Reason::Move(index as u8))
        } else {
            next.all(|state| is_haven(state) || state.winner.is_some()).then_some(Reason::NoEscape)
        }
    }

    fn set_winner(&mut self, node: Node, winner: Player, distance: u16, reason: Reason) {
        let state = &mut self.states[node.index()];
        debug_assert!(state.winner.is_none());
        (state.winner, state.distance, state.reason) = (Some(winner), distance, reason);
        self.trail.push(node);
    }

    fn propagate(&mut self, mut done: usize) {
        while let Some(node) = self.trail.get(done) {
            let mut at = self.links[node.index()].first_edge_in;
            while let Some(&edge) = self.edges.get(at as usize) {
                if self.is_open(edge.from) {
                    self.decide_by_successors(edge.from);
                }
                at = edge.next;
            }
            done += 1;
        }
    }

    fn decide_by_successors(&mut self, node: Node) {
        let mover = self.mover(node);
        let next = self.successors(node).iter().map(|next| self.states[next.index()]);
        let wins = next.clone().zip(0..).filter(|(state, _)| state.winner == Some(mover));
        if let Some((quickest, index)) = wins.map(|(state, index)| (state.distance, index)).min() {
            self.set_winner(node, mover, quickest.saturating_add(1), Reason::Move(index));
        } else if next.clone().all(|state| state.winner.is_some()) {
            let slowest = next.map(|state| state.distance).max().unwrap_or(0);
            self.set_winner(node, !mover, slowest.saturating_add(1), Reason::NoEscape);
        }
    }
}

/// Searches every path through a loop. What it has found stays true while the graph grows.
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
        Self {
            known: FxHashMap::default(),
            node_keys: Vec::new(),
            random: ChaCha8Rng::seed_from_u64(0),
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
        let moves: ArrayVec<Node, ROW_PITS> = graph.successors(node).iter().copied().collect();
        if moves.iter().any(|&next| graph.winner(next) == Some(mover)) {
            return Some(mover);
        }
        graph.settle(region);
        let mut open = ArrayVec::<_, ROW_PITS>::new();
        for next in moves {
            match self.glance(graph, next) {
                Ok(winner) if winner == mover => return Some(mover),
                Ok(_) => {}
                Err(nodes) => open.push((nodes, graph.winner_on_repeat(next) != mover, next)),
            }
        }
        // A search grows exponentially with the nodes in reach.
        open.sort_by_key(|&(nodes, is_risky, _)| (nodes, is_risky));
        for (.., next) in open {
            if self.winner(graph, next, give_up)? == mover {
                return Some(mover);
            }
        }
        Some(!mover)
    }

    /// The winner from `node` if that takes no search, or else the open nodes in reach of its first choice.
    fn glance(&mut self, graph: &mut Graph, node: Node) -> Result<Player, usize> {
        if let Some(winner) = graph.winner(node) {
            return Ok(winner);
        }
        if let Some(next) = only_move(graph, node) {
            return self.visit(graph, node, |search, graph| search.glance(graph, next));
        }
        let region = graph.open_region(&[node]);
        let key = self.key(graph, &region);
        self.known.get(&key).copied().ok_or(region.len())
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
