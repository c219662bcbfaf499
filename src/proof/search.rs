//! The search for a proof: depth first under thresholds like df-pn, but by estimated cost.
//!
//! A goal is proven only by children that were proven before it, and a repetition below the root
//! proves nothing. So no proof depends on the path to it, and transpositions can share it.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
};

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use super::{
    estimate::Features,
    goal::{Cost, Goal, GoalKey, HOPELESS, PROVEN, settled},
    table::{Entry, ProofTable},
};
use crate::{
    endgame::{Root, Tables},
    eval::Network,
    game::{Board, Pit, ROW_PITS},
};

/// Keeps the search within a small thread's stack.
const MAX_PLIES: usize = 400;
/// The search leaves the claimant's move once it looks so many times as costly as another.
const MOVE_SWITCH_RATIO: f32 = 1.3;
/// It leaves the opponent's reply once another looks so many times as costly.
const REPLY_SWITCH_RATIO: f32 = 4.0;
const BUSY_SLOTS: usize = 1 << 12;

/// Searches an open goal for up to `most_nodes` on each thread. Gives what the goal still costs, and
/// the nodes that it took.
pub(super) fn search(
    goal: Goal,
    leaves: &Leaves,
    table: &ProofTable,
    most_nodes: u64,
    threads: usize,
) -> (Cost, u64) {
    let slots = if threads > 1 { BUSY_SLOTS } else { 0 };
    let busy = (0..slots).map(|_| AtomicU64::new(0)).collect();
    let shared = &Shared { busy, is_finished: AtomicBool::new(false) };
    let work =
        || Worker { leaves, table, shared, path: Vec::new(), nodes: 0, most_nodes }.work(goal);
    thread::scope(|scope| {
        // The search is sound with however many threads the system allows.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        let own = work();
        let others = helpers.into_iter().map(|helper| helper.join().expect("no search panics"));
        others.fold(own, |a, b| (a.0.min(b.0), a.1 + b.1))
    })
}

/// What the threads of one search tell each other.
struct Shared {
    /// The boards that threads are in. A clash only wastes a little work.
    busy: Vec<AtomicU64>,
    is_finished: AtomicBool,
}

impl Shared {
    fn slot(&self, key: GoalKey) -> Option<&AtomicU64> {
        self.busy.get((key.hash() >> 16) as usize % BUSY_SLOTS)
    }

    fn set_busy(&self, key: GoalKey, is_busy: bool) {
        self.slot(key).inspect(|slot| slot.store(if is_busy { key.board } else { 0 }, Relaxed));
    }

    fn is_busy(&self, key: GoalKey) -> bool {
        self.slot(key).is_some_and(|slot| slot.load(Relaxed) == key.board)
    }
}

#[derive(Clone, Copy)]
struct Child {
    pit: Pit,
    goal: Goal,
    key: GoalKey,
    cost: Cost,
}

type Children = ArrayVec<Child, ROW_PITS>;

/// One thread's search.
struct Worker<'a> {
    leaves: &'a Leaves<'a>,
    table: &'a ProofTable,
    shared: &'a Shared,
    /// The boards that lead here, as in their keys.
    path: Vec<u64>,
    /// The goals that it has expanded or estimated.
    nodes: u64,
    most_nodes: u64,
}

