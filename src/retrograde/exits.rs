//! The moves that leave a layer: captures, and ends of the game.

use rayon::prelude::*;

use super::{
    arena::Held,
    reach::{Reach, row_moves},
    strips::LANES,
};
use crate::{
    control::{Control, Stopped},
    endgame::{
        Tables,
        index::{bare_board, matrix_rows, rank, rows},
    },
    game::{Board, Row},
};

/// The most strips that are worked on together. They read neighbouring entries of the lower layers.
const GROUP_STRIPS: usize = 64;
/// The memory that a thread takes for a group, with room to spare.
pub(super) const GROUP_BYTES: usize = 1 << 20;

/// Sets each entry of `held` to the most half seeds that its mover takes by leaving the layer.
pub(super) fn take_exits(
    held: &mut [Held<'_>],
    seeds: u8,
    lower: &Tables,
    control: &Control,
    mut report: impl FnMut(u8),
) -> Result<(), Stopped> {
    for held in held.chunk_by_mut(|a, b| a.strip.matrix == b.strip.matrix) {
        let matrix = held[0].strip.matrix;
        let others: Vec<_> = matrix_rows(matrix).collect();
        let group = held.len().div_ceil(rayon::current_num_threads()).min(GROUP_STRIPS);
        held.par_chunks_mut(group).with_max_len(1).try_for_each(|held| {
            control.check().map(|()| fill_group(held, &others, seeds, lower))
        })?;
        report(matrix);
    }
    Ok(())
}

fn fill_group(held: &mut [Held<'_>], others: &[Row], seeds: u8, lower: &Tables) {
    let own_seeds = seeds - held[0].strip.matrix;
    let exits: Vec<_> =
        Reach::up_to(own_seeds).map(|reach| Exits::new(held, others, reach, lower)).collect();
    // The fewest half seeds that the opponent takes. Unlike a lead, that means the same in every layer.
    let mut least = vec![0; held.len() * LANES];
    for (line, own) in rows(own_seeds).enumerate() {
        least.fill(u8::MAX);
        for (reach, own_after) in row_moves(own) {
            let exits = &exits[reach.index()];
            for (taken, captures) in &exits.captures {
                let layer = lower.layer(seeds - taken);
                let (entries, start) =
                    (layer.entries(), layer.layout().matrix_row_start(own_after));
                for capture in captures {
                    let least = &mut least[capture.place as usize];
                    *least = entries.get(start + u64::from(capture.rank_after)).min(*least);
                }
            }
            for &(place, other) in &exits.starved {
                if must_starve(bare_board(own, other, lower.rules())) {
                    least[place] = 0;
                }
            }
        }
        for (held, least) in held.iter_mut().zip(least.as_chunks().0) {
            held.lines[line].0 = least.map(|least| (2 * seeds).saturating_sub(least));
        }
    }
}

/// What the moves of one reach do to a group's opponent's rows.
#[derive(Default)]
struct Exits {
    /// By the seeds taken, which fix the layer that the move leads to.
    captures: Vec<(u8, Vec<Capture>)>,
    /// The opponent's rows that are left empty, by their place in the group.
    starved: Vec<(usize, Row)>,
}

struct Capture {
    place: u32,
    rank_after: u32,
}

impl Exits {
    fn new(held: &[Held<'_>], others: &[Row], reach: Reach, lower: &Tables) -> Self {
        let mut exits = Self::default();
        let places = held.iter().enumerate().flat_map(|(at, Held { strip, .. })| {
            (at * LANES..).zip(&others[strip.block * LANES..][..strip.lanes])
        });
        for (place, &other) in places {
            let after = reach.sow(other, lower.rules());
            let taken = after.other().store();
            if after.own().is_empty() {
                exits.starved.push((place, other));
            } else if taken > 0 {
                let capture = Capture { place: place as u32, rank_after: rank(after.own()) as u32 };
                match exits.captures.iter_mut().find(|(seeds, _)| *seeds == taken) {
                    Some((_, captures)) => captures.push(capture),
                    None => exits.captures.push((taken, vec![capture])),
                }
            }
        }
        exits
    }
}

/// Under both rule sets, a player who can't leave the opponent a seed takes them all.
fn must_starve(board: Board) -> bool {
    board.moves().all(|pit| board.play(pit).own().is_empty())
}
