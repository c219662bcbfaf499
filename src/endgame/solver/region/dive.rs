//! Heads for a small proof of the win that the tables promise.
//!
//! The winner needs only one move at each turn, and the tables say which may do. The search is depth first
//! under thresholds, like df-pn. It only chooses what to expand: the graph finds the wins.

use arrayvec::ArrayVec;

use super::{Meter, Node, Player, Region, VISITS_PER_NODE};
use crate::game::{ROW_PITS, Span};

/// The winner stays with a move until it costs this many times as much as the next best.
const PATIENCE: f32 = 1.2;
/// Keeps a dive within a small thread's stack.
const MAX_DEPTH: usize = 200;
/// The cost of a node that is lost, or that led only in circles. It is left to the other methods.
const HOPELESS: f32 = f32::INFINITY;

struct Dive<'a, 'm> {
    region: &'a mut Region,
    meter: &'a mut Meter<'m>,
    winner: Player,
    /// The meter's nodes at which it pauses.
    until: u64,
    visits: usize,
}

impl Region {
    /// Works on the first moves that lead to `starts`. It fails as [`Region::expand`] does.
    pub(super) fn dive(
        &mut self,
        starts: &[Node],
        winner: Player,
        until: u64,
        meter: &mut Meter,
    ) -> Result<(), Span> {
        let open: Vec<_> = starts.iter().copied().filter(|&it| self.winner(it).is_none()).collect();
        let mut dive = Dive { region: self, meter, winner, until, visits: 0 };
        dive.among(&open, Player::Attacker, f32::MAX, 0).map(drop)
    }
}

impl Dive<'_, '_> {
    /// Works below the moves of one board until their cost is nothing or reaches `limit`, and gives it.
    fn among(
        &mut self,
        moves: &[Node],
        mover: Player,
        limit: f32,
        depth: usize,
    ) -> Result<f32, Span> {
        loop {
            let mut costs: ArrayVec<_, ROW_PITS> =
                moves.iter().map(|&it| (self.cost(it), it)).collect();
            costs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            // The winner tries its cheapest move. Of the opponent's, the costliest is the likeliest to fail.
            let (cost, next, next_limit) = if mover == self.winner {
                let second = costs.get(1).map_or(HOPELESS, |second| second.0);
                (costs[0].0, costs[0].1, limit.min(PATIENCE * second + 1.0))
            } else {
                let (sum, (most, next)) =
                    (costs.iter().map(|it| it.0).sum(), costs[costs.len() - 1]);
                (sum, next, limit - (sum - most))
            };
            if cost == 0.0
                || cost >= limit
                || self.meter.nodes >= self.until
                || self.meter.is_stopped()
            {
                return Ok(cost);
            }
            self.visit(next, next_limit, depth + 1)?;
        }
    }

    fn visit(&mut self, node: Node, limit: f32, depth: usize) -> Result<(), Span> {
        self.visits += 1;
        self.meter.spend(self.visits.is_multiple_of(VISITS_PER_NODE).into());
        // So that no line below comes back to it.
        self.region.places[node.index()].cost = HOPELESS;
        if depth > MAX_DEPTH {
            return Ok(());
        }
        if !self.region.graph.is_expanded(node) {
            self.region.expand(node, self.meter)?;
        }
        let graph = &self.region.graph;
        let moves: ArrayVec<_, ROW_PITS> = graph.successors(node).iter().copied().collect();
        let cost = self.among(&moves, graph.mover(node), limit, depth)?;
        self.region.places[node.index()].cost = cost;
        Ok(())
    }

    fn cost(&self, node: Node) -> f32 {
        match self.region.graph.winner(node) {
            Some(winner) if winner == self.winner => 0.0,
            None if self.region.by_tables(node) == self.winner => {
                self.region.places[node.index()].cost
            }
            _ => HOPELESS,
        }
    }
}
