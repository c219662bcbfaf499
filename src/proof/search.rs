//! The search for a proof: depth first under thresholds like df-pn, but by estimated cost.
//!
//! A goal is proven only by children that were proven before it, and a repetition below the root
//! proves nothing. So no proof depends on the path to it, and transpositions can share it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::{
    cost::{Cost, HOPELESS, PROVEN, settled},
    goal::{Goal, GoalKey},
    leaves::Leaves,
    memory::{Entry, Memory},
};
use crate::game::{Pit, ROW_PITS};

/// Keeps the search within a small thread's stack.
const MAX_PLIES: usize = 400;
/// The search leaves the claimant's move once it looks so many times as dear as another.
const LOYALTY_TO_MOVE: f32 = 1.3;
/// It leaves the opponent's reply once another looks so many times as dear.
const LOYALTY_TO_REPLY: f32 = 4.0;
const BUSY_SLOTS: usize = 1 << 12;

/// What the threads of one search tell each other.
pub(super) struct Team {
    /// The boards that threads are in. A clash only wastes a little work.
    busy: Vec<AtomicU64>,
    is_finished: AtomicBool,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let slots = if threads > 1 { BUSY_SLOTS } else { 0 };
        let busy = (0..slots).map(|_| AtomicU64::new(0)).collect();
        Self { busy, is_finished: AtomicBool::new(false) }
    }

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
pub(super) struct Worker<'a> {
    leaves: &'a Leaves<'a>,
    memory: &'a Memory,
    team: &'a Team,
    /// The boards that lead here, as in their keys.
    path: Vec<u64>,
    /// The goals that it has expanded or estimated.
    pub nodes: u64,
    most_nodes: u64,
}

impl<'a> Worker<'a> {
    pub fn new(leaves: &'a Leaves, memory: &'a Memory, team: &'a Team, most_nodes: u64) -> Self {
        Self { leaves, memory, team, path: Vec::new(), nodes: 0, most_nodes }
    }

    /// Works on an open goal until it or another thread is done, and gives what the goal still costs.
    pub fn work(&mut self, goal: Goal) -> Cost {
        let mut cost = 1.0;
        loop {
            cost = self.search(goal, goal.key(), 4.0 * cost);
            if cost == PROVEN || cost == HOPELESS || self.must_unwind() {
                self.team.is_finished.store(true, Relaxed);
                return cost;
            }
        }
    }

    fn must_unwind(&self) -> bool {
        self.nodes >= self.most_nodes || self.team.is_finished.load(Relaxed)
    }

    /// Works until the goal is proven or costs more than `limit`.
    fn search(&mut self, goal: Goal, key: GoalKey, limit: Cost) -> Cost {
        let known = self.memory.probe(key);
        if known.is_some_and(|known| known.cost == PROVEN) {
            return PROVEN;
        }
        let (began, mut choice) = (self.nodes, known.and_then(|known| known.choice));
        self.nodes += 1;
        self.path.push(key.board);
        self.team.set_busy(key, true);
        let mut children = self.expand(goal, limit);
        let cost = loop {
            let cost = total(goal, &children);
            if cost == PROVEN || cost > limit || cost == HOPELESS || self.must_unwind() {
                break cost;
            }
            let (index, limit) = match goal.is_claimants_turn() {
                true => cheapest(&children, choice, limit),
                false => self.dearest(&children, choice, limit),
            };
            let child = &mut children[index];
            choice = Some(child.pit);
            child.cost = self.search(child.goal, child.key, limit.max(child.cost));
        };
        self.team.set_busy(key, false);
        self.path.pop();
        if cost == PROVEN {
            choice = children.iter().find(|child| child.cost == PROVEN).map(|child| child.pit);
        }
        let effort = effort(known.map_or(0, |known| known.effort), self.nodes - began, began);
        self.memory.store(key, Entry { cost, choice, effort });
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
                self.memory.prefetch(key);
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
            self.memory.store(child.key, Entry { cost: child.cost, choice, effort: 0 });
        }
        children
    }

    /// A repetition costs just too much for now, since another path may come to the same board
    /// without one.
    #[inline]
    fn recall(&self, key: GoalKey, limit: Cost) -> Option<Cost> {
        let cost = self.memory.probe(key).map(|entry| entry.cost);
        let is_barred = || self.path.len() > MAX_PLIES || self.path.contains(&key.board);
        if cost != Some(PROVEN) && is_barred() { Some(2.0 * limit) } else { cost }
    }

    /// The opponent's reply to answer next, and its limit. The dearest is the likeliest to have no
    /// answer. Threads take different ones.
    fn dearest(&self, children: &Children, last: Option<Pit>, limit: Cost) -> (usize, Cost) {
        let open = (0..children.len()).filter(|&index| children[index].cost != PROVEN);
        let rank = |&index: &usize| {
            let Child { pit, key, cost, .. } = children[index];
            let cost = if Some(pit) == last { cost * LOYALTY_TO_REPLY } else { cost };
            (!self.team.is_busy(key), cost.to_bits())
        };
        let index = open.max_by_key(rank).expect("the goal is open");
        (index, limit - 1.0 - other_costs(children, index).sum::<Cost>())
    }
}

/// The claimant needs one move, and must answer every reply.
fn total(goal: Goal, children: &Children) -> Cost {
    let costs = children.iter().map(|child| child.cost);
    let cost = if goal.is_claimants_turn() { costs.fold(HOPELESS, Cost::min) } else { costs.sum() };
    if cost == PROVEN { PROVEN } else { cost + 1.0 }
}

/// The claimant's move to try next, and its limit. It keeps to the `last` one while it can.
fn cheapest(children: &Children, last: Option<Pit>, limit: Cost) -> (usize, Cost) {
    let limit_of = |index| {
        let rival = other_costs(children, index).fold(HOPELESS, Cost::min);
        (limit - 1.0).min(LOYALTY_TO_MOVE * rival + 2.0)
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

/// Adds `nodes` to a count that is kept as its number of bits. What is too small to show counts
/// now and then, by `dice`.
fn effort(bits: u8, nodes: u64, dice: u64) -> u8 {
    let before = (1 << bits) / 2;
    let roll = (dice.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) & (before.max(1) - 1);
    (u64::BITS - (before + nodes + roll).leading_zeros()).min(31) as u8
}
