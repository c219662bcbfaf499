//! What each player can force on every board of a layer, without help from a repetition.

use std::{io, iter};

use rayon::prelude::*;

use super::{
    captures::exit_gatherer,
    plane::{CACHE_LINE, Plane, prefetch},
    runs::TileRuns,
    stragglers::{Directory, Stragglers},
    tile::Tile,
};
use crate::{
    endgame::{Tables, index::Layout},
    game::{Board, Lead, Span},
};

/// A board on its own costs about as much as this many in vectors.
const STRAGGLER_COST: usize = 16;

/// How a tile is swept.
enum Method {
    Vectors(TileRuns),
    OneByOne(Stragglers),
}

/// For each board, the least and the most half seeds that its mover will take.
///
/// Each is worked out from the other alone, so threads share one plane and split the second.
pub(super) struct Bounds {
    pub layout: Layout,
    pub low: Plane,
    pub high: Plane,
    tiles: Vec<Tile>,
    methods: Vec<Method>,
    directory: Directory,
}

impl Bounds {
    /// Starts the low bounds at the best move out of the layer. The high ones are not yet set.
    pub fn from_exits(lower: &Tables, seeds: u8) -> io::Result<Self> {
        let (layout, rules) = (Layout::new(seeds), lower.rules());
        let (mut low, high) = (Plane::zeros(layout.entries())?, Plane::zeros(layout.entries())?);
        let tiles = Tile::all(&layout);
        let lows = low.split(tiles.iter().map(Tile::entries));
        let methods = tiles.par_iter().zip(lows).with_max_len(1).map(|(tile, low)| {
            tile.transpose(exit_gatherer(tile, seeds, lower), |at, least| {
                raise(&mut low[at..][..least.len()], least, 2 * seeds);
            });
            Method::Vectors(TileRuns::new(tile, rules))
        });
        let (methods, directory) = (methods.collect(), Directory::new(&layout, rules));
        Ok(Self { layout, low, high, tiles, methods, directory })
    }

    /// Sets each high bound from the successors' low ones.
    pub fn lower_highs(&mut self) {
        let Self { layout, low: lows, high, tiles, methods, directory } = self;
        let top = 2 * layout.seeds();
        let highs = high.split(tiles.iter().map(Tile::entries));
        (&*tiles, methods, highs).into_par_iter().with_max_len(1).for_each(
            |(tile, method, high)| {
                let low = &lows.as_ref()[tile.entries()];
                match method {
                    Method::Vectors(runs) => {
                        let mut open = 0;
                        tile.transpose(
                            runs.gatherer(layout, lows),
                            #[inline(always)]
                            |at, least| {
                                prefetch(low, at + 2 * CACHE_LINE - 1);
                                prefetch(high, at + 2 * CACHE_LINE - 1);
                                open +=
                                    lower(&mut high[at..][..least.len()], &low[at..], least, top);
                            },
                        );
                        if open * STRAGGLER_COST <= low.len() {
                            *method = Method::OneByOne(Stragglers::new(tile));
                        }
                    }
                    Method::OneByOne(stragglers) => {
                        stragglers.sweep(directory, tile, high, lows, |high, low, least| {
                            *high = top.saturating_sub(least).max(low);
                        });
                    }
                }
            },
        );
    }

    /// Raises each low bound to what the successors' high ones allow, and says if any rose.
    pub fn raise_lows(&mut self) -> bool {
        let Self { layout, low, high: highs, tiles, methods, directory } = self;
        let top = 2 * layout.seeds();
        let lows = low.split(tiles.iter().map(Tile::entries));
        let rises =
            (&*tiles, methods, lows).into_par_iter().with_max_len(1).map(|(tile, method, low)| {
                let mut rose = false;
                match method {
                    Method::Vectors(runs) => {
                        tile.transpose(
                            runs.gatherer(layout, highs),
                            #[inline(always)]
                            |at, least| {
                                prefetch(low, at + 2 * CACHE_LINE - 1);
                                rose |= raise(&mut low[at..][..least.len()], least, top);
                            },
                        );
                    }
                    Method::OneByOne(stragglers) => {
                        stragglers.sweep(directory, tile, low, highs, |low, _, least| {
                            rose |= raise(std::slice::from_mut(low), &[least], top);
                        });
                    }
                }
                rose
            });
        rises.reduce(|| false, |a, b| a || b)
    }

    /// The bounds of a board of the layer, whose opponent's row must have a matrix row.
    pub fn span(&self, board: Board) -> Span {
        let entry = self.layout.entry(board) as usize;
        let lead =
            |plane: &Plane| Lead::from_halves_taken(plane.as_ref()[entry], self.layout.seeds());
        Span { low: lead(&self.low), high: lead(&self.high) }
    }
}

/// Sets a run of high bounds, and counts those that are still above their low ones.
#[inline(always)]
fn lower(highs: &mut [u8], lows: &[u8], least: &[u8], top: u8) -> usize {
    let mut open = 0_u8;
    for (high, (&low, &least)) in iter::zip(highs, iter::zip(&lows[..least.len()], least)) {
        *high = top.saturating_sub(least).max(low);
        open += u8::from(*high != low);
    }
    open.into()
}

/// Raises a run of low bounds, and says if any rose.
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
