//! Counts the *open* boards of a sweep: those where the two sides are not yet sure of all the seeds.

use std::iter;

use rayon::prelude::*;

use super::{
    arena::Held,
    strips::{LANES, Line, Strip},
    team::Team,
};
use crate::system::vectorised;

pub(super) struct Census {
    /// Both sides' half seeds together.
    all: u8,
    most_listed: usize,
    pub open: u64,
    /// The half seeds that neither side is sure of. It stops falling only when the bounds do.
    pub doubt: u64,
    /// This rank's open entries, as far as there was room for them.
    pub entries: Vec<u64>,
}

impl Census {
    pub fn new(seeds: u8, most_listed: usize) -> Self {
        Self { all: 2 * seeds, most_listed, open: 0, doubt: 0, entries: Vec::new() }
    }

    /// Adds the strips of the opponents' plane for which `movers` has the other half.
    pub fn count<'a>(
        &mut self,
        opponents: &[Held<'_>],
        movers: impl Fn(Strip) -> Option<&'a [Line]> + Sync,
    ) {
        let pairs = || opponents.par_iter().filter_map(|held| Some((held, movers(held.strip)?)));
        let counts = pairs().map(|(held, movers)| self.count_strip(held.lines, movers));
        let [open, doubt] = counts.reduce(|| [0, 0], |a, b| [a[0] + b[0], a[1] + b[1]]);
        (self.open, self.doubt) = (self.open + open, self.doubt + doubt);
        if open > 0 && self.is_listed() {
            let all = self.all;
            self.entries
                .par_extend(pairs().flat_map_iter(|(held, movers)| list(held, movers, all)));
        }
    }

    /// Adds the other ranks' counts.
    pub fn share(&mut self, team: &dyn Team) {
        [self.open, self.doubt] = team.sums([self.open, self.doubt]);
    }

    /// Whether every open entry is on its rank's list.
    pub fn is_listed(&self) -> bool {
        self.open <= self.most_listed as u64
    }

    fn count_strip(&self, opponents: &[Line], movers: &[Line]) -> [u64; 2] {
        /// The lines whose doubts can't overflow 16 bits.
        const RUN: usize = 512;
        let mut counts = [0, 0];
        vectorised(
            #[inline(always)]
            || {
                for (opponents, movers) in iter::zip(opponents.chunks(RUN), movers.chunks(RUN)) {
                    let (mut open, mut doubts) = ([0_u16; LANES], [0_u16; LANES]);
                    for (opponent, mover) in iter::zip(opponents, movers) {
                        for lane in 0..LANES {
                            let doubt =
                                self.all.wrapping_sub(opponent.0[lane].wrapping_add(mover.0[lane]));
                            open[lane] = open[lane].wrapping_add(u16::from(doubt.min(1)));
                            doubts[lane] = doubts[lane].wrapping_add(u16::from(doubt));
                        }
                    }
                    for (count, lanes) in iter::zip(&mut counts, [open, doubts]) {
                        *count += lanes.into_iter().map(u64::from).sum::<u64>();
                    }
                }
            },
        );
        counts
    }
}

fn list(opponents: &Held<'_>, movers: &[Line], all: u8) -> Vec<u64> {
    let mut entries = Vec::new();
    for (line, (opponent, mover)) in iter::zip(&*opponents.lines, movers).enumerate() {
        let is_open = |lane: &usize| opponent.0[*lane].wrapping_add(mover.0[*lane]) != all;
        // Without a branch, this test takes a few vector instructions.
        if (0..LANES).fold(false, |any, lane| any | is_open(&lane)) {
            entries
                .extend((0..LANES).filter(is_open).map(|lane| opponents.strip.entry(line, lane)));
        }
    }
    entries
}
