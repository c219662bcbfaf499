//! Grows a book in rounds: choose leaves, search their moves on all threads, back the values up.

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Entry, Graph, Value};
use crate::{
    endgame::Tables,
    eval::{Network, Wdl},
    game::{Game, Position},
    search::{Control, Limits, OutOfMemory, Search, Table, Tuning},
};

/// A round adds at most this share of the book, since its choices don't see each other's results.
const ROUND_SHARE: usize = 16;
const MIN_ROUND: usize = 8;
const MAX_ROUND: usize = 512;

pub(crate) struct Grower<'a> {
    pub graph: Graph,
    network: &'a Network,
    endgames: &'a Tables,
    nodes: u64,
    /// What each leaf is worth to its mover, so that transpositions are searched once.
    leaves: DashMap<Position, Value, FxBuildHasher>,
}

impl<'a> Grower<'a> {
    /// Each new leaf is searched to `nodes`.
    pub fn new(mut graph: Graph, network: &'a Network, endgames: &'a Tables, nodes: u64) -> Self {
        graph.leaf_nodes = graph.leaf_nodes.min(nodes);
        Self { graph, network, endgames, nodes, leaves: DashMap::default() }
    }

    /// Adds up to `most` positions on or below `line`, on rayon's current pool. Returns false if
    /// there is none to add. The result doesn't depend on the number of threads.
    pub fn round(
        &self,
        line: &Game,
        most: usize,
        should_stop: impl Fn() -> bool + Sync,
    ) -> Result<bool, OutOfMemory> {
        let is_missing = |position: &Position| self.graph.entry(*position).is_none();
        let mut chosen: Vec<Position> =
            line.positions().iter().copied().filter(is_missing).collect();
        if chosen.is_empty() {
            let size = (self.graph.len() / ROUND_SHARE).clamp(MIN_ROUND, MAX_ROUND);
            chosen = self.graph.frontier(line.position(), size.min(most));
        }
        let megabytes = (self.nodes >> 16).clamp(1, 256) as usize;
        chosen.par_iter().with_max_len(1).filter(|_| !should_stop()).try_for_each(|&position| {
            let mut table = Table::new(megabytes)?;
            let entry = Entry::new(position, |_, next| -self.value(next, &mut table));
            self.graph.entries.insert(position, entry);
            Ok(())
        })?;
        self.graph.back_up();
        Ok(!chosen.is_empty())
    }

    fn value(&self, position: Position, table: &mut Table) -> Value {
        if let Some(known) = self.leaves.get(&position) {
            return *known;
        }
        let value = self.search(&Game::new(position), table);
        self.leaves.insert(position, value);
        value
    }

    fn search(&self, game: &Game, table: &mut Table) -> Value {
        if let Some(outcome) = game.outcome() {
            let lead = i32::from(outcome.lead(game.position().mover()));
            return Value::new(Wdl::certain(lead.signum()), 100 * lead);
        }
        table.clear();
        let search = Search {
            game,
            limits: &Limits::nodes(self.nodes),
            tuning: &Tuning::DEFAULT,
            control: &Control::new(),
            network: self.network,
            endgames: self.endgames,
        };
        Value::of(&search.run(table, None)[0])
    }
}
