//! The two ways the search counts plies: down to the horizon, and up from the root.

use std::ops::Sub;

/// Plies left to search. At zero or less the node is a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth(pub i32);

impl Depth {
    pub const ZERO: Self = Self(0);
    pub const MAX: Self = Self(200);

    /// The nearest depth that the root can be searched to.
    pub fn clamped(plies: u32) -> Self {
        Self(plies.clamp(1, Self::MAX.0 as u32) as i32)
    }
}

impl Sub<i32> for Depth {
    type Output = Self;

    fn sub(self, plies: i32) -> Self {
        Self(self.0 - plies)
    }
}

/// Plies from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ply(u8);

impl Ply {
    pub const ROOT: Self = Self(0);
    pub const MAX: Self = Self(250);

    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
