//! What is remembered of a node, and how it is packed into a word.

use crate::{
    eval::Policy,
    game::{Key, Pit},
    search::{
        params,
        score::{Score, Window},
        units::{Depth, Ply},
    },
};

/// How a stored score relates to the true one. Zero marks an empty slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    pub fn of(score: Score, window: Window) -> Self {
        if score >= window.beta {
            Self::Lower
        } else if score > window.alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }
}

/// What an earlier search of a node found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) struct Entry {
    pub score: Score,
    /// The network's score, kept so that it is worked out only once.
    pub eval: Score,
    pub policy: Policy,
    pub bound: Bound,
    pub depth: Depth,
    pub best: Option<Pit>,
}

impl Entry {
    /// The network's score, moved to within the bound.
    pub fn guess(self) -> Score {
        match self.bound {
            Bound::Upper => self.eval.min(self.score),
            Bound::Lower => self.eval.max(self.score),
            Bound::Exact => self.score,
        }
    }

    /// Whether this answers a search of `depth` in a null window.
    pub fn settles(self, depth: Depth, window: Window) -> bool {
        let needed = Bound::of(self.score, window);
        let is_deep_enough = self.depth > Depth::ZERO && self.depth >= depth - params::tt_slack();
        is_deep_enough && (self.bound == needed || self.bound == Bound::Exact)
    }
}

/// From the low end: score (16 bits), eval (12), depth (10), best pit (3), bound (2), age (3) and
/// key (18).
#[derive(Clone, Copy)]
pub(super) struct Word(pub u64);

impl Word {
    pub const AGES: u8 = 8;
    const EVAL_SHIFT: u32 = 16;
    const DEPTH_SHIFT: u32 = 28;
    const BEST_SHIFT: u32 = 38;
    const BOUND_SHIFT: u32 = 41;
    const AGE_SHIFT: u32 = 43;
    const KEY_SHIFT: u32 = 46;

    pub fn new(key: Key, entry: Entry, ply: Ply, age: u8) -> Self {
        let bits = |score: Score| u64::from(score.stored(ply).cast_unsigned());
        Self(
            bits(entry.score)
                | (bits(entry.eval) & 0xFFF) << Self::EVAL_SHIFT
                | (entry.depth.0.clamp(0, 0x3FF) as u64) << Self::DEPTH_SHIFT
                | entry.best.map_or(7, |pit| pit.index() as u64) << Self::BEST_SHIFT
                | (entry.bound as u64) << Self::BOUND_SHIFT
                | u64::from(age) << Self::AGE_SHIFT
                | key.0 << Self::KEY_SHIFT,
        )
    }

    pub fn entry(self, policy: Policy, ply: Ply) -> Entry {
        let bound = match self.0 >> Self::BOUND_SHIFT & 3 {
            1 => Bound::Upper,
            2 => Bound::Lower,
            _ => Bound::Exact,
        };
        let score = Score::from_stored(self.0 as i16, ply);
        let eval = Score::estimate((self.0 as i32) << 4 >> (4 + Self::EVAL_SHIFT));
        Entry { score, eval, policy, bound, depth: self.depth(), best: self.best() }
    }

    fn depth(self) -> Depth {
        Depth((self.0 >> Self::DEPTH_SHIFT & 0x3FF) as i32)
    }

    pub fn best(self) -> Option<Pit> {
        Pit::new((self.0 >> Self::BEST_SHIFT & 7) as usize)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn is_for(self, key: Key) -> bool {
        (self.0 ^ key.0 << Self::KEY_SHIFT) >> Self::KEY_SHIFT == 0 && !self.is_empty()
    }

    /// Searches since this was written.
    pub fn staleness(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> Self::AGE_SHIFT) as u8) % Self::AGES)
    }

    /// The least valuable word of a full bucket is replaced: a shallow or an old one.
    pub fn value(self, age: u8) -> i32 {
        self.depth().0 - 4 * Depth::PLY.0 * self.staleness(age)
    }
}
