//! What a book can expect to score from each position, against a weaker player who knows it too.
//!
//! Such an opponent makes no mistake until an *exit*, where play leaves the book. So the points come
//! from steering for the exits that are safe for us and hard for it. An exit is scored by the games
//! that were played from it. At our turns the best of the equal moves counts. The opponent may take
//! any move that holds, and more often one that is good for it.

use anyhow::{Result, ensure};
use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::{DfsPostOrder, EdgeRef},
};
use rand::{Rng, seq::IndexedRandom};
use rustc_hash::FxHashMap;

use super::{graph::Graph, searcher::Searcher};
use crate::{
    book::{Tally, reachable},
    control::{Control, INTERRUPTED},
    endgame::Tables,
    game::{Game, Move, Position, Side, Value, Wdl},
};

/// The opponent may give up so many thousandths of a point with a move.
const HOLDS: u32 = 100;
/// The opponent is *e* times less likely to take a move that gives us so much more.
const OPPONENTS_TEMPERATURE: f64 = 0.024;
/// The same for our own moves in sparring, which must also try those that look a little worse.
const OWN_TEMPERATURE: f64 = 0.016;
/// What a loss, a draw and a win are worth. A loss costs four times what a win gains, so that the book
/// takes few risks.
const WORTH: [f64; 3] = [0.0, 0.8, 1.0];
/// The first guess at an exit counts as so many games.
const GUESS_GAMES: f64 = 6.0;
/// What the guess adds for our being the stronger player.
const GUESS_EDGE: f64 = 0.02;
/// So many first looks share one transposition table, since clearing it takes longer than a look.
const LOOKS_AT_ONCE: usize = 256;

struct Node {
    position: Position,
    /// For each side, if that is the one that the book plays: its score before any game.
    guesses: [f64; 2],
    /// The same by the games.
    scores: [f64; 2],
}

#[derive(Clone, Copy)]
struct Step {
    chosen: Move,
    /// Whether the book's own side may play it.
    is_equal: bool,
}

/// The book's open positions and its exits, joined by the moves that hold.
pub(super) struct Prospects {
    graph: DiGraph<Node, Step>,
    /// Each node comes after those that it leads to, except in a cycle.
    order: Vec<NodeIndex>,
}

impl Prospects {
    const START: usize = 0;

    /// The first guess at an exit lies halfway between the book's value and that of a search of
    /// `nodes`. A draw that looks won to a short search is hard to hold.
    pub fn new(book: &Graph<'_>, nodes: u64, control: &Control) -> Result<Self> {
        let (mut graph, mut places) = (DiGraph::new(), FxHashMap::default());
        let mut place = |graph: &mut DiGraph<Node, Step>, position, value: Value| {
            let node = Node { position, guesses: worths(position, value), scores: [0.0; 2] };
            *places.entry(position).or_insert_with(|| graph.add_node(node))
        };
        let positions = reachable(Position::start(book.rules), |at| book.contains(at));
        ensure!(!positions.is_empty(), "the book has no move at the start");
        for entry in positions.into_iter().filter_map(|at| book.entry(at)) {
            if entry.is_decided() && graph.node_count() > Self::START {
                continue;
            }
            let (from, equals) =
                (place(&mut graph, entry.position, entry.value()), entry.equal_moves());
            for valued @ (chosen, value) in entry.moves_within(HOLDS) {
                let to = place(&mut graph, entry.position.play(chosen)?, -value);
                graph.add_edge(from, to, Step { chosen, is_equal: equals.contains(&valued) });
            }
        }

        let exits = Vec::from_iter(graph.externals(petgraph::Outgoing));
        let (tables, count) = (Tables::built_in(book.rules), control.counter(exits.len()));
        let batches = Vec::from_iter(exits.chunks(LOOKS_AT_ONCE));
        let looks = Searcher::run(&batches, nodes, &tables, control, |searcher, batch| {
            let look = |&exit: &NodeIndex| {
                let best = searcher.best_line(&Game::new(graph[exit].position), Vec::new());
                best.map(|best| best.uncalibrated())
            };
            let looks = Vec::from_iter(batch.iter().map(look));
            count(batch.len());
            Ok(looks)
        })?;
        ensure!(!control.is_stopped(), INTERRUPTED);
        for (exit, look) in exits.into_iter().zip(looks.concat()) {
            let Node { position, guesses, .. } = &mut graph[exit];
            let by_look = look.map_or(*guesses, |look| worths(*position, look));
            *guesses = [0, 1].map(|side| guesses[side].midpoint(by_look[side]));
        }

        let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
        for node in graph.node_indices() {
            if !search.discovered.contains(node.index()) {
                search.move_to(node);
                order.extend(std::iter::from_fn(|| search.next(&graph)));
            }
        }
        Ok(Self { graph, order })
    }

