//! What each player can force on every board of a layer, without help from a repetition.

use std::{io, iter};

use memmap2::MmapMut;
use rayon::prelude::*;

use super::{
    captures::exit_gatherer,
    runs::Runs,
    tile::{Gathered, LANES, Reach, Tile, row_moves},
};
use crate::{
    endgame::{Lead, Span, Tables, index::Layout},
    game::{Board, Row},
};

/// A byte for each entry of a layer.
pub(crate) struct Plane(MmapMut);

impl Plane {
    /// Zeros, with a spare vector at the end for reads that overshoot.
    fn new(entries: u64) -> io::Result<Self> {
        let bytes = usize::try_from(entries + LANES as u64).map_err(io::Error::other)?;
        let memory = MmapMut::map_anon(bytes)?;
        // Only a hint: a sweep touches a thousand pages at a time.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory))
    }

    fn split<'a>(&'a mut self, work: &[Work]) -> Vec<&'a mut [u8]> {
        let mut rest = &mut self.0[..];
        work.iter().filter_map(|work| rest.split_off_mut(..work.tile.entries.len())).collect()
    }
}

impl AsRef<[u8]> for Plane {
    fn as_ref(&self) -> &[u8] {
        &self.0[..self.0.len() - LANES]
    }
}

impl AsMut<[u8]> for Plane {
    fn as_mut(&mut self) -> &mut [u8] {
        let entries = self.0.len() - LANES;
        &mut self.0[..entries]
    }
}

struct Work {
    tile: Tile,
    /// By reach.
    runs: Vec<Runs>,
}

impl Work {
    /// Gathers the least value in `plane` among the successors in the layer.
    fn gatherer(&self, layout: &Layout, plane: &Plane) -> impl Fn(Row, &mut Gathered) {
        move |own, least| {
            for (reach, own_after) in row_moves(own) {
                let line = &plane.0[layout.line_start(own_after) as usize..];
                self.runs[reach.index()].gather(line, least);
            }
        }
    }
}

/// The levels that the mover is sure to reach, and sure not to pass.
///
/// Each is worked out from the other alone, so threads share one plane and split the second.
pub(super) struct Bounds {
    pub layout: Layout,
    pub low: Plane,
    pub high: Plane,
    work: Vec<Work>,
}

impl Bounds {
    /// Starts the low bounds at the best move out of the layer. The high ones are not yet set.
    pub fn from_exits(lower: &Tables, seeds: u8) -> io::Result<Self> {
        let layout = Layout::new(seeds);
        let (mut low, high) = (Plane::new(layout.entries())?, Plane::new(layout.entries())?);
        let prepare = |tile: Tile| {
            let runs = Reach::up_to(tile.own_seeds).map(|reach| {
                let is_used = reach == reach.shortest_alike();
                if is_used { Runs::new(&tile, reach, lower.rules()) } else { Runs::default() }
            });
            Work { runs: runs.collect(), tile }
        };
        let work: Vec<_> = Tile::all(&layout).into_par_iter().map(prepare).collect();
        work.par_iter().zip(low.split(&work)).with_max_len(1).for_each(|(work, low)| {
            work.tile.transpose(exit_gatherer(&work.tile, seeds, lower), |at, least| {
                raise(&mut low[at..][..least.len()], least, 2 * seeds);
            });
        });
        Ok(Self { layout, low, high, work })
    }

    /// Sets each high bound from the successors' low ones.
    pub fn lower_highs(&mut self) {
        let Self { layout, low, high, work } = self;
        let top = 2 * layout.seeds();
        work.par_iter().zip(high.split(work)).with_max_len(1).for_each(|(work, high)| {
            let own_low = &low.0[work.tile.entries.clone()];
            work.tile.transpose(
                work.gatherer(layout, low),
                #[inline(always)]
                |at, least| {
                    let (high, low) =
                        (&mut high[at..][..least.len()], &own_low[at..][..least.len()]);
                    for (high, (&low, &least)) in iter::zip(high, iter::zip(low, least)) {
                        *high = low.max(top.saturating_sub(least));
                    }
                },
            );
        });
    }

    /// Raises each low bound to what the successors' high ones allow, and says if any rose.
    pub fn raise_lows(&mut self) -> bool {
        let Self { layout, low, high, work } = self;
        let top = 2 * layout.seeds();
        let tiles = work.par_iter().zip(low.split(work)).with_max_len(1).map(|(work, low)| {
            let mut rose = false;
            work.tile.transpose(
                work.gatherer(layout, high),
                #[inline(always)]
                |at, least| {
                    rose |= raise(&mut low[at..][..least.len()], least, top);
                },
            );
            rose
        });
        tiles.reduce(|| false, |a, b| a || b)
    }

    /// The bounds of a board of the layer, whose opponent's row must have a line.
    pub fn span(&self, board: Board) -> Span {
        let entry = self.layout.entry(board) as usize;
        let lead = |plane: &Plane| Lead::from_level(plane.0[entry], self.layout.seeds());
        Span { low: lead(&self.low), high: lead(&self.high) }
    }
}

#[inline(always)]
fn raise(lows: &mut [u8], least: &[u8], top: u8) -> bool {
    let mut changes = 0;
    for (low, &least) in iter::zip(lows, least) {
        let raised = top.saturating_sub(least).max(*low);
        changes |= raised ^ *low;
        *low = raised;
    }
    changes != 0
}
