//! What the rules, the tables and the networks say of a goal, with no search.

use rustc_hash::FxHashSet;

use super::{
    estimate::Features,
    goal::{Cost, Goal},
};
use crate::{
    endgame::{Root, Tables},
    eval::Network,
    game::{Board, Pit},
};

/// The factor on the cost of a goal that its entry in the tables denies. Only the history can make
/// such a goal true.
const RISK_AGAINST_TABLES: Cost = 1e4;

pub(super) struct Leaves<'a> {
    pub root: &'a Root,
    /// The root and the boards before it since the last capture. Coming to one ends the game.
    history: FxHashSet<Board>,
    pub tables: &'a Tables,
    pub table_seeds: u8,
    pub network: &'a Network,
}

impl<'a> Leaves<'a> {
    pub fn new(root: &'a Root, tables: &'a Tables, network: &'a Network) -> Self {
        let history = root.earlier.iter().copied().chain([root.board]).collect();
        Self { root, history, tables, table_seeds: tables.max_seeds(), network }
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

    /// A capture that proves an open goal, at the claimant's turn.
    #[inline]
    pub fn proving_capture(&self, goal: Goal) -> Option<Pit> {
        goal.board.moves().find(|&pit| {
            let next = goal.after(pit);
            next.board.captured_since(goal.board) > 0 && self.settle(goal.board, next) == Some(true)
        })
    }

    /// Whether the move from `parent` to `board` captures its way into the tables.
    #[inline]
    pub fn enters_tables(&self, parent: Board, board: Board) -> bool {
        board.captured_since(parent) > 0 && board.seeds() <= self.table_seeds
    }

    /// Starts to fetch the entries that the goal's captures lead to.
    #[inline]
    pub fn prefetch_captures(&self, goal: Goal) {
        for next in goal.board.moves().map(|pit| goal.after(pit)) {
            if self.enters_tables(goal.board, next.board) && next.by_stores().is_none() {
                self.tables.prefetch(next.board);
            }
        }
    }

    /// The estimated cost of a goal that is not settled.
    #[inline]
    pub fn estimate(&self, goal: Goal) -> Cost {
        let features = Features::of(goal, self.network, self.table_seeds);
        let risk = match self.by_tables(goal) {
            None => features.risk(),
            Some(true) => 1.0,
            Some(false) => RISK_AGAINST_TABLES,
        };
        features.size_cost() * risk
    }
}
