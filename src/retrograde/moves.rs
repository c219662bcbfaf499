//! Plays a move on many boards at once.
//!
//! A move is taken in two halves, one for each row. What it does to the mover's row doesn't depend on
//! the opponent's, and what it does to the opponent's depends only on its [`Reach`].
//!
//! Values flow against the moves. So a *target* is a strip whose boards are moved from, and a *source*
//! is one that holds their successors.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    strips::{LANES, Lines, Strip, StripBuffer, Strips},
    tile::{Combine, Link, NO_LINE, Sown, back_up},
};
use crate::{
    endgame::index::{bare_board, matrix_row, matrix_rows, rank, row_count, rows},
    game::{Board, LAP, Pit, ROW_PITS, Row, Rules},
};

/// How far a move sows past the mover's row. Moves of equal reach change the opponent's row alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Reach(u8);

impl Reach {
    const LAP: u8 = LAP as u8;

    fn of(own: Row, pit: Pit) -> Self {
        let to_row_end = (ROW_PITS - 1 - pit.index()) as u8;
        Self(own.seeds_in(pit).saturating_sub(to_row_end)).canonical()
    }

    /// Every reach that a row of `seeds` seeds can have.
    pub fn up_to(seeds: u8) -> impl Iterator<Item = Self> {
        (0..=seeds).map(Self).filter(|&reach| reach == reach.canonical())
    }

    /// Its place in [`up_to`](Self::up_to).
    pub fn index(self) -> usize {
        const MERGED_PER_LAP: u8 = Reach::LAP - ROW_PITS as u8 - 1;
        usize::from(self.0 - self.0.saturating_sub(1) / Self::LAP * MERGED_PER_LAP)
    }

    /// The seeds that the opponent's row gets.
    pub fn seeds_given(self) -> u8 {
        let pits = ROW_PITS as u8;
        self.0 / Self::LAP * pits + pits.min(self.0 % Self::LAP)
    }

    /// All moves that end in the mover's row on the same lap give the opponent the same seeds. The
    /// shortest reach among them stands for all.
    fn canonical(self) -> Self {
        let in_lap = self.0.saturating_sub(1) % Self::LAP;
        Self(self.0 - in_lap.saturating_sub(ROW_PITS as u8))
    }

    /// Plays a move of this reach. Only the opponent's row and the capture mean anything.
    pub fn sow(self, other: Row, rules: Rules) -> Board {
        let own = Row::new([0, 0, 0, 0, 0, self.0], 0);
        bare_board(own, other, rules).play(Pit::ALL[ROW_PITS - 1])
    }
}

/// Whether the move that led here from a board without stores goes on in the same layer. One that
/// leaves the next mover no seeds is illegal or ends the game.
#[inline]
fn stays_in_layer(after: Board) -> bool {
    after.other().store() == 0 && !after.own().is_empty()
}

/// The moves of a row, each with the row that it leaves.
pub(super) fn row_moves(own: Row) -> impl Iterator<Item = (Reach, Row)> {
    let board = bare_board(own, Row::new([0; ROW_PITS], 0), Rules::Abapa);
    own.occupied().map(move |pit| (Reach::of(own, pit), board.play(pit).other()))
}

/// The most strips that are worked on together. Their successors are neighbours, so they share the cache.
const GROUP_STRIPS: usize = 64;
/// Few enough targets that the threads finish a push together.
const PUSHED_STRIPS: usize = 32;
/// Sources that the disk is asked for before they are wanted, so that it is never idle.
const SOURCES_AHEAD: usize = 64;

/// Shares `strips` out among the threads, a group at a time.
pub(super) fn groups<T: Send>(strips: &mut [T]) -> impl ParallelIterator<Item = &mut [T]> {
    let size = strips.len().div_ceil(rayon::current_num_threads()).min(GROUP_STRIPS);
    strips.par_chunks_mut(size).with_max_len(1)
}

/// Some of the moves.
#[derive(Clone, Copy)]
pub(super) enum Which {
    /// Those that end before they reach the opponent's row.
    AtHome,
    Across,
    All,
}

impl Which {
    fn of(self, by_reach: &[Sowings]) -> &[Sowings] {
        match self {
            Self::AtHome => &by_reach[..1],
            Self::Across => &by_reach[1..],
            Self::All => by_reach,
        }
    }
}

/// The moves that stay in the layer, sorted into [tiles](super::tile): by matrix, then by reach.
pub(super) struct Moves(Vec<Vec<Sowings>>);

/// The moves of one reach from one matrix.
struct Sowings {
    /// The matrix that they lead to.
    source: u8,
    /// For each strip of the matrix that is moved from.
    sown: Vec<Sown>,
    /// For each strip of the matrix that is moved to.
    links: Vec<Box<[Link]>>,
}

impl Moves {
    pub fn new(strips: &Strips, rules: Rules) -> Self {
        let matrices = (0..=strips.seeds()).into_par_iter().with_max_len(1);
        Self(matrices.map(|matrix| Sowings::all(strips, matrix, rules)).collect())
    }

    /// The memory that they take.
    pub fn bytes(strips: &Strips) -> usize {
        /// A list of links, and what the allocator adds to it.
        const LIST_BYTES: usize = 32;
        let of_matrix = |matrix: u8| {
            let own_seeds = strips.seeds() - matrix;
            let of_reach = |reach: Reach| {
                strips.of_matrix(matrix).len() * size_of::<Sown>()
                    + strips.of_matrix(own_seeds - reach.seeds_given()).len() * LIST_BYTES
            };
            let links = ROW_PITS * row_count(own_seeds.saturating_sub(1));
            links * size_of::<Link>() + Reach::up_to(own_seeds).map(of_reach).sum::<usize>()
        };
        (0..=strips.seeds()).map(of_matrix).sum()
    }

