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
    strips::{LANES, Line, Strip, StripBuffer, Strips},
    tile::{Combine, Link, NO_LINE, Sown, Tile},
};
use crate::{
    control::{Control, Stopped},
    endgame::{
        Tables,
        index::{bare_board, matrix_row, matrix_rows, rank, row_count, rows},
    },
    game::{Board, LAP, Pit, ROW_PITS, Row, Rules},
};

/// How far a move sows past the mover's row. Moves of equal reach change the opponent's row alike.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Reach(u8);

impl Reach {
    const LAP: u8 = LAP as u8;

    fn of(own: Row, pit: Pit) -> Self {
        let to_row_end = (ROW_PITS - 1 - pit.index()) as u8;
        Self(own.seeds_in(pit).saturating_sub(to_row_end)).canonical()
    }

    /// Every reach that a row of `seeds` seeds can have.
    fn up_to(seeds: u8) -> impl Iterator<Item = Self> {
        (0..=seeds).map(Self).filter(|&reach| reach == reach.canonical())
    }

    /// Its place in [`up_to`](Self::up_to).
    fn index(self) -> usize {
        const MERGED_PER_LAP: u8 = Reach::LAP - ROW_PITS as u8 - 1;
        usize::from(self.0 - self.0.saturating_sub(1) / Self::LAP * MERGED_PER_LAP)
    }

    /// The seeds that the opponent's row gets.
    fn seeds_given(self) -> u8 {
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
    fn sow(self, other: Row, rules: Rules) -> Board {
        let own = Row::new([0, 0, 0, 0, 0, self.0], 0);
        bare_board(own, other, rules).play(Pit::ALL[ROW_PITS - 1])
    }
}

/// Whether the move that led here from a board without stores goes on in the same layer. One that
/// leaves the next mover no seeds is illegal or ends the game.
#[inline]
pub(super) fn stays_in_layer(after: Board) -> bool {
    after.other().store() == 0 && !after.own().is_empty()
}

/// The moves of a row, each with the row that it leaves.
fn row_moves(own: Row) -> impl Iterator<Item = (Reach, Row)> {
    let board = bare_board(own, Row::new([0; ROW_PITS], 0), Rules::Abapa);
    own.occupied().map(move |pit| (Reach::of(own, pit), board.play(pit).other()))
}

/// The most strips that are worked on together. Their successors are neighbours, so they share the cache.
const GROUP_STRIPS: usize = 64;
/// Sources that the disk is asked for before they are wanted, so that it is never idle.
const SOURCES_AHEAD: usize = 16;

/// Shares `strips` out among the threads, a group at a time.
fn groups<T: Send>(strips: &mut [T]) -> impl ParallelIterator<Item = &mut [T]> {
    let size = strips.len().div_ceil(rayon::current_num_threads()).min(GROUP_STRIPS);
    strips.par_chunks_mut(size).with_max_len(1)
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
        strips: &Strips,
        targets: &mut [StripBuffer<'_>],
        lines_of: impl Fn(Strip) -> Option<&'a [Line]> + Sync,
        read_ahead: impl Fn(Strip, Range<usize>) + Sync,
    ) {
        for targets in targets.chunk_by_mut(|a, b| a.strip.matrix == b.strip.matrix) {
            groups(targets).for_each(|targets| {
                for sowings in &self.0[usize::from(targets[0].strip.matrix)] {
                    let Some(lines) = sowings.lines_reached(targets) else { continue };
                    let sources = sowings.linked(strips);
                    let mut ahead = sources.clone().map(|strip| read_ahead(strip, lines.clone()));
                    ahead.nth(SOURCES_AHEAD);
                    let sources = sources.filter_map(|strip| {
                        ahead.next();
                        Some((strip, lines_of(strip)?))
                    });
                    sowings.back_up::<C>(targets, sources);
                }
            });
        }
    }

    /// As [`pull`](Self::pull), for many targets, and a few sources of one matrix.
    pub fn push<C: Combine>(&self, sources: &[StripBuffer<'_>], targets: &mut [StripBuffer<'_>]) {
        let matrix = sources[0].strip.matrix;
        // Nobody gains seeds by sowing, so the later matrices have no move to this one.
        let end =
            targets.partition_point(|it| usize::from(it.strip.matrix + matrix) < self.0.len());
        targets[..end].par_chunks_mut(1).with_max_len(GROUP_STRIPS).for_each(|target| {
            let all = &self.0[usize::from(target[0].strip.matrix)];
            for sowings in all.iter().filter(|sowings| sowings.source == matrix) {
                sowings.back_up::<C>(target, sources.iter().map(|it| (it.strip, &*it.lines)));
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
    fn lines_reached(&self, targets: &[StripBuffer<'_>]) -> Option<Range<usize>> {
        let sown = targets.iter().flat_map(|buffer| &self.sown[buffer.strip.block]);
        let mut lines = sown.filter(|&&line| line != NO_LINE).map(|&line| line as usize);
        let first = lines.next()?;
        Some(first..lines.next_back().unwrap_or(first) + 1)
    }

    #[inline]
    fn back_up<'a, C: Combine>(
        &self,
        targets: &mut [StripBuffer<'_>],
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
                let StripBuffer { strip: target, lines } = &mut targets[at];
                let tile = Tile {
                    source,
                    sown: &self.sown[target.block],
                    links: &self.links[strip.block],
                };
                tile.back_up::<C>(lines, next);
            }
        }
    }
}

/// The memory that a thread takes for a group, with room to spare.
pub(super) const GROUP_BYTES: usize = 1 << 20;

/// Sets each entry of `targets` to the most half seeds that its mover takes by an *exit*: a capture
/// or a move that ends the game.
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
    let exits: Vec<_> =
        Reach::up_to(own_seeds).map(|reach| Exits::new(targets, others, reach, lower)).collect();
    // The fewest half seeds that the opponent takes. Unlike a lead, that means the same in every layer.
    let mut least = vec![0; targets.len() * LANES];
    for (line, own) in rows(own_seeds).enumerate() {
        least.fill(u8::MAX);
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
        for (target, least) in targets.iter_mut().zip(least.as_chunks().0) {
            target.lines[line].0 = least.map(|least| (2 * seeds).saturating_sub(least));
        }
    }
}

/// What the moves of one reach do to a group's opponent's rows.
#[derive(Default)]
struct Exits {
    /// By the seeds taken, which fix the layer that the move leads to.
    captures: Vec<(u8, Vec<Capture>)>,
    /// The opponent's rows that are left empty, by their place in the group.
    starved: Vec<(usize, Row)>,
}

struct Capture {
    place: u32,
    rank_after: u32,
}

impl Exits {
    fn new(targets: &[StripBuffer<'_>], others: &[Row], reach: Reach, lower: &Tables) -> Self {
        let mut exits = Self::default();
        let places = targets.iter().enumerate().flat_map(|(at, StripBuffer { strip, .. })| {
            (at * LANES..).zip(&others[strip.block * LANES..][..strip.lanes])
        });
        for (place, &other) in places {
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

/// Under both rule sets, a player who can't leave the opponent a seed takes them all.
fn must_starve(board: Board) -> bool {
    board.moves().all(|pit| board.play(pit).own().is_empty())
}
