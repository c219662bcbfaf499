//! The builder's working memory.

use std::{io, ops::Range};

use memmap2::MmapMut;

use super::tile::LANES;
use crate::system::zeroed_pages;

pub(super) const CACHE_LINE: usize = 64;

/// A byte for each entry of a layer.
pub(crate) struct Plane(MmapMut);

impl Plane {
    pub(super) fn zeros(entries: u64) -> io::Result<Self> {
        let bytes = usize::try_from(entries + LANES as u64).map_err(io::Error::other)?;
        zeroed_pages(bytes).map(Self)
    }

    /// The entries and a spare vector, for reads that overshoot.
    pub(super) fn padded(&self) -> &[u8] {
        &self.0
    }

    /// Cuts the plane into `parts`, which follow each other from its start.
    pub(super) fn split(&mut self, parts: impl Iterator<Item = Range<usize>>) -> Vec<&mut [u8]> {
        let mut rest = self.as_mut();
        parts.filter_map(|part| rest.split_off_mut(..part.len())).collect()
    }
}

impl AsRef<[u8]> for Plane {
    fn as_ref(&self) -> &[u8] {
        &self.0[..self.0.len() - LANES]
    }
}

impl AsMut<[u8]> for Plane {
    fn as_mut(&mut self) -> &mut [u8] {
        let entries = self.0.len() - LANES;
        &mut self.0[..entries]
    }
}

/// Asks for a byte that will soon be read. `at` may be out of range.
#[inline(always)]
pub(super) fn prefetch(bytes: &[u8], at: usize) {
    crate::prefetch::prefetch(bytes.as_ptr().wrapping_add(at));
}
