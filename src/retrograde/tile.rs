//! The builder's inner loop.
//!
//! A move swaps the sides: the opponent's row becomes the mover's. So the lanes of a strip lead to
//! 64 lines of another, and its lines to lanes. A *tile* is those 64 lines, transposed. Each line of
//! it holds the successors of a whole line of boards.

use std::{array, iter};

use wide::u8x16;

use super::{
    strips::{LANES, Line},
    team::MAX_REDUCED_BYTE,
};
use crate::{game::ALL_SEEDS, prefetch::prefetch, system::vectorised};

const VECTOR: usize = 16;
const VECTORS: usize = LANES / VECTOR;
/// A tile is transposed a square of vectors at a time.
const SQUARES: usize = VECTORS * VECTORS;

/// For each lane of the target, the line of the source that sowing turns it into.
pub(super) type Sown = [u32; LANES];
/// For a lane where the move leaves the layer.
pub(super) const NO_LINE: u32 = u32::MAX;

/// A move: a line of the target, and the lane of the source that it leaves behind.
#[derive(Clone, Copy)]
pub(super) struct Link(u32);

impl Link {
    pub fn new(line: usize, lane: usize) -> Self {
        Self((line * LANES + lane) as u32)
    }

    fn line(self) -> usize {
        self.0 as usize / LANES
    }

    fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// How an entry is combined with its successors: by the minimum or by the maximum.
pub(super) trait Combine {
    /// Values that change nothing when they are combined with an entry.
    const IDENTITY: Line;

    fn of(a: u8, b: u8) -> u8;
}

pub(super) struct Min;
pub(super) struct Max;

impl Combine for Min {
    const IDENTITY: Line = {
        assert!(2 * ALL_SEEDS < MAX_REDUCED_BYTE);
        Line([MAX_REDUCED_BYTE; LANES])
    };

    #[inline(always)]
    fn of(a: u8, b: u8) -> u8 {
        a.min(b)
    }
}

impl Combine for Max {
    const IDENTITY: Line = Line([0; LANES]);

    #[inline(always)]
    fn of(a: u8, b: u8) -> u8 {
        a.max(b)
    }
}

/// The moves of one reach from one strip, the target, to another, the source.
pub(super) struct Tile<'a> {
    pub source: &'a [Line],
    pub sown: &'a Sown,
    pub links: &'a [Link],
}

impl Tile<'_> {
    /// Combines each entry of `target` with its successors. Meanwhile it starts to
    /// fetch the `next` tile.
    #[inline]
    pub fn back_up<C: Combine>(&self, target: &mut [Line], next: (&[Line], &Sown)) {
        vectorised(
            #[inline(always)]
            || {
                let identity = &C::IDENTITY;
                let lines =
                    self.sown.map(|line| self.source.get(line as usize).unwrap_or(identity));
                let ahead = next.1.as_chunks::<{ LANES / SQUARES }>().0;
                let mut links = self.links.chunks(self.links.len().div_ceil(SQUARES));
                let tile = transposed(
                    &lines,
                    #[inline(always)]
                    |step| {
                        for &line in &ahead[step] {
                            prefetch(
                                next.0.as_ptr().wrapping_add((line as usize).min(next.0.len())),
                            );
                        }
                        for link in links.next().unwrap_or_default() {
                            prefetch(target.as_ptr().wrapping_add(link.line()));
                        }
                    },
                );
                for link in self.links {
                    let line = &mut target[link.line()];
                    *line =
                        Line(array::from_fn(|lane| C::of(line.0[lane], tile[link.lane()].0[lane])));
                }
            },
        );
    }
}

/// Swaps lines and lanes. It calls `between` before each of the [`SQUARES`], to spread prefetches out.
#[inline(always)]
pub(super) fn transposed(lines: &[&Line; LANES], mut between: impl FnMut(usize)) -> [Line; LANES] {
    let mut tile = [Line([0; LANES]); LANES];
    for (down, lines) in lines.as_chunks::<VECTOR>().0.iter().enumerate() {
        for (across, turned) in tile.as_chunks_mut::<VECTOR>().0.iter_mut().enumerate() {
            between(down * VECTORS + across);
            let square = array::from_fn(|row| u8x16::new(lines[row].0.as_chunks().0[across]));
            let square = shuffled(shuffled(shuffled(shuffled(square))));
            for (line, vector) in iter::zip(turned, square) {
                line.0.as_chunks_mut().0[down] = vector.to_array();
            }
        }
    }
    tile
}

/// Four perfect shuffles transpose sixteen vectors of sixteen bytes.
#[inline(always)]
fn shuffled(rows: [u8x16; VECTOR]) -> [u8x16; VECTOR] {
    let mut mixed = rows;
    for row in 0..VECTOR / 2 {
        mixed[2 * row] = u8x16::unpack_low(rows[row], rows[row + VECTOR / 2]);
        mixed[2 * row + 1] = u8x16::unpack_high(rows[row], rows[row + VECTOR / 2]);
    }
    mixed
}
