//! The two ways the search counts plies: down to the horizon, and up from the root.

use std::ops::Sub;

/// Quarters of a ply left to search. At zero or less the node is a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth(pub i32);

impl Depth {
    pub const ZERO: Self = Self(0);
    pub const PLY: Self = Self(4);
    pub const MAX_PLIES: u32 = 200;

    pub const fn from_plies(plies: u32) -> Self {
        Self(plies as i32 * Self::PLY.0)
    }
}

impl From<i32> for Depth {
    fn from(quarters: i32) -> Self {
        Self(quarters)
    }
}

impl Sub for Depth {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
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