impl Worker<'_> {
    /// Works until this thread or another is done.
    fn work(mut self, goal: Goal) -> (Cost, u64) {
        let mut cost = 1.0;
        loop {
            cost = self.search(goal, goal.key(), 4.0 * cost);
            if cost == PROVEN || cost == HOPELESS || self.must_unwind() {
                self.shared.is_finished.store(true, Relaxed);
                return (cost, self.nodes);
            }
        }
    }

    fn must_unwind(&self) -> bool {
        self.nodes >= self.most_nodes || self.shared.is_finished.load(Relaxed)
    }

    /// Works until the goal is proven or costs more than `limit`.
    fn search(&mut self, goal: Goal, key: GoalKey, limit: Cost) -> Cost {
        let known = self.table.probe(key);
        if known.is_some_and(|known| known.cost == PROVEN) {
            return PROVEN;
        }
        let (began, mut choice) = (self.nodes, known.and_then(|known| known.choice));
        self.nodes += 1;
        self.path.push(key.board);
        self.shared.set_busy(key, true);
        let mut children = self.expand(goal, limit);
        let cost = loop {
            let cost = combined_cost(goal, &children);
            if cost == PROVEN || cost > limit || cost == HOPELESS || self.must_unwind() {
                break cost;
            }
            let (index, limit) = match goal.is_claimants_turn() {
                true => cheapest(&children, choice, limit),
                false => self.costliest(&children, choice, limit),
            };
            let child = &mut children[index];
            choice = Some(child.pit);
            child.cost = self.search(child.goal, child.key, limit.max(child.cost));
        };
        self.shared.set_busy(key, false);
        self.path.pop();
        if cost == PROVEN {
            choice = children.iter().find(|child| child.cost == PROVEN).map(|child| child.pit);
        }
        let effort = effort(known.map_or(0, |known| known.effort), self.nodes - began, began);
        self.table.store(key, Entry { cost, choice, effort });
        cost
    }

    /// The goal's children with their costs, or just one that settles it. The networks come last,
    /// since they take the longest.
    fn expand(&mut self, goal: Goal, limit: Cost) -> Children {
        const UNKNOWN: Cost = Cost::NAN;
        let child = |pit| {
            let next = goal.after(pit);
            let key = next.key();
            if !self.leaves.prefetch(next.board) {
                self.table.prefetch(key);
            }
            Child { pit, goal: next, key, cost: UNKNOWN }
        };
        let mut children: Children = goal.board.moves().map(child).collect();
        let decisive = settled(goal.is_claimants_turn());
        for child in &mut children {
            child.cost = match self.leaves.settle(goal.board, child.goal) {
                Some(holds) => settled(holds),
                None => self.recall(child.key, limit).unwrap_or(UNKNOWN),
            };
            if child.cost == decisive {
                return Children::from_iter([*child]);
            }
        }
        for child in children.iter_mut().filter(|child| child.cost.is_nan()) {
            self.nodes += 1;
            let choice = self.leaves.decisive_capture(child.goal);
            child.cost = match choice {
                Some(_) => settled(child.goal.is_claimants_turn()),
                None => self.leaves.estimate(child.goal),
            };
            self.table.store(child.key, Entry { cost: child.cost, choice, effort: 0 });
        }
        children
    }

    /// The goal's cost by the table. A repetition costs more than `limit` but is not hopeless, since
    /// another path may come to the same board without one.
    #[inline]
    fn recall(&self, key: GoalKey, limit: Cost) -> Option<Cost> {
        let cost = self.table.probe(key).map(|entry| entry.cost);
        let is_barred = || self.path.len() > MAX_PLIES || self.path.contains(&key.board);
        if cost != Some(PROVEN) && is_barred() { Some(2.0 * limit) } else { cost }
    }

    /// The opponent's reply to answer next, and its limit. The costliest is the likeliest to have no
    /// answer. Threads take different ones.
    fn costliest(&self, children: &Children, last: Option<Pit>, limit: Cost) -> (usize, Cost) {
        let open = (0..children.len()).filter(|&index| children[index].cost != PROVEN);
        let rank = |&index: &usize| {
            let Child { pit, key, cost, .. } = children[index];
            let cost = if Some(pit) == last { cost * REPLY_SWITCH_RATIO } else { cost };
            (!self.shared.is_busy(key), cost.to_bits())
        };
        let index = open.max_by_key(rank).expect("the goal is open");
        (index, limit - 1.0 - other_costs(children, index).sum::<Cost>())
    }
}

/// The claimant needs one move, and must answer every reply.
fn combined_cost(goal: Goal, children: &Children) -> Cost {
    let costs = children.iter().map(|child| child.cost);
    let cost = if goal.is_claimants_turn() { costs.fold(HOPELESS, Cost::min) } else { costs.sum() };
    if cost == PROVEN { PROVEN } else { cost + 1.0 }
}

/// The claimant's move to try next, and its limit. It keeps to the `last` one while it can.
fn cheapest(children: &Children, last: Option<Pit>, limit: Cost) -> (usize, Cost) {
    let limit_of = |index| {
        let rival = other_costs(children, index).fold(HOPELESS, Cost::min);
        (limit - 1.0).min(MOVE_SWITCH_RATIO * rival + 2.0)
    };
    let last = children.iter().position(|child| Some(child.pit) == last);
    let least = || (0..children.len()).min_by_key(|&index| children[index].cost.to_bits());
    let index = last.filter(|&index| children[index].cost <= limit_of(index)).or_else(least);
    let index = index.expect("the goal is open");
    (index, limit_of(index))
}

fn other_costs(children: &Children, index: usize) -> impl Iterator<Item = Cost> {
    children[..index].iter().chain(&children[index + 1..]).map(|child| child.cost)
}

/// Adds `nodes` to a count that is kept as its number of bits. It rounds at random, from `seed`, so
/// that many small additions still add up.
fn effort(bits: u8, nodes: u64, seed: u64) -> u8 {
    let before = (1 << bits) / 2;
    let roll = (seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) & (before.max(1) - 1);
    (u64::BITS - (before + nodes + roll).leading_zeros()).min(31) as u8
}

/// The factor on the cost of a goal that its entry in the tables denies. Only the history can make
/// such a goal true.
const RISK_AGAINST_TABLES: Cost = 1e4;

/// What can be said of a goal with no search.
pub(super) struct Leaves<'a> {
    pub root: &'a Root,
    /// The root and the boards before it since the last capture. Coming to one ends the game.
    history: FxHashSet<Board>,
    tables: &'a Tables,
    pub table_seeds: u8,
    network: &'a Network,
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

    /// A capture that settles an open goal in its mover's favour.
    #[inline]
    fn decisive_capture(&self, goal: Goal) -> Option<Pit> {
        goal.board.moves().find(|&pit| {
            let next = goal.after(pit);
            next.board.captured_since(goal.board) > 0
                && self.settle(goal.board, next) == Some(goal.is_claimants_turn())
        })
    }

    /// Starts to fetch the board's entry, and says whether the tables have one.
    #[inline]
    fn prefetch(&self, board: Board) -> bool {
        (board.seeds() <= self.table_seeds).then(|| self.tables.prefetch(board)).is_some()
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
