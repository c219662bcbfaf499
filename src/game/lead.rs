//! Leads in whole seeds, and bounds on them.

use std::ops::{Add, Neg, Sub};

use super::{ALL_SEEDS, Board, Rules};

/// One player's seeds minus the other's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lead(pub i8);

impl Lead {
    /// The lead of a player who takes `seeds` seeds while the other takes none.
    pub const fn of(seeds: u8) -> Self {
        Self(seeds.cast_signed())
    }

    /// The mover's lead in the stores.
    pub fn in_stores(board: Board) -> Self {
        Self::of(board.own().store()) - Self::of(board.other().store())
    }

    /// The gap between possible leads: only Awari splits a seed.
    pub const fn step(rules: Rules) -> Self {
        match rules {
            Rules::Abapa => Self(2),
            Rules::Awari => Self(1),
        }
    }

    /// The half seeds that a player takes, of `seeds` seeds, to come out with this lead.
    pub const fn halves_taken(self, seeds: u8) -> u8 {
        seeds.wrapping_add_signed(self.0)
    }

    pub const fn from_halves_taken(halves: u8, seeds: u8) -> Self {
        Self(halves.wrapping_sub(seeds).cast_signed())
    }
}

impl Neg for Lead {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add for Lead {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Lead {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// A lead that is known to lie from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub low: Lead,
    pub high: Lead,
}

impl Span {
    /// Nothing is known.
    pub const ANY: Self = Self::any(ALL_SEEDS);

    pub const fn exactly(lead: Lead) -> Self {
        Self { low: lead, high: lead }
    }

    /// Every lead that `seeds` seeds allow.
    pub const fn any(seeds: u8) -> Self {
        Self { low: Lead(-Lead::of(seeds).0), high: Lead::of(seeds) }
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// The smallest span that holds both.
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// What both say together, or `None` if they contradict each other.
    pub fn meet(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    /// What both say together. If they contradict each other, this one stands.
    pub fn narrowed(self, by: Self) -> Self {
        self.meet(by).unwrap_or(self)
    }

    /// The span of the better of two choices.
    pub fn best(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    /// Whether the lead is at least `target`, if the span settles that.
    pub fn reaches(self, target: Lead) -> Option<bool> {
        (self.low >= target || self.high < target).then_some(self.low >= target)
    }
}

impl Neg for Span {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Add<Lead> for Span {
    type Output = Self;

    fn add(self, lead: Lead) -> Self {
        Self { low: self.low + lead, high: self.high + lead }
    }
}
