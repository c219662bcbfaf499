//! The way on for a line whose proof would take long.

use std::collections::{VecDeque, hash_map::Entry};

use rustc_hash::FxHashMap;

use super::{Root, meter::Meter};
use crate::game::{Board, Lead, Pit};

const MAX_BOARDS: usize = 1 << 17;

/// The fewest moves to a capture or a board with no move, of which each keeps `lead` by the tables.
/// They repeat no board, and pass none whose value depends on the history.
pub(super) fn shortcut(root: &Root, lead: Lead, meter: &mut Meter) -> Option<Vec<Pit>> {
    let history = root.earlier.iter().chain([&root.board]);
    let mut came_by: FxHashMap<Board, Option<(Board, Pit)>> =
        history.map(|&it| (it, None)).collect();
    let mut pending = VecDeque::from([(root.board, lead)]);
    while let Some((board, lead)) = pending.pop_front() {
        if meter.spend(1) || came_by.len() > MAX_BOARDS {
            break;
        }
        for pit in board.moves() {
            let next = board.play(pit);
            let captured = next.captured_since(board);
            if Lead::of(captured) - meter.probe(next) != lead {
                continue;
            }
            if captured > 0 || next.moves().is_empty() {
                let steps = std::iter::successors(Some((board, pit)), |(board, _)| came_by[board]);
                let mut pits: Vec<_> = steps.map(|(_, pit)| pit).collect();
                pits.reverse();
                return Some(pits);
            }
            if let (Entry::Vacant(place), None) = (came_by.entry(next), meter.tables.tangle(next)) {
                place.insert(Some((board, pit)));
                pending.push_back((next, -lead));
            }
        }
    }
    None
}
