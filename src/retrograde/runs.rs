//! The moves that stay in a layer, as runs of entries.

use std::ops::Range;

use arrayvec::ArrayVec;
use wide::u8x16;

use super::{
    plane::{CACHE_LINE, Plane, prefetch},
    tile::{Gathered, LANES, NONE, Reach, STRIP_ROWS, Tile, row_moves, stays_in_layer},
};
use crate::{
    endgame::index::{Layout, rank},
    game::{ROW_PITS, Row, Rules},
};

/// `OUTSIDE[first * LANES + last]` blanks the lanes that are not from `first` to `last`.
static OUTSIDE: [[u8; LANES]; LANES * LANES] = {
    let mut masks = [[NONE; LANES]; LANES * LANES];
    let mut at = 0;
    while at < masks.len() * LANES {
        let (mask, lane) = (at / LANES, at % LANES);
        if mask / LANES <= lane && lane <= mask % LANES {
            masks[mask][lane] = 0;
        }
        at += 1;
    }
    masks
};

/// How many moves ahead the successors are asked for.
const PREFETCH_MOVES: usize = 3;

/// A tile's runs, by reach.
pub(super) struct TileRuns(Vec<Runs>);

impl TileRuns {
    pub fn new(tile: &Tile, rules: Rules) -> Self {
        let runs = Reach::up_to(tile.own_seeds).map(|reach| {
            let is_used = reach == reach.shortest_alike();
            if is_used { Runs::new(tile, reach, rules) } else { Runs::default() }
        });
        Self(runs.collect())
    }

    /// Makes the function that gathers the least value in `plane` among the successors.
    pub fn gatherer(&self, layout: &Layout, plane: &Plane) -> impl Fn(&[Row], &mut [Gathered]) {
        move |owns, strip| {
            let mut moves = ArrayVec::<_, { STRIP_ROWS * ROW_PITS }>::new();
            for (column, &own) in owns.iter().enumerate() {
                for (reach, own_after) in row_moves(own) {
                    let matrix_row = &plane.padded()[layout.matrix_row_start(own_after) as usize..];
                    moves.push((column, &self.0[reach.index()], matrix_row));
                }
            }
            for (done, &(column, runs, matrix_row)) in moves.iter().enumerate() {
                if let Some(&(_, runs, matrix_row)) = moves.get(done + PREFETCH_MOVES) {
                    runs.sources
                        .clone()
                        .step_by(CACHE_LINE)
                        .for_each(|at| prefetch(matrix_row, at));
                }
                runs.gather(matrix_row, &mut strip[column]);
            }
        }
    }
}

/// Where the moves of one reach take a tile's opponent's rows, when they capture nothing.
#[derive(Default)]
struct Runs {
    /// Covers every rank that is read.
    sources: Range<usize>,
    wholes: Vec<Whole>,
    parts: Vec<Part>,
}

/// Whole vectors whose successors lie side by side, from the rank `source` on.
struct Whole {
    source: u32,
    vector: u8,
    vectors: u8,
}

/// The same for some lanes of one vector. `source` is where its first lane would be.
struct Part {
    source: u32,
    vector: u8,
    mask: u8,
}

impl Runs {
    fn new(tile: &Tile, reach: Reach, rules: Rules) -> Self {
        let successors = tile.others().map(|other| {
            let after = reach.sow(other, rules);
            stays_in_layer(after).then(|| rank(after.own()))
        });
        let mut runs = Self::default();
        for (vector, ranks) in (0..).zip(successors.collect::<Vec<_>>().chunks(LANES)) {
            let mut first = 0;
            for run in ranks.chunk_by(|a, b| a.map(|rank| rank + 1) == *b) {
                // Sowing never lowers a rank, so the first lane's source is never negative.
                if let Some(rank) = run[0] {
                    runs.push((rank - first) as u32, vector, first, run.len());
                }
                first += run.len();
            }
        }
        runs.wholes.shrink_to_fit();
        runs.parts.shrink_to_fit();
        runs
    }

    fn push(&mut self, source: u32, vector: u8, first: usize, lanes: usize) {
        let start = if self.sources.is_empty() { source as usize } else { self.sources.start };
        self.sources = start..source as usize + CACHE_LINE;
        if lanes < LANES {
            let mask = (first * LANES + first + lanes - 1) as u8;
            self.parts.push(Part { source, vector, mask });
        } else if let Some(last) = self.wholes.last_mut()
            && last.vector + last.vectors == vector
            && last.source + u32::from(last.vectors) * LANES as u32 == source
        {
            last.vectors += 1;
        } else {
            self.wholes.push(Whole { source, vector, vectors: 1 });
        }
    }

    /// Lowers `least` to the successors' values in `matrix_row`, which must have a vector to spare.
    #[inline]
    fn gather(&self, matrix_row: &[u8], least: &mut Gathered) {
        for whole in &self.wholes {
            let least = &mut least[usize::from(whole.vector)..][..usize::from(whole.vectors)];
            for (least, &values) in
                least.iter_mut().zip(matrix_row[whole.source as usize..].as_chunks().0)
            {
                *least = least.min(u8x16::new(values));
            }
        }
        for part in &self.parts {
            let values = matrix_row[part.source as usize..][..LANES].as_chunks().0[0];
            let least = &mut least[usize::from(part.vector)];
            *least = least.min(u8x16::new(values) | u8x16::new(OUTSIDE[usize::from(part.mask)]));
        }
    }
}
