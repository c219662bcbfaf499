//! *Stragglers* are the few boards that the sweeps leave open. They are finished as a graph of their own.

use std::iter;

use rayon::prelude::*;

use super::moves::stays_in_layer;
use crate::{
    control::{Control, Stopped},
    endgame::index::{Layout, bare_board, matrix_rows, rows},
    game::{Board, Lead, Row, Rules, Span},
};

/// Boards that one thread links at a time.
const BATCH: usize = 1 << 12;

/// All other boards of the layer must have their values, and these bounds must already reflect them.
pub(super) struct Stragglers {
    /// In order.
    pub entries: Vec<u64>,
    /// The half seeds that each one's mover can force.
    pub movers: Vec<u8>,
}

/// A straggler that stays open, because the repetition rule decides it.
pub(super) struct LoopBoard {
    /// Its place among the stragglers.
    pub place: usize,
    pub board: Board,
    pub span: Span,
}

/// A move from one straggler to another, by their places.
type Edge = [u32; 2];

impl Stragglers {
    /// Raises the bounds as far as they go, by the rule of the [sweeps](super::sweep).
    pub fn narrow(
        &mut self,
        layout: &Layout,
        rules: Rules,
        control: &Control,
    ) -> Result<Vec<LoopBoard>, Stopped> {
        let (seeds, mut edges) = (layout.seeds(), self.edges(layout, rules));
        let (all, movers) = (2 * seeds, &mut self.movers);
        let (mut opponents, mut has_risen) = (vec![0; movers.len()], true);
        while std::mem::take(&mut has_risen) {
            control.check()?;
            iter::zip(&mut opponents, &*movers)
                .for_each(|(opponent, mover)| *opponent = all - mover);
            for &[from, to] in edges.iter().flatten() {
                opponents[from as usize] = opponents[from as usize].min(movers[to as usize]);
            }
            for edges in &mut edges {
                edges.retain(|edge| {
                    let [from, to] = edge.map(|place| place as usize);
                    // Before the rise, so that the next round sees whatever that closes.
                    let is_open = [from, to].iter().all(|&at| movers[at] + opponents[at] != all);
                    has_risen |= opponents[to] > movers[from];
                    movers[from] = movers[from].max(opponents[to]);
                    is_open
                });
            }
        }
        let open: Vec<_> =
            (0..movers.len()).filter(|&at| movers[at] + opponents[at] != all).collect();
        let entries: Vec<_> = open.iter().map(|&at| self.entries[at]).collect();
        let boards = Matrix::split(layout, &entries)
            .flat_map(|(matrix, entries)| entries.iter().map(move |&it| matrix.board(it, rules)));
        let loop_boards = iter::zip(open, boards).map(|(place, board)| {
            let [low, high] = [movers[place], all - opponents[place]]
                .map(|it| Lead::from_halves_taken(it, seeds));
            LoopBoard { place, board, span: Span { low, high } }
        });
        Ok(loop_boards.collect())
    }

    fn edges(&self, layout: &Layout, rules: Rules) -> Vec<Vec<Edge>> {
        let (index, mut edges) = (Index::new(&self.entries, layout), Vec::new());
        for (matrix, entries) in Matrix::split(layout, &self.entries) {
            edges.par_extend(entries.par_chunks(BATCH).map(|entries| {
                let first = index.place(entries[0]).expect("it is a straggler");
                let moves: Vec<_> = iter::zip(first.., entries)
                    .flat_map(|(from, &entry)| {
                        let board = matrix.board(entry, rules);
                        let next = board.own().occupied().map(move |pit| board.play(pit));
                        next.filter(|&next| stays_in_layer(next))
                            .map(move |it| (from, layout.entry(it)))
                    })
                    .collect();
                let edges = moves.iter().filter_map(|&(from, to)| Some([from, index.place(to)?]));
                edges.collect::<Box<[_]>>().into()
            }));
        }
        edges
    }
}

/// Finds the boards of one matrix's entries.
struct Matrix {
    start: u64,
    owns: Vec<Row>,
    others: Vec<Row>,
}

impl Matrix {
    /// Each matrix that has some of `entries`, which are in order, with those that it has.
    fn split<'a>(layout: &Layout, entries: &'a [u64]) -> impl Iterator<Item = (Self, &'a [u64])> {
        (0..=layout.seeds()).filter_map(move |matrix| {
            let (range, own_seeds) = (layout.matrix(matrix), layout.seeds() - matrix);
            let [first, end] =
                [range.start, range.end].map(|at| entries.partition_point(|&it| it < at));
            (first < end).then(|| {
                let (owns, others) = (rows(own_seeds).collect(), matrix_rows(matrix).collect());
                (Self { start: range.start, owns, others }, &entries[first..end])
            })
        })
    }

    fn board(&self, entry: u64, rules: Rules) -> Board {
        let (at, width) = (entry - self.start, self.owns.len() as u64);
        bare_board(self.owns[(at % width) as usize], self.others[(at / width) as usize], rules)
    }
}

/// Finds an entry among the stragglers, with fewer cache misses than a binary search of them all.
struct Index<'a> {
    entries: &'a [u64],
    shift: u32,
    /// By an entry's high bits, the first place where it could be.
    starts: Vec<u32>,
}

impl<'a> Index<'a> {
    fn new(entries: &'a [u64], layout: &Layout) -> Self {
        let shift = (4 * layout.entries() / (entries.len() as u64 + 1)).max(1).ilog2();
        let mut starts = vec![0; (layout.entries() >> shift) as usize + 2];
        entries.iter().for_each(|entry| starts[(entry >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        Self { entries, shift, starts }
    }

    fn place(&self, entry: u64) -> Option<u32> {
        let bucket = (entry >> self.shift) as usize;
        let (start, end) = (self.starts[bucket], self.starts[bucket + 1]);
        Some(start + self.entries[start as usize..end as usize].binary_search(&entry).ok()? as u32)
    }
}
