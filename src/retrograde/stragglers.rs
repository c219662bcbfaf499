//! *Stragglers* are the few boards that the sweeps leave open. They are finished as a graph of their own.

use std::iter;

use rayon::prelude::*;

use super::{
    moves::Moves,
    strips::{LANES, Strips},
    tile::NO_LINE,
};
use crate::{
    control::{Control, Stopped},
    endgame::index::{bare_board, matrix_rows, rows},
    game::{Board, Lead, Row, Rules, Span},
    system::for_each_in_eights,
};

/// Boards that one thread takes at a time.
const BATCH: usize = 1 << 13;

/// All other boards of the layer must have their values, and these bounds must already reflect them.
pub(super) struct Stragglers {
    /// Where they lie in the plane, in order. Their successors then lie close together too.
    pub cells: Vec<u64>,
    /// The half seeds that each one's mover can force.
    pub movers: Vec<u8>,
}

/// A straggler that stays open, because the repetition rule decides it.
pub(super) struct LoopBoard {
    /// Its place among the stragglers.
    pub place: usize,
    pub entry: u64,
    pub board: Board,
    pub span: Span,
}

/// A move from one straggler to another, by their places.
type Edge = [u32; 2];

impl Stragglers {
    /// Raises the bounds as far as they go, by the rule of the [sweeps](super::sweep).
    pub fn narrow(
        &mut self,
        strips: &Strips,
        moves: &Moves,
        rules: Rules,
        control: &Control,
    ) -> Result<Vec<LoopBoard>, Stopped> {
        let (mut edges, all) = (self.edges(strips, moves), 2 * strips.seeds());
        let mut opponents: Vec<_> = self.movers.iter().map(|mover| all - mover).collect();
        loop {
            control.check()?;
            let batches = opponents.par_chunks_mut(BATCH).zip(&edges);
            batches.for_each(|(opponents, edges)| lower(opponents, edges, &self.movers, all));
            let batches = self.movers.par_chunks_mut(BATCH).zip(&mut edges);
            let risen = batches.map(|(movers, edges)| raise(movers, edges, &opponents, all));
            if !risen.reduce(|| false, |a, b| a | b) {
                return Ok(self.loop_boards(&opponents, strips, rules));
            }
        }
    }

    /// By batch.
    fn edges(&self, strips: &Strips, moves: &Moves) -> Vec<Vec<Edge>> {
        let index = Index::new(&self.cells, strips);
        let owns: Vec<Vec<_>> =
            (0..=strips.seeds()).map(|matrix| rows(strips.seeds() - matrix).collect()).collect();
        let of_batch = |edges: &mut Vec<Edge>, (batch, cells): (usize, &[u64])| {
            edges.clear();
            let (mut first, mut strip) = ((batch * BATCH) as u32, strips.at_cell(cells[0]));
            for cells in cells.chunk_by(|a, b| a / LANES as u64 == b / LANES as u64) {
                if !strip.cells().contains(&cells[0]) {
                    strip = strips.at_cell(cells[0]);
                }
                let own = owns[usize::from(strip.matrix)][strip.place(cells[0]).0];
                for (start, sown) in moves.successors(strips, strip, own) {
                    for (from, &cell) in iter::zip(first.., cells) {
                        let line = sown[cell as usize % LANES];
                        if line != NO_LINE
                            && let Some(to) = index.place(start + u64::from(line) * LANES as u64)
                        {
                            edges.push([from, to]);
                        }
                    }
                }
                first += cells.len() as u32;
            }
            edges.clone()
        };
        self.cells.par_chunks(BATCH).enumerate().map_init(Vec::new, of_batch).collect()
    }

    fn loop_boards(&self, opponents: &[u8], strips: &Strips, rules: Rules) -> Vec<LoopBoard> {
        let (seeds, mut loops) = (strips.seeds(), Vec::new());
        let open = (0..opponents.len()).filter(|&at| self.movers[at] + opponents[at] != 2 * seeds);
        let open: Vec<_> = open.map(|place| (place, strips.at_cell(self.cells[place]))).collect();
        for open in open.chunk_by(|a, b| a.1.matrix == b.1.matrix) {
            let owns: Vec<Row> = rows(seeds - open[0].1.matrix).collect();
            let others: Vec<Row> = matrix_rows(open[0].1.matrix).collect();
            loops.extend(open.iter().map(|&(place, strip)| {
                let (line, lane) = strip.place(self.cells[place]);
                let [low, high] = [self.movers[place], 2 * seeds - opponents[place]]
                    .map(|it| Lead::from_halves_taken(it, seeds));
                let board = bare_board(owns[line], others[strip.block * LANES + lane], rules);
                LoopBoard { place, entry: strip.entry(line, lane), board, span: Span { low, high } }
            }));
        }
        loops.sort_unstable_by_key(|it| it.entry);
        loops
    }
}

/// Works out what the opponent can force on a batch's open boards.
fn lower(opponents: &mut [u8], edges: &[Edge], movers: &[u8], all: u8) {
    for_each_in_eights(edges, |[from, _]| {
        opponents[from as usize % BATCH] = all - movers[from as usize]
    });
    for_each_in_eights(edges, |[from, to]| {
        let opponent = &mut opponents[from as usize % BATCH];
        *opponent = movers[to as usize].min(*opponent);
    });
}

/// Raises a batch's movers, and tells whether any rose. It drops the moves of boards that are closed.
fn raise(movers: &mut [u8], edges: &mut Vec<Edge>, opponents: &[u8], all: u8) -> bool {
    let mut kept = 0;
    // Before the rise, so that the next round sees whatever that closes.
    for at in 0..edges.len() {
        let from = edges[at][0] as usize;
        edges[kept] = edges[at];
        kept += usize::from(movers[from % BATCH] + opponents[from] != all);
    }
    edges.truncate(kept);
    let mut has_risen = false;
    for_each_in_eights(edges, |[from, to]| {
        let (mover, reply) = (&mut movers[from as usize % BATCH], opponents[to as usize]);
        has_risen |= reply > *mover;
        *mover = reply.max(*mover);
    });
    has_risen
}

/// Finds a cell among the stragglers, with fewer cache misses than a binary search of them all.
struct Index<'a> {
    cells: &'a [u64],
    shift: u32,
    /// By a cell's high bits, the first place where it could be.
    starts: Vec<u32>,
}

impl<'a> Index<'a> {
    fn new(cells: &'a [u64], strips: &Strips) -> Self {
        let end = strips.all[strips.all.len() - 1].cells().end;
        let shift = (2 * end / (cells.len() as u64 + 1)).max(1).ilog2();
        let mut starts = vec![0; (end >> shift) as usize + 2];
        cells.iter().for_each(|cell| starts[(cell >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        Self { cells, shift, starts }
    }

    #[inline]
    fn place(&self, cell: u64) -> Option<u32> {
        let bucket = (cell >> self.shift) as usize;
        let (start, end) = (self.starts[bucket], self.starts[bucket + 1]);
        Some(start + self.cells[start as usize..end as usize].binary_search(&cell).ok()? as u32)
    }
}
