//! Which positions to add next, by drop-out expansion (Thomas Lincke's method).
//!
//! A line costs its length, plus a penalty for each move that is worse than the best. The book is
//! grown for each side in turn: that side's mistakes are dear, since we would not make them, and
//! its opponent's are cheap, since we must be ready for them. Plies cost more as the game tilts, so
//! the book goes deep where it stays level, and only far enough past a mistake to punish it.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::game::{Game, Position, Side, Value};

/// In a level position. Each thousandth of a point that it is from level adds one.
const PLY_COST: u32 = 100;
/// For each thousandth of a point that a move gives up.
const POINT_COST: u32 = 3;
/// For each hundredth of a seed. It tells moves apart once the result is hardly in doubt.
const LEAD_COST: u32 = 2;
const OWN_MISTAKE_FACTOR: u32 = 4;
/// We play one move in a position, so the others count as so many plies, however good they are.
const OWN_ALTERNATIVE_PLIES: u32 = 3;
/// Matches begin with any moves, so every position up to this ply is in the book for both sides.
const FULL_PLIES: usize = 2;

#[derive(Clone, Copy)]
struct Line {
    end: Position,
    plies: usize,
    /// The side that the book is grown for.
    ours: Side,
}

impl Graph {
    /// The cheapest positions below the end of `root` that are not in the book yet, and not proven.
    pub(super) fn frontier(&self, root: &Game, count: usize) -> Vec<Position> {
        let (end, plies) = (root.position(), root.moves().len());
        let mut lines = Vec::from([Side::South, Side::North].map(|ours| Line { end, plies, ours }));
        let mut queue: BinaryHeap<_> = (0..lines.len()).map(|line| Reverse((0, line))).collect();
        let (mut seen, mut leaves) = (FxHashSet::default(), Vec::new());
        while leaves.len() < count
            && let Some(Reverse((cost, line))) = queue.pop()
        {
            let Line { end, plies, ours } = lines[line];
            if !seen.insert((end, ours)) {
                continue;
            }
            let Some(entry) = self.entry(end) else {
                leaves.extend((!seen.contains(&(end, !ours))).then_some(end));
                continue;
            };
            let best = entry.value();
            let preferred = entry.preferred_moves(|next| self.entry(next))[0].0;
            let (factor, alternative_plies) = match plies {
                ..FULL_PLIES => (0, 1),
                _ if end.mover() == ours => (OWN_MISTAKE_FACTOR, OWN_ALTERNATIVE_PLIES),
                _ => (1, 1),
            };
            let ply_cost = if plies < FULL_PLIES { 1 } else { PLY_COST + best.chances().tilt() };
            for (chosen, end) in end.successors() {
                // Until it is searched, a move may be as good as the best.
                let value = entry.value_of(chosen).unwrap_or(best);
                if best.result().is_none() && value.result().is_none() {
                    let length = if chosen == preferred { 1 } else { alternative_plies };
                    let cost = cost + length * ply_cost + factor * penalty(best, value);
                    queue.push(Reverse((cost, lines.len())));
                    lines.push(Line { end, plies: plies + 1, ours });
                }
            }
        }
        leaves
    }
}

fn penalty(best: Value, value: Value) -> u32 {
    let seeds_lost = (best.hundredths() - value.hundredths()).max(0).cast_unsigned();
    POINT_COST * best.chances().points().saturating_sub(value.chances().points())
        + LEAD_COST * seeds_lost
}
