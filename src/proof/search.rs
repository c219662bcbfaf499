//! The search for a proof: depth first under thresholds like df-pn, but by estimated cost.
//!
//! A goal is proven only by children that were proven before it, and a repetition below the root
//! proves nothing. So no proof depends on the path to it, and transpositions can share it.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
};

use arrayvec::ArrayVec;

use super::{
    doubt::{Doubt, Doubter},
    goal::{Cost, Goal, GoalKey, HOPELESS, PROVEN, settled},
    leaves::Leaves,
    table::{Entry, ProofTable},
};
use crate::game::{Pit, ROW_PITS};

/// Keeps the search within a small thread's stack.
const MAX_PLIES: usize = 400;
/// The search leaves the claimant's move once it looks so many times as costly as another.
const MOVE_SWITCH_RATIO: f32 = 1.15;
/// It leaves the opponent's reply once another looks so many times as costly.
const REPLY_SWITCH_RATIO: f32 = 4.0;
/// Threads keep out of each other's way in goals that cost at least this.
const LEAST_SHARED_COST: Cost = 8.0;
/// A thread starts again from the root after so many nodes, to see what the others have found.
const DESCENT_NODES: u64 = 1 << 14;
const BUSY_SLOTS: usize = 1 << 12;

/// Searches an open goal for up to `most_nodes` on each thread. Gives what the goal still costs, and
/// the nodes that it took.
pub(super) fn search(
    goal: Goal,
    leaves: &Leaves,
    table: &ProofTable,
    doubter: Option<Doubter>,
    most_nodes: u64,
    threads: usize,
) -> (Cost, u64) {
    let slots = if threads > 1 { BUSY_SLOTS } else { 0 };
    let busy = (0..slots).map(|_| AtomicU64::new(0)).collect();
    let shared = &Shared { busy, is_finished: AtomicBool::new(false) };
    let work = || {
        Worker { leaves, table, doubter, shared, path: Vec::new(), nodes: 0, most_nodes: 0 }
            .work(goal, most_nodes)
    };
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
    doubter: Option<Doubter<'a>>,
    shared: &'a Shared,
    /// The boards that lead here, as in their keys.
    path: Vec<u64>,
    /// The goals that it has expanded or estimated, and the nodes of its doubts.
    nodes: u64,
    /// Those at which it goes back to the root.
    most_nodes: u64,
}