    /// Scores the exits by their games, and carries that towards the start.
    pub fn back_up(&mut self, tallies: &FxHashMap<Position, Tally>) {
        for node in self.graph.node_weights_mut() {
            let tally = tallies.get(&node.position).copied().unwrap_or_default();
            node.scores = Side::ALL.map(|side| node.measured(side, tally));
        }
        for &node in &self.order {
            for side in Side::ALL {
                if let Some(score) = self.backed_up(node, side) {
                    self.graph[node].scores[side as usize] = score;
                }
            }
        }
    }

    /// `None` at an exit.
    fn backed_up(&self, node: NodeIndex, ours: Side) -> Option<f64> {
        let scores = self.choices(node, ours).map(|(.., score)| score);
        if self.graph[node].position.mover() == ours {
            return scores.reduce(f64::max);
        }
        let weighted = scores.map(|score| (opponents_weight(score), score));
        let (sum, weights) = weighted.fold((0.0, 0.0), |(sum, weights), (weight, score)| {
            (sum + weight * score, weights + weight)
        });
        (weights > 0.0).then(|| sum / weights)
    }

    /// The mover's moves, where they lead, and what the book's side scores there.
    fn choices(&self, node: NodeIndex, ours: Side) -> impl Iterator<Item = (Move, NodeIndex, f64)> {
        let is_ours = self.graph[node].position.mover() == ours;
        let steps = self.graph.edges(node).filter(move |it| it.weight().is_equal || !is_ours);
        steps.map(move |it| {
            (it.weight().chosen, it.target(), self.graph[it.target()].scores[ours as usize])
        })
    }

    /// A random game up to its exit, in which the book plays `ours`.
    pub fn opening(&self, ours: Side, random: &mut impl Rng) -> Game {
        let mut node = NodeIndex::new(Self::START);
        let mut game = Game::new(self.graph[node].position);
        loop {
            let is_ours = game.position().mover() == ours;
            let weight = |&(.., score): &(Move, NodeIndex, f64)| match is_ours {
                true => (score / OWN_TEMPERATURE).exp(),
                false => opponents_weight(score),
            };
            match Vec::from_iter(self.choices(node, ours)).choose_weighted(random, weight) {
                Ok(&(chosen, next, _)) if game.play(chosen).is_ok() => node = next,
                _ => return game,
            }
        }
    }

    /// Gives the book a practical score for each move where it has a choice, and for no other.
    pub fn store(&self, book: &Graph<'_>) {
        let nodes = self.graph.node_indices().map(|node| (self.graph[node].position, node));
        let nodes = FxHashMap::from_iter(nodes);
        for entry in Vec::from_iter(book.entries()) {
            let node = nodes.get(&entry.position).into_iter();
            let choices = node.flat_map(|&node| self.choices(node, entry.position.mover()));
            let points = |(chosen, _, score)| (chosen, f64::round(1000.0 * score) as u32);
            let scores = Vec::from_iter(choices.map(points));
            let has_choice = scores.len() > 1;
            book.insert(entry.with_practical_points(scores.into_iter().filter(|_| has_choice)));
        }
    }
}

impl Node {
    /// What the book scores from here as `ours`, by the guess and the games.
    fn measured(&self, ours: Side, tally: Tally) -> f64 {
        let (guess, results) = (self.guesses[ours as usize] + GUESS_EDGE, tally.0[ours as usize]);
        let games: f64 = results.map(f64::from).iter().sum();
        (GUESS_GAMES * guess + worth(results)) / (GUESS_GAMES + games)
    }
}

/// Of so many losses, draws and wins together.
fn worth(results: [u32; 3]) -> f64 {
    results.into_iter().zip(WORTH).map(|(games, worth)| f64::from(games) * worth).sum()
}

/// What a position is worth to each side, if its mover has the chances of `value`.
fn worths(position: Position, value: Value) -> [f64; 2] {
    Side::ALL.map(|side| {
        let Wdl { win, draw, loss } =
            if side == position.mover() { value } else { -value }.chances();
        worth([loss, draw, win]) / 1000.0
    })
}

fn opponents_weight(our_score: f64) -> f64 {
    (-our_score / OPPONENTS_TEMPERATURE).exp()
}
