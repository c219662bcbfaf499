//! Turns a solved layer's strips into the contents of its file.

use std::{
    array,
    io::{self, Write},
    iter,
};

use super::{
    arena::Held, bounds::Bounds, job::Job, plan::Plan, stragglers::Stragglers, strips::LANES,
    tile::transposed,
};
use crate::{
    control::Control,
    endgame::contents::{ContentsWriter, Tangle},
    game::Lead,
    system::vectorised,
};

/// A layer whose values are all known.
pub(super) struct Solved<'a> {
    pub job: &'a Job<'a>,
    pub plan: &'a Plan<'a>,
    pub bounds: Bounds<'a>,
    /// With their values, which replace those of the bounds. `None` if too many boards of an Awari
    /// layer were in loops, and so are still open.
    pub stragglers: Option<Stragglers>,
    pub loop_boards: u64,
    pub tangles: Vec<Tangle>,
}

impl Solved<'_> {
    /// Every rank must call this. Only the leader writes to `file`.
    pub fn write(mut self, file: &mut dyn Write, control: &Control) -> io::Result<()> {
        let (seeds, layout) = (self.job.seeds, &self.plan.strips.layout);
        let mut file = ContentsWriter::new(file, self.job.lower.rules(), seeds, self.loop_boards)?;
        let even_split = self.stragglers.is_none().then_some(Lead(0).halves_taken(seeds));
        let mut stragglers =
            self.stragglers.iter().flat_map(|it| iter::zip(&it.entries, &it.movers)).peekable();
        let mut entries = Vec::new();
        for strips in self.plan.slabs_in_order() {
            control.check().map_err(io::Error::other)?;
            control.report(strips[0].first_entry as f64 / layout.entries() as f64);
            let slab = self.bounds.slab(strips, even_split).map_err(io::Error::other)?;
            for held in slab.iter().filter(|_| self.job.team.is_leader()) {
                let range = held.strip.entries();
                put_in_order(held, &mut entries);
                while let Some((entry, &halves)) = stragglers.next_if(|it| range.contains(it.0)) {
                    entries[(entry - range.start) as usize] = halves;
                }
                file.push(&entries)?;
            }
        }
        file.finish(&self.tangles)
    }
}

/// A table has a strip's entries lane by lane.
fn put_in_order(Held { strip, lines }: &Held<'_>, entries: &mut Vec<u8>) {
    entries.resize(strip.lanes * strip.lines, 0);
    vectorised(
        #[inline(always)]
        || {
            for (first, lines) in iter::zip((0..).step_by(LANES), lines.chunks(LANES)) {
                let tile =
                    transposed(&array::from_fn(|at| &lines[at.min(lines.len() - 1)]), |_| {});
                for (lane, turned) in iter::zip(entries.chunks_mut(strip.lines), &tile) {
                    lane[first..][..lines.len()].copy_from_slice(&turned.0[..lines.len()]);
                }
            }
        },
    );
}