impl Worker<'_> {
    /// Works until this thread or another is done.
    fn work(mut self, goal: Goal, most_nodes: u64) -> (Cost, u64) {
        let mut cost = 1.0;
        loop {
            self.most_nodes = most_nodes.min(self.nodes + DESCENT_NODES);
            cost = self.search(goal, goal.key(), 4.0 * cost);
            let is_over = self.nodes >= most_nodes || self.shared.is_finished.load(Relaxed);
            if cost == PROVEN || cost == HOPELESS || is_over {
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
        let earlier_work = known.map_or(0, |known| nodes_of(known.effort));
        let is_large = known.is_some_and(|known| known.cost >= LEAST_SHARED_COST);
        self.nodes += 1;
        self.path.push(key.board);
        if is_large {
            self.shared.set_busy(key, true);
        }
        let mut children = self.expand(goal, known, limit);
        let cost = loop {
            let sure_cost = combined_cost(goal, &children);
            if sure_cost == PROVEN || sure_cost == HOPELESS {
                break sure_cost;
            }
            let doubt = self.doubt(goal, sure_cost, earlier_work + self.nodes - began, limit);
            let cost = sure_cost + doubt.cost;
            if cost > limit || self.must_unwind() {
                break cost;
            }
            let (index, limit) = if goal.is_claimants_turn() {
                cheapest(&children, choice, limit)
            } else {
                // Doubt grows in step with the cost, so it takes its part of what the limit leaves.
                let index = self.next_reply(&children, doubt.reply, choice);
                (index, children[index].cost + (limit - cost) * (sure_cost / cost))
            };
            let child = &mut children[index];
            choice = Some(child.pit);
            child.cost = self.search(child.goal, child.key, limit.max(child.cost));
        };
        if is_large {
            self.shared.set_busy(key, false);
        }
        self.path.pop();
        if cost == PROVEN {
            choice = children.iter().find(|child| child.cost == PROVEN).map(|child| child.pit);
        }
        let effort = effort(earlier_work, self.nodes - began, began);
        self.table.store(key, Entry { cost, choice, effort });
        cost
    }

    /// Doubt falls on the opponent's turns, which is to say on the claimant's moves.
    #[inline]
    fn doubt(&mut self, goal: Goal, cost: Cost, work: u64, limit: Cost) -> Doubt {
        let is_due = |it: &&Doubter| !goal.is_claimants_turn() && it.is_for(goal, cost, work);
        let Some(doubter) = self.doubter.as_ref().filter(is_due) else { return Doubt::default() };
        let most_nodes = if self.must_unwind() { 0 } else { self.most_nodes - self.nodes };
        let doubt = doubter.doubt(goal, cost, work, limit, most_nodes);
        self.nodes += doubt.nodes;
        doubt
    }

    /// The goal's children with their costs, or just one that settles it. What takes the longest comes
    /// last: first the prover's table, then the endgame tables, then the networks.
    fn expand(&mut self, goal: Goal, known: Option<Entry>, limit: Cost) -> Children {
        const UNKNOWN: Cost = Cost::NAN;
        let leaves = self.leaves;
        let child = |pit| {
            let next = goal.after(pit);
            Child { pit, goal: next, key: next.key(), cost: UNKNOWN }
        };
        let (mut children, mut probed) = (Children::new(), Children::new());
        for child in goal.board.moves().map(child) {
            if leaves.enters_tables(goal.board, child.goal.board) {
                probed.push(child);
            } else {
                self.table.prefetch(child.key);
                children.push(child);
            }
        }
        // The claimant's captures were tried when the goal was estimated.
        if goal.is_claimants_turn() && known.is_some_and(|known| known.effort == 0) {
            probed.clear();
        } else if !probed.is_empty() {
            leaves.prefetch_captures(goal);
        }

        let decisive = settled(goal.is_claimants_turn());
        children.extend(probed);
        for child in &mut children {
            child.cost = match leaves.settle(goal.board, child.goal) {
                Some(holds) => settled(holds),
                None => self.recall(child.key, limit).unwrap_or(UNKNOWN),
            };
            if child.cost == decisive {
                return Children::from_iter([*child]);
            }
        }

        let is_claimant_next = !goal.is_claimants_turn();
        for child in children.iter().filter(|child| is_claimant_next && child.cost.is_nan()) {
            leaves.prefetch_captures(child.goal);
        }
        for child in children.iter_mut().filter(|child| child.cost.is_nan()) {
            self.nodes += 1;
            let choice = is_claimant_next.then(|| leaves.proving_capture(child.goal)).flatten();
            child.cost = if choice.is_some() { PROVEN } else { leaves.estimate(child.goal) };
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

    /// The opponent's reply to answer next: the `feared` one, or else the costliest, which is the
    /// likeliest to have no answer. Threads take different ones.
    fn next_reply(&self, children: &Children, feared: Option<Pit>, last: Option<Pit>) -> usize {
        let open = (0..children.len()).filter(|&index| children[index].cost != PROVEN);
        let rank = |&index: &usize| {
            let Child { pit, key, cost, .. } = children[index];
            let is_busy = cost >= LEAST_SHARED_COST && self.shared.is_busy(key);
            let cost = if Some(pit) == last { cost * REPLY_SWITCH_RATIO } else { cost };
            (!is_busy, Some(pit) == feared, cost.to_bits())
        };
        open.max_by_key(rank).expect("the goal is open")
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
    let limit_of = |index: usize| {
        let others = children[..index].iter().chain(&children[index + 1..]);
        let rival = others.map(|child| child.cost).fold(HOPELESS, Cost::min);
        (limit - 1.0).min(MOVE_SWITCH_RATIO * rival + 2.0)
    };
    let last = children.iter().position(|child| Some(child.pit) == last);
    let least = || (0..children.len()).min_by_key(|&index| children[index].cost.to_bits());
    let index = last.filter(|&index| children[index].cost <= limit_of(index)).or_else(least);
    let index = index.expect("the goal is open");
    (index, limit_of(index))
}

const fn nodes_of(effort: u8) -> u64 {
    (1 << effort) / 2
}

/// Adds `nodes` to a count that is kept as its number of bits. It rounds at random, from `seed`, so
/// that many small additions still add up.
fn effort(before: u64, nodes: u64, seed: u64) -> u8 {
    let roll = (seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) & (before.max(1) - 1);
    (u64::BITS - (before + nodes + roll).leading_zeros()).min(31) as u8
}
