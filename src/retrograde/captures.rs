//! The moves that leave a layer: captures, and ends of the game.

use super::tile::{Gathered, Reach, Tile, row_moves};
use crate::{
    endgame::{
        Tables,
        index::{bare_board, rank},
    },
    game::{Board, Row},
};

/// What the moves of one reach do to a tile's opponent's rows.
#[derive(Default)]
struct Exits {
    /// By the seeds taken, which fix the layer that the move leads to.
    captures: Vec<(u8, Vec<Capture>)>,
    /// The opponent's rows that are left empty, by their place in the tile.
    starved: Vec<(usize, Row)>,
}

struct Capture {
    place: u32,
    rank_after: u32,
}

impl Exits {
    fn new(tile: &Tile, reach: Reach, lower: &Tables) -> Self {
        let mut exits = Self::default();
        for (place, other) in tile.others().enumerate() {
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

/// Makes the function that gathers, for a mover's row, the fewest half seeds that an exit leaves
/// to the opponent. Unlike a lead, that count means the same in every layer.
pub(super) fn exit_gatherer(
    tile: &Tile,
    seeds: u8,
    lower: &Tables,
) -> impl Fn(&[Row], &mut [Gathered]) {
    let exits: Vec<_> =
        Reach::up_to(tile.own_seeds).map(|reach| Exits::new(tile, reach, lower)).collect();
    let gather = move |(&own, gathered): (&Row, &mut Gathered)| {
        let least: &mut [u8] = bytemuck::cast_slice_mut(gathered);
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
    };
    move |owns, strip| owns.iter().zip(strip).for_each(&gather)
}

/// Under both rule sets, a player who can't leave the opponent a seed takes them all.
fn must_starve(board: Board) -> bool {
    board.moves().all(|pit| board.play(pit).own().is_empty())
}
