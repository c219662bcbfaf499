//! Doubt: what a goal's cost gains when a search finds it unlikely.
//!
//! The network misjudges some goals at first sight. Below a false one there is no end of tries that
//! look cheap, so its cost hardly rises, and the prover would stay until it had refuted them all. An
//! alpha-beta search sees the truth far sooner. So it gets a small share of the nodes that are at stake.

use std::{
    f32::consts::LOG2_E,
    sync::{Mutex, MutexGuard, PoisonError},
};

use rustc_hash::FxHashMap;

use super::{
    estimate::exp2,
    goal::{Cost, Goal, GoalKey},
    leaves::Leaves,
};
use crate::{
    game::Pit,
    search::{Finding, Scout, TranspositionTable},
};

/// A goal's *stake* is the nodes that it has taken, and so many for each unit of its cost.
const NODES_PER_COST: f32 = 10.0;
/// A goal with less at stake is never doubted.
const LEAST_STAKE: f32 = 2_500.0;
/// The search's share of the stake at even odds. It is less for longer odds, down to the second.
const SEARCH_SHARE: [f32; 2] = [0.02, 0.001];
/// A search is surer than its odds say, by this power.
const SHARPNESS: f32 = 1.5;
/// Doubt also grows by so much for each node that the goal has taken, at even odds.
const COST_PER_NODE: f32 = 0.05;
/// Doubts compound along a line, but must never make a goal hopeless.
const MOST_DOUBT: Cost = 1e20;
/// A proof that takes fewer nodes is not worth a transposition table.
const FIRST_NODES: u64 = 1 << 10;
const MOST_FINDINGS: usize = 1 << 16;

/// A finding, and whether a thread is deepening it.
type Findings = FxHashMap<GoalKey, (Finding, bool)>;

/// What the searches keep from one step of the prover to the next.
pub(super) struct Doubts {
    tt: Option<TranspositionTable>,
    most_megabytes: usize,
    /// The prover's nodes at which the transposition table next ages.
    next_aging: u64,
    findings: Mutex<Findings>,
}

impl Doubts {
    pub fn new(most_megabytes: usize) -> Self {
        Self { tt: None, most_megabytes, next_aging: FIRST_NODES, findings: Mutex::default() }
    }

    /// For a step of a prover that has taken so many `nodes`. Its memory grows with those.
    pub fn doubter<'a>(&'a mut self, leaves: &'a Leaves, nodes: u64) -> Option<Doubter<'a>> {
        if nodes >= self.next_aging {
            let wanted = ((nodes >> 20) + 1).next_power_of_two().min(self.most_megabytes as u64);
            if self.tt.as_ref().is_none_or(|tt| (tt.megabytes() as u64) < wanted) {
                self.tt = None;
                self.tt = TranspositionTable::on_heap(wanted as usize).ok();
            }
            self.tt.iter_mut().for_each(TranspositionTable::grow_older);
            self.next_aging = nodes + (wanted << 18);
        }
        let findings = self.findings.get_mut().unwrap_or_else(PoisonError::into_inner);
        if findings.len() > MOST_FINDINGS {
            // At most half of them can have taken so much.
            findings.retain(|_, (found, _)| found.nodes > 2 * nodes / MOST_FINDINGS as u64);
        }
        let scout = Scout::new(self.tt.as_mut()?, leaves.network, leaves.tables);
        Some(Doubter { scout, findings: &self.findings, table_seeds: leaves.table_seeds })
    }
}

/// What has come of doubting a goal.
#[derive(Clone, Copy, Default)]
pub(super) struct Doubt {
    /// To be added to the goal's cost.
    pub cost: Cost,
    /// The reply that the search has just found to be hard to answer.
    pub reply: Option<Pit>,
    /// Those that it has just taken.
    pub nodes: u64,
}

/// Doubts goals at the opponent's turn. Threads share it.
#[derive(Clone, Copy)]
pub(super) struct Doubter<'a> {
    scout: Scout<'a>,
    findings: &'a Mutex<Findings>,
    table_seeds: u8,
}

impl Doubter<'_> {
    /// Whether a goal that still has that `cost` after so much `work` is worth doubting. Inside the
    /// tables only the history is in doubt, which the search doesn't know.
    #[inline]
    pub fn is_for(&self, goal: Goal, cost: Cost, work: u64) -> bool {
        stake(cost, work) >= LEAST_STAKE && goal.board.seeds() > self.table_seeds
    }

    /// Searches on for up to `most_nodes` if the stake has grown, unless the goal costs over `limit` as it is.
    pub fn doubt(&self, goal: Goal, cost: Cost, work: u64, limit: Cost, most_nodes: u64) -> Doubt {
        let doubt = |found: &Finding| {
            let at_even_odds = cost + COST_PER_NODE * work as f32;
            (at_even_odds * odds_against(found, SHARPNESS)).min(MOST_DOUBT)
        };
        let mut findings = self.findings();
        let (found, is_taken) = findings.entry(goal.key()).or_default();
        let known = if found.nodes > 0 { doubt(found) } else { 0.0 };
        let stake = stake(cost + known, work);
        if *is_taken || cost + known > limit || most_nodes == 0 || !wants_more(found, stake) {
            return Doubt { cost: known, ..Doubt::default() };
        }
        let (mut found, before) = (*found, found.nodes);
        *is_taken = true;
        drop(findings);

        let (board, target) = (goal.board, goal.refuting_lead());
        self.scout.deepen(board, target, &mut found, most_nodes, |found| wants_more(found, stake));
        self.findings().insert(goal.key(), (found, false));
        let reply = found.best.filter(|_| odds_against(&found, 1.0) > 1.0 / 3.0);
        Doubt { cost: doubt(&found), reply, nodes: found.nodes - before }
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stake(cost: Cost, work: u64) -> f32 {
    work as f32 + NODES_PER_COST * cost
}

/// An iteration that is under way may run well over the search's share.
fn wants_more(found: &Finding, stake: f32) -> bool {
    let odds = odds_against(found, 1.0);
    let share = (SEARCH_SHARE[0] * 4.0 / (odds + 2.0 + 1.0 / odds)).max(SEARCH_SHARE[1]);
    (found.nodes as f32) < stake * share * if found.is_midway { 3.0 } else { 0.7 }
}

/// The odds that the opponent refutes the goal, to that `power`.
fn odds_against(found: &Finding, power: f32) -> f32 {
    exp2(power * LOG2_E * found.odds as f32 / 64.0)
}
