//! Grows a book in rounds: choose new leaves, search them on all threads, back the values up.

use rayon::prelude::*;

use super::{Entry, Graph, Value};
use crate::{
    endgame::Tables,
    eval::Network,
    game::{Game, Position, ROW_PITS},
    search::{Control, Info, Limits, OutOfMemory, Search, Table, Tuning},
};

/// A round adds at most this share of the book, since its choices don't see each other's results.
const ROUND_SHARE: usize = 16;
const MIN_ROUND: usize = 8;
const MAX_ROUND: usize = 512;

pub(crate) struct Grower<'a> {
    pub graph: Graph,
    /// Stops the growth.
    pub control: Control,
    network: &'a Network,
    endgames: &'a Tables,
    nodes: u64,
}

impl<'a> Grower<'a> {
    /// Each new leaf is searched to `nodes`.
    pub fn new(mut graph: Graph, network: &'a Network, endgames: &'a Tables, nodes: u64) -> Self {
        graph.leaf_nodes = graph.leaf_nodes.min(nodes);
        Self { graph, control: Control::new(), network, endgames, nodes }
    }

    /// Adds up to `most` positions on or below `line`, on rayon's current pool, and calls
    /// `after_leaf` for each. Returns false if there is none to add. The result doesn't depend on the
    /// number of threads.
    pub fn round<E: From<OutOfMemory> + Send>(
        &self,
        line: &Game,
        most: usize,
        after_leaf: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<bool, E> {
        let is_missing = |position: &Position| self.graph.entry(*position).is_none();
        let mut chosen: Vec<Position> =
            line.positions().iter().copied().filter(is_missing).take(most).collect();
        if chosen.is_empty() {
            let size = (self.graph.len() / ROUND_SHARE).clamp(MIN_ROUND, MAX_ROUND);
            chosen = self.graph.frontier(line, size.min(most));
        }
        let megabytes = (self.nodes >> 15).clamp(1, 256) as usize;
        let leaves = chosen.par_iter().with_max_len(1).filter(|_| !self.control.is_stopped());
        leaves.try_for_each_init(
            || Table::new(megabytes),
            |table, &position| {
                let leaf = self.leaf(position, table.as_mut().map_err(|error| *error)?);
                // A search that was cut short would pass for one of all the nodes.
                if !self.control.is_stopped() {
                    self.graph.entries.insert(position, leaf);
                }
                after_leaf()
            },
        )?;
        self.graph.back_up();
        Ok(!chosen.is_empty())
    }

    fn leaf(&self, position: Position, table: &mut Table) -> Entry {
        table.clear();
        let mut lines = self.search(position, 1, table);
        // The book holds a draw or a loss for proven only with a proof for every move.
        if lines.iter().map(Value::of).any(|best| best.is_proven && !best.is_proven_win()) {
            lines = self.search(position, ROW_PITS, table);
        }
        let value = |chosen| lines.iter().find(|info| info.line[0] == chosen).map(Value::of);
        Entry::new(position, |chosen, _| value(chosen))
    }

    fn search(&self, position: Position, lines: usize, table: &mut Table) -> Vec<Info> {
        let search = Search {
            game: &Game::new(position),
            limits: &Limits::nodes(self.nodes),
            tuning: &Tuning { lines, ..Tuning::DEFAULT },
            control: &self.control,
            network: self.network,
            endgames: self.endgames,
        };
        search.run(table, None)
    }
}
