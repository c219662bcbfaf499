//! What can be said of a goal with no search.

use rustc_hash::FxHashSet;

use super::{
    clues::Clues,
    cost::{Cost, doubled},
    goal::Goal,
    sizes::Sizes,
};
use crate::{
    endgame::{Root, Tables},
    eval::Network,
    game::{Board, Pit},
};

/// The power of a proof's estimated size in its cost. It is under one, since the estimate errs.
const SIZE_WEIGHT: f32 = 0.8;

pub(super) struct Leaves<'a> {
    pub root: &'a Root,
    /// The root and the boards before it since the last capture. Coming to one ends the game.
    history: FxHashSet<Board>,
    tables: &'a Tables,
    pub table_seeds: u8,
    network: &'a Network,
    sizes: &'a Sizes,
}

impl<'a> Leaves<'a> {
    pub fn new(root: &'a Root, tables: &'a Tables, network: &'a Network) -> Self {
        let history = root.earlier.iter().copied().chain([root.board]).collect();
        let (table_seeds, sizes) = (tables.max_seeds(), Sizes::built_in());
        Self { root, history, tables, table_seeds, network, sizes }
    }

    /// Whether a goal on the root's board holds, if the rules or the tables say so.
    pub fn settle_root(&self, goal: Goal) -> Option<bool> {
        let earlier = &self.root.earlier;
        let by_tables = || earlier.is_empty().then(|| self.by_tables(goal))?;
        let by_ending = || goal.by_ending(|| earlier.contains(&goal.board));
        goal.by_stores().or_else(by_ending).or_else(by_tables)
    }

    /// The same after a move from `parent`. An entry is exact only right after a capture, where no
    /// earlier board can recur.
    #[inline]
    pub fn settle(&self, parent: Board, goal: Goal) -> Option<bool> {
        let board = goal.board;
        let is_repeated =
            || board.seeds() == self.root.board.seeds() && self.history.contains(&board);
        let by_tables = || (board.captured_since(parent) > 0).then(|| self.by_tables(goal))?;
        goal.by_stores().or_else(|| goal.by_ending(is_repeated)).or_else(by_tables)
    }

    #[inline]
    fn by_tables(&self, goal: Goal) -> Option<bool> {
        let lead =
            (goal.board.seeds() <= self.table_seeds).then(|| self.tables.probe(goal.board))?;
        Some(goal.is_met_by(lead?))
    }

    /// A capture that settles an open goal in its mover's favour.
    #[inline]
    pub fn decisive_capture(&self, goal: Goal) -> Option<Pit> {
        goal.board.moves().find(|&pit| {
            let next = goal.after(pit);
            next.board.captured_since(goal.board) > 0
                && self.settle(goal.board, next) == Some(goal.is_claimants_turn())
        })
    }

    /// Starts to fetch the board's entry, if the tables have one.
    #[inline]
    pub fn prefetch(&self, board: Board) -> bool {
        (board.seeds() <= self.table_seeds).then(|| self.tables.prefetch(board)).is_some()
    }

    /// For a goal that is not settled.
    #[inline]
    pub fn estimate(&self, goal: Goal) -> Cost {
        let clues = Clues::of(goal, self.network, self.table_seeds);
        doubled(SIZE_WEIGHT * self.sizes.doublings(&clues)) * clues.doubt()
    }
}