    /// Combines each entry of `targets` with its successors, in every source strip that `lines_of`
    /// has. It suits a few targets and many sources. `read_ahead` is told which lines of a source
    /// will soon be wanted.
    pub fn pull<'a, C: Combine>(
        &self,
        which: Which,
        strips: &Strips,
        targets: &mut [StripBuffer<'_>],
        lines_of: impl Fn(Strip) -> Option<Lines<'a>> + Sync,
        read_ahead: impl Fn(Strip, Range<usize>) + Sync,
    ) {
        for targets in targets.chunk_by_mut(|a, b| a.strip.matrix == b.strip.matrix) {
            groups(targets).for_each(|targets| {
                for sowings in which.of(&self.0[usize::from(targets[0].strip.matrix)]) {
                    let Some(lines) = sowings.lines_reached(targets) else { continue };
                    let sources: Vec<_> = sowings.linked(strips).collect();
                    let mut ahead = sources.iter().map(|&strip| read_ahead(strip, lines.clone()));
                    ahead.nth(SOURCES_AHEAD);
                    for sources in sources.chunks(SOURCES_AHEAD) {
                        ahead.nth(SOURCES_AHEAD - 1);
                        let sources = sources.iter().filter_map(|&it| Some((it, lines_of(it)?)));
                        sowings.back_up::<C>(targets, sources);
                    }
                }
            });
        }
    }

    /// As [`pull`](Self::pull), for many targets, and a few sources of one matrix.
    pub fn push<C: Combine>(
        &self,
        which: Which,
        sources: &[StripBuffer<'_>],
        targets: &mut [StripBuffer<'_>],
    ) {
        let matrix = sources[0].strip.matrix;
        let (mut groups, mut rest) = (Vec::new(), targets);
        while let Some(target) = rest.first().map(|it| it.strip.matrix) {
            let end = rest.partition_point(|it| it.strip.matrix == target);
            let targets = rest.split_off_mut(..end).expect("it is a part of them");
            let all =
                which.of(&self.0[usize::from(target)]).iter().filter(move |it| it.source == matrix);
            if all
                .clone()
                .any(|it| sources.iter().any(|source| !it.links[source.strip.block].is_empty()))
            {
                groups.extend(
                    targets.chunks_mut(PUSHED_STRIPS).map(|targets| (targets, all.clone())),
                );
            }
        }
        groups.into_par_iter().with_max_len(1).for_each(|(targets, all)| {
            for sowings in all {
                sowings.back_up::<C>(targets, sources.iter().map(|it| (it.strip, it.lines())));
            }
        });
    }

    /// Where the moves of `own` lead from a strip. For each: the cell of a successor if it lay in
    /// the first line, and the line that it does lie in, by the lane that is moved from.
    #[inline]
    pub fn successors(
        &self,
        strips: &Strips,
        strip: Strip,
        own: Row,
    ) -> impl Iterator<Item = (u64, &Sown)> {
        row_moves(own).map(move |(reach, own_after)| {
            let (sowings, row) =
                (&self.0[usize::from(strip.matrix)][reach.index()], matrix_row(own_after));
            let source = &strips.of_matrix(sowings.source)[row / LANES];
            (source.cells().start + (row % LANES) as u64, &sowings.sown[strip.block])
        })
    }
}

impl Sowings {
    fn all(strips: &Strips, matrix: u8, rules: Rules) -> Vec<Self> {
        let own_seeds = strips.seeds() - matrix;
        let source = |reach: Reach| own_seeds - reach.seeds_given();
        let lists = |reach| vec![Vec::new(); strips.of_matrix(source(reach)).len()];
        let mut links: Vec<_> = Reach::up_to(own_seeds).map(lists).collect();
        for (line, own) in rows(own_seeds).enumerate() {
            for (reach, own_after) in row_moves(own) {
                let row = matrix_row(own_after);
                links[reach.index()][row / LANES].push(Link::new(line, row % LANES));
            }
        }
        let sowings = Reach::up_to(own_seeds).zip(links).map(|(reach, links)| {
            let mut sown = vec![[NO_LINE; LANES]; strips.of_matrix(matrix).len()];
            for (line, other) in sown.as_flattened_mut().iter_mut().zip(matrix_rows(matrix)) {
                let after = reach.sow(other, rules);
                if stays_in_layer(after) {
                    *line = rank(after.own()) as u32;
                }
            }
            // Copies, so that they lie side by side and in order.
            let links = links.iter().map(|list| list.as_slice().into()).collect();
            Self { source: source(reach), sown, links }
        });
        sowings.collect()
    }

    /// The source strips that any of these moves leads to.
    fn linked(&self, strips: &Strips) -> impl Iterator<Item = Strip> {
        strips.of_matrix(self.source).iter().copied().filter(|it| !self.links[it.block].is_empty())
    }

    /// The lines of each source that `targets` lead to, if any. Sowing keeps the order of rows.
    fn lines_reached(&self, targets: &[StripBuffer<'_>]) -> Option<Range<usize>> {
        let sown = targets.iter().flat_map(|buffer| &self.sown[buffer.strip.block]);
        let mut lines = sown.filter(|&&line| line != NO_LINE).map(|&line| line as usize);
        let first = lines.next()?;
        Some(first..lines.next_back().unwrap_or(first) + 1)
    }

    fn back_up<'a, C: Combine>(
        &self,
        targets: &mut [StripBuffer<'_>],
        sources: impl Iterator<Item = (Strip, Lines<'a>)>,
    ) {
        let sources = sources.map(|(strip, lines)| (lines, &*self.links[strip.block]));
        let sources: Vec<_> = sources.filter(|(_, links)| !links.is_empty()).collect();
        back_up::<C>(targets, &self.sown, &sources);
    }
}
