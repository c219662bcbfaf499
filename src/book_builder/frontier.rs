//! Which positions to add next, by drop-out expansion (Thomas Lincke's method).
//!
//! A line costs its length, plus a penalty for each move that is worse than the best. The book is
//! grown for each side in turn: that side's mistakes are costly, since we would not make them, and
//! its opponent's are cheap, since we must be ready for them. In the opening a search often sees an
//! edge that is not there, so a line stays cheap until it looks all but decided.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::{
    book::{Effort, Entry},
    game::{Game, GameResult, Position, Side, Value},
};

/// The cost of a ply in a level position. It rises sixfold as the game is decided.
const PLY_COST: u32 = 100;
/// For each thousandth of a point that a move gives up.
const POINT_COST: u32 = 3;
/// For each hundredth of a seed. It tells moves apart once the result is hardly in doubt.
const LEAD_COST: u32 = 1;
const OWN_MISTAKE_FACTOR: u32 = 4;
/// We play one move in a position, so the others count as so many plies, however good they are.
const OWN_ALTERNATIVE_PLIES: u32 = 3;
/// Matches begin with any moves, so the positions up to this ply go first, whatever they cost.
const FULL_PLIES: usize = 2;

#[derive(Clone, Copy)]
struct Line {
    end: Position,
    plies: usize,
    cost: u32,
    /// The side that the book is grown for.
    ours: Side,
    /// The effort of the search of the line's last move.
    effort: Effort,
}

impl Graph<'_> {
    /// The cheapest unproven positions below the end of `root` that need a search of `effort`. They
    /// are not in the book yet, or their search was too short for their value to back up.
    pub(super) fn frontier(&self, root: &Game, effort: Effort, count: usize) -> Vec<Position> {
        let (end, plies) = (root.position(), root.moves().len());
        let empty_line = |ours| Line { end, plies, cost: 0, ours, effort: Effort::NONE };
        let mut lines = Vec::from(Side::ALL.map(empty_line));
        let mut queue: BinaryHeap<_> = (0..lines.len()).map(|line| Reverse((0, line))).collect();
        let (mut seen, mut leaves) = (FxHashSet::default(), Vec::new());
        while leaves.len() < count
            && let Some(Reverse((_, line))) = queue.pop()
        {
            let Line { end, plies, cost, ours, effort: needed } = lines[line];
            if !seen.insert((end, ours)) {
                continue;
            }
            let is_too_short = |entry: &Entry| {
                entry.effort() < needed && needed <= effort && entry.value().result().is_none()
            };
            let Some(entry) = self.entry(end).filter(|entry| !is_too_short(entry)) else {
                leaves.extend((!seen.contains(&(end, !ours))).then_some(end));
                continue;
            };
            let best = entry.value();
            let preferred = entry.preferred_moves()[0].0;
            let ply_cost = PLY_COST + trusted_edge(best).unsigned_abs();
            for (chosen, value) in entry.ranked_moves() {
                let Ok(next) = end.play(chosen) else { continue };
                // Below a proven draw there may be other moves that draw, and that score better.
                let is_closed = |result| result != GameResult::Draw || !self.contains(next);
                if best.result().is_some_and(|result| result != GameResult::Draw)
                    || value.result().is_some_and(is_closed)
                {
                    continue;
                }
                let cost = cost
                    + match (end.mover() == ours, chosen == preferred) {
                        (_, true) => ply_cost,
                        (true, _) => OWN_ALTERNATIVE_PLIES * ply_cost + own_penalty(best, value),
                        (false, _) => ply_cost + opponents_penalty(best, value),
                    };
                queue.push(Reverse((if plies < FULL_PLIES { 0 } else { cost }, lines.len())));
                let effort = entry.effort_of(chosen);
                lines.push(Line { end: next, plies: plies + 1, cost, ours, effort });
            }
        }
        leaves
    }
}

/// The mover's edge over level, in thousandths of a point, as far as it can be trusted. The cube
/// leaves little of a slight edge and all of a won game: 60% comes to 4, 75% to 62 and 100% to 500.
fn trusted_edge(value: Value) -> i32 {
    (value.chances().points().cast_signed() - 500).pow(3) / 500_i32.pow(2)
}

fn own_penalty(best: Value, value: Value) -> u32 {
    let points = best.chances().points().saturating_sub(value.chances().points());
    OWN_MISTAKE_FACTOR * penalty(points, best, value)
}

fn opponents_penalty(best: Value, value: Value) -> u32 {
    penalty(trusted_edge(best).abs_diff(trusted_edge(value)), best, value)
}

fn penalty(points_lost: u32, best: Value, value: Value) -> u32 {
    let seeds_lost = (best.hundredths() - value.hundredths()).max(0).cast_unsigned();
    POINT_COST * points_lost + LEAD_COST * seeds_lost
}
