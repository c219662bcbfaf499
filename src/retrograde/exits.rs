//! Gives each board its first bound, from its *exits*: the moves that capture or end the game.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use rayon::prelude::*;

use super::{
    columns::{Columns, Room, Wanted},
    moves::{Reach, groups, row_moves},
    strips::{LANES, StripBuffer},
};
use crate::{
    control::{Control, Stopped},
    endgame::{
        Tables,
        index::{bare_board, matrix_row, matrix_rows, rank, rows},
    },
    game::{Board, ROW_PITS, Row},
};

/// The memory that a thread takes for a group of strips.
pub(super) const GROUP_BYTES: usize = 1 << 20;

/// Sets each entry of `targets` to the most half seeds that its mover takes by an exit.
pub(super) fn take_exits(
    targets: &mut [StripBuffer<'_>],
    seeds: u8,
    lower: &Tables,
    control: &Control,
    mut report: impl FnMut(u8),
) -> Result<(), Stopped> {
    for targets in targets.chunk_by_mut(|a, b| a.strip.matrix == b.strip.matrix) {
        let matrix = targets[0].strip.matrix;
        let others: Vec<_> = matrix_rows(matrix).collect();
        groups(targets).try_for_each(|targets| {
            control.check().map(|()| fill_group(targets, &others, seeds, lower))
        })?;
        report(matrix);
    }
    Ok(())
}

fn fill_group(targets: &mut [StripBuffer<'_>], others: &[Row], seeds: u8, lower: &Tables) {
    let own_seeds = seeds - targets[0].strip.matrix;
    let exits: Vec<_> = Reach::up_to(own_seeds)
        .map(|reach| Exits::new(targets, others, reach, seeds, lower))
        .collect();
    // The fewest half seeds that the opponent takes. Unlike a lead, that means the same in every layer.
    let (mut least, mut room) = (vec![0; targets.len() * LANES], Room::default());
    // A line's exits are fetched while those of the line before are read.
    let mut lines = rows(own_seeds).enumerate().map(|(line, own)| {
        let moves = row_moves(own).map(|(reach, after)| (&exits[reach.index()], matrix_row(after)));
        let moves: ArrayVec<_, ROW_PITS> = moves.collect();
        for &(exits, row) in &moves {
            exits.captures.iter().for_each(|captures| captures.prefetch(row));
        }
        (line, own, moves)
    });
    let mut next = lines.next();
    while let Some((line, own, moves)) = std::mem::replace(&mut next, lines.next()) {
        least.fill(u8::MAX);
        for (exits, row) in moves {
            exits.captures.iter().for_each(|captures| captures.lower(row, &mut least, &mut room));
            for &(place, other) in &exits.starved {
                if must_starve(bare_board(own, other, lower.rules())) {
                    least[place] = 0;
                }
            }
        }
        dispatch!(Level::new(), simd => for (target, least) in targets.iter_mut().zip(least.as_chunks().0) {
            let all = u8x64::splat(simd, 2 * seeds);
            target.store(line, all.saturating_sub(u8x64::load_array_ref(simd, least)));
            target.lines().prefetch(line + 1);
        });
    }
}

/// What the moves of one reach do to a group's opponent's rows.
struct Exits<'a> {
    /// For each number of seeds taken, the rows that are left, as columns of a lower layer.
    captures: Vec<Columns<'a>>,
    /// The opponent's rows that are left empty, by their place in the group.
    starved: Vec<(usize, Row)>,
}

impl<'a> Exits<'a> {
    fn new(
        targets: &[StripBuffer<'_>],
        others: &[Row],
        reach: Reach,
        seeds: u8,
        lower: &'a Tables,
    ) -> Self {
        let (mut by_taken, mut starved) = (vec![Vec::new(); usize::from(seeds) + 1], Vec::new());
        let places = targets.iter().enumerate().flat_map(|(at, StripBuffer { strip, .. })| {
            (at * LANES..).zip(&others[strip.block * LANES..][..strip.lanes])
        });
        for (place, &other) in places {
            let after = reach.sow(other, lower.rules());
            if after.own().is_empty() {
                starved.push((place, other));
            } else if let taken @ 1.. = usize::from(after.other().store()) {
                by_taken[taken]
                    .push(Wanted { column: rank(after.own()) as u32, place: place as u32 });
            }
        }
        let matrix = seeds - targets[0].strip.matrix - reach.seeds_given();
        let captures = (0..).zip(by_taken).filter(|(_, wanted)| !wanted.is_empty());
        let captures = captures
            .map(|(taken, wanted)| Columns::new(lower.layer(seeds - taken), matrix, wanted));
        Self { captures: captures.collect(), starved }
    }
}

/// Under both rule sets, a player who can't leave the opponent a seed takes them all.
fn must_starve(board: Board) -> bool {
    board.moves().all(|pit| board.play(pit).own().is_empty())
}
