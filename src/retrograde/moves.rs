//! The moves that stay in a layer, sorted into [tiles](super::tile).

use std::ops::Range;

use rayon::prelude::*;

use super::{
    arena::Held,
    reach::{Reach, row_moves, stays_in_layer},
    strips::{LANES, Line, Strip, Strips},
    tile::{Best, Link, NO_LINE, Sown, Tile},
};
use crate::{
    endgame::index::{matrix_row, matrix_rows, rank, row_count, rows},
    game::{ROW_PITS, Rules},
};

/// The most strips that are backed up together. They read neighbouring lines of each source.
const GROUP_STRIPS: usize = 64;
/// Sources that the disk is asked for before they are wanted, so that it is never idle.
const SOURCES_AHEAD: usize = 16;

/// By matrix, then by reach.
pub(super) struct Moves(Vec<Vec<Sowings>>);

/// The moves of one reach from one matrix.
struct Sowings {
    /// The matrix that they lead to.
    source: u8,
    /// By the block that is moved from.
    sown: Vec<Sown>,
    /// By the block that is moved to.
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

    /// Gives each entry of `targets` the best of itself and its successors, in every source strip
    /// that `lines_of` has. For a few targets and many sources. `read_ahead` hears which lines of a
    /// source will soon be wanted.
    pub fn pull<'a, B: Best>(
        &self,
        strips: &Strips,
        targets: &mut [Held<'_>],
        lines_of: impl Fn(Strip) -> Option<&'a [Line]> + Sync,
        read_ahead: impl Fn(Strip, Range<usize>) + Sync,
    ) {
        for targets in targets.chunk_by_mut(|a, b| a.strip.matrix == b.strip.matrix) {
            let group = targets.len().div_ceil(rayon::current_num_threads()).min(GROUP_STRIPS);
            targets.par_chunks_mut(group).with_max_len(1).for_each(|targets| {
                for sowings in &self.0[usize::from(targets[0].strip.matrix)] {
                    let Some(lines) = sowings.lines_reached(targets) else { continue };
                    let sources = sowings.linked(strips);
                    let mut ahead = sources.clone().map(|strip| read_ahead(strip, lines.clone()));
                    ahead.nth(SOURCES_AHEAD);
                    let sources = sources.filter_map(|strip| {
                        ahead.next();
                        Some((strip, lines_of(strip)?))
                    });
                    sowings.back_up::<B>(targets, sources);
                }
            });
        }
    }

    /// The same for many targets, and a few sources of one matrix.
    pub fn push<B: Best>(&self, sources: &[Held<'_>], targets: &mut [Held<'_>]) {
        let matrix = sources[0].strip.matrix;
        // Nobody gains seeds by sowing, so the later matrices have no move to this one.
        let end =
            targets.partition_point(|it| usize::from(it.strip.matrix + matrix) < self.0.len());
        targets[..end].par_chunks_mut(1).with_max_len(GROUP_STRIPS).for_each(|target| {
            let all = &self.0[usize::from(target[0].strip.matrix)];
            for sowings in all.iter().filter(|sowings| sowings.source == matrix) {
                sowings.back_up::<B>(target, sources.iter().map(|it| (it.strip, &*it.lines)));
            }
        });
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
    fn linked(&self, strips: &Strips) -> impl Iterator<Item = Strip> + Clone {
        strips.of_matrix(self.source).iter().copied().filter(|it| !self.links[it.block].is_empty())
    }

    /// The lines of each source that `targets` lead to, if any. Sowing keeps the order of rows.
    fn lines_reached(&self, targets: &[Held<'_>]) -> Option<Range<usize>> {
        let sown = targets.iter().flat_map(|held| &self.sown[held.strip.block]);
        let mut lines = sown.filter(|&&line| line != NO_LINE).map(|&line| line as usize);
        let first = lines.next()?;
        Some(first..lines.next_back().unwrap_or(first) + 1)
    }

    #[inline]
    fn back_up<'a, B: Best>(
        &self,
        targets: &mut [Held<'_>],
        sources: impl Iterator<Item = (Strip, &'a [Line])>,
    ) {
        let mut sources =
            sources.filter(|(strip, _)| !self.links[strip.block].is_empty()).peekable();
        while let Some((strip, source)) = sources.next() {
            for at in 0..targets.len() {
                let next = match targets.get(at + 1) {
                    Some(target) => (source, &self.sown[target.strip.block]),
                    None => (
                        sources.peek().map_or(source, |it| it.1),
                        &self.sown[targets[0].strip.block],
                    ),
                };
                let Held { strip: target, lines } = &mut targets[at];
                let tile = Tile {
                    source,
                    sown: &self.sown[target.block],
                    links: &self.links[strip.block],
                };
                tile.back_up::<B>(lines, next);
            }
        }
    }
}
