//! The builder's inner loop.
//!
//! A move swaps the sides: the opponent's row becomes the mover's. So the lanes of a strip lead to
//! 64 lines of another, and its lines to lanes. A *tile* is those 64 lines, transposed. Each line of
//! it holds the successors of a whole line of boards.

use std::iter;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

use super::{
    strips::{LANES, Line, Lines, StripBuffer, Width},
    team::MAX_REDUCED_BYTE,
};
use crate::{game::ALL_SEEDS, system::for_each_in_eights};

/// A tile is worked on so many lines at a time.
const EIGHT: usize = LANES.isqrt();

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

    #[inline(always)]
    fn line(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// How an entry is combined with its successors: by the minimum or by the maximum.
pub(super) trait Combine {
    /// Values that change nothing when they are combined with an entry.
    const IDENTITY: Line;

    fn of<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> u8x64<S>;
}

pub(super) struct Min;
pub(super) struct Max;

impl Combine for Min {
    const IDENTITY: Line = {
        assert!(2 * ALL_SEEDS < MAX_REDUCED_BYTE);
        Line([MAX_REDUCED_BYTE; LANES])
    };

    #[inline(always)]
    fn of<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> u8x64<S> {
        a.min(b)
    }
}

impl Combine for Max {
    const IDENTITY: Line = Line([0; LANES]);

    #[inline(always)]
    fn of<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> u8x64<S> {
        a.max(b)
    }
}

/// A source strip, and the moves that lead to it.
pub(super) type Source<'a> = (Lines<'a>, &'a [Link]);

/// The tiles between the one that is worked on and the one that is fetched from memory.
const TILES_AHEAD: usize = 2;

/// Combines each entry of `targets` with its successors in `sources`, by moves of one reach.
/// `sown` is by the target's place in its matrix.
pub(super) fn back_up<C: Combine>(
    targets: &mut [StripBuffer<'_>],
    sown: &[Sown],
    sources: &[Source<'_>],
) {
    dispatch!(Level::new(), simd => back_up_with::<_, C>(simd, targets, sown, sources));
}

#[inline(always)]
fn back_up_with<S: Simd, C: Combine>(
    simd: S,
    targets: &mut [StripBuffer<'_>],
    sown: &[Sown],
    sources: &[Source<'_>],
) {
    let (count, mut tile) = (targets.len(), [Line([0; LANES]); LANES]);
    let mut ahead = (TILES_AHEAD / count, TILES_AHEAD % count);
    for &(source, links) in sources {
        for at in 0..count {
            let ((later, later_links), later_target) =
                (sources[ahead.0.min(sources.len() - 1)], &targets[ahead.1]);
            let fetch = Fetch {
                source: later,
                sown: &sown[later_target.strip.block],
                target: later_target.lines(),
                links: later_links,
            };
            let sown = &sown[targets[at].strip.block];
            // Each arm is compiled for its own width.
            match source.width {
                Width::Full => {
                    gather::<S, C>(simd, source.known(Width::Full), sown, &mut tile, &fetch)
                }
                Width::Narrow => {
                    gather::<S, C>(simd, source.known(Width::Narrow), sown, &mut tile, &fetch)
                }
            }
            let target = &mut targets[at];
            match target.lines().width {
                Width::Full => apply::<S, C>(simd, &tile, links, target.known(Width::Full)),
                Width::Narrow => apply::<S, C>(simd, &tile, links, target.known(Width::Narrow)),
            }
            ahead = if ahead.1 + 1 == count { (ahead.0 + 1, 0) } else { (ahead.0, ahead.1 + 1) };
        }
    }
}

/// The lines that a later tile will need.
struct Fetch<'a> {
    source: Lines<'a>,
    sown: &'a Sown,
    target: Lines<'a>,
    links: &'a [Link],
}

impl Fetch<'_> {
    /// Starts to fetch an eighth of them. All at once would stall the processor.
    #[inline(always)]
    fn part(&self, part: usize) {
        for &line in &self.sown.as_chunks::<EIGHT>().0[part] {
            self.source.prefetch(if line == NO_LINE { 0 } else { line as usize });
        }
        let [first, end] = [part * self.links.len() / EIGHT, (part + 1) * self.links.len() / EIGHT];
        for link in &self.links[first..end] {
            self.target.prefetch(link.line());
        }
    }
}

/// Makes each of the `sown` lines of `source` a lane of `tile`.
#[inline(always)]
fn gather<S: Simd, C: Combine>(
    simd: S,
    source: Lines<'_>,
    sown: &Sown,
    tile: &mut [Line; LANES],
    fetch: &Fetch<'_>,
) {
    for part in 0..EIGHT {
        fetch.part(part);
        let mut lines = [u8x64::splat(simd, 0); EIGHT];
        for at in 0..EIGHT {
            lines[at] = source.load_or(simd, sown[at * EIGHT + part] as usize, &C::IDENTITY);
        }
        start_transpose(lines, part, tile);
    }
    finish_transpose(simd, tile);
}

#[inline(always)]
fn apply<S: Simd, C: Combine>(
    simd: S,
    tile: &[Line; LANES],
    links: &[Link],
    mut target: StripBuffer<'_>,
) {
    for_each_in_eights(
        links,
        #[inline(always)]
        |link| {
            let successors = u8x64::load_array_ref(simd, &tile[link.lane()].0);
            target.store(link.line(), C::of(target.lines().load(simd, link.line()), successors));
        },
    );
}

/// Writes a strip's entries lane by lane, as a table has them.
pub(super) fn put_in_order(lines: &[Line], entries: &mut [u8]) {
    dispatch!(Level::new(), simd => put_in_order_with(simd, lines, entries));
}

#[inline(always)]
fn put_in_order_with<S: Simd>(simd: S, lines: &[Line], entries: &mut [u8]) {
    let mut tile = [Line([0; LANES]); LANES];
    for (first, square) in iter::zip((0..).step_by(LANES), lines.chunks(LANES)) {
        for part in 0..EIGHT {
            let mut lines = [u8x64::splat(simd, 0); EIGHT];
            for (at, line) in lines.iter_mut().enumerate() {
                *line = Lines::full(square).load_or(simd, at * EIGHT + part, &square[0]);
            }
            start_transpose(lines, part, &mut tile);
        }
        finish_transpose(simd, &mut tile);
        for (lane, turned) in entries.chunks_exact_mut(lines.len()).zip(&tile) {
            match lane[first..].first_chunk_mut() {
                Some(whole) => *whole = turned.0,
                None => lane[first..].copy_from_slice(&turned.0[..square.len()]),
            }
        }
    }
}

/// Six perfect shuffles transpose 64 lines. Eight lines fit in the registers, and can take three
/// together: first every eighth line, from `part` on.
#[inline(always)]
fn start_transpose<S: Simd>(lines: [u8x64<S>; EIGHT], part: usize, tile: &mut [Line; LANES]) {
    let lines = shuffled(shuffled(shuffled(lines)));
    for at in 0..EIGHT {
        lines[at].store_array(&mut tile[at * EIGHT + part].0);
    }
}

/// Then neighbouring lines.
#[inline(always)]
fn finish_transpose<S: Simd>(simd: S, tile: &mut [Line; LANES]) {
    for neighbours in tile.as_chunks_mut::<EIGHT>().0 {
        let mut lines = [u8x64::splat(simd, 0); EIGHT];
        for at in 0..EIGHT {
            lines[at] = u8x64::load_array_ref(simd, &neighbours[at].0);
        }
        let lines = shuffled(shuffled(shuffled(lines)));
        for at in 0..EIGHT {
            lines[at].store_array(&mut neighbours[at].0);
        }
    }
}

#[inline(always)]
fn shuffled<S: Simd>(lines: [u8x64<S>; EIGHT]) -> [u8x64<S>; EIGHT] {
    let mut mixed = lines;
    for at in 0..EIGHT / 2 {
        (mixed[2 * at], mixed[2 * at + 1]) = lines[at].interleave(lines[at + EIGHT / 2]);
    }
    mixed
}
